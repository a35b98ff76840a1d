package mrlab.bridge;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.util.MergeSort;
import org.apache.hadoop.util.ReflectionUtils;

/** Ranks and shows serialized keys and values of types that mrlab does not know, many at a time. */
final class KeyService {
  /** A generous guess at a deserialized key's size, besides four times its bytes. */
  private static final long OBJECT_BYTES = 200;

  private static final int ROUND_TRIPS = 8;

  private final Attempt attempt;
  private RawComparator<?> comparator;

  KeyService(Attempt attempt) {
    this.attempt = attempt;
  }

  static void serve(Incoming request) {
    Attempt attempt = Attempt.current;
    if (request.kind == Kind.STOP_DESCRIBING) {
      attempt.mapEvents.isDescribing = false;
      Lane.KEYS.send(new Outgoing(Kind.ANSWER));
      return;
    }
    try {
      attempt.enter(2);
      Lane.KEYS.send(request.kind == Kind.RANK ? attempt.keys.rank(new Items(request))
                                               : attempt.keys.describe(request.flag(), new Items(request)));
    } catch (Throwable error) {
      attempt.fail(Lane.KEYS, error);
    }
  }

  /** Byte strings within a message. */
  private static final class Items {
    final byte[] bytes;
    final int[] starts;
    final int[] sizes;
    private final DataInputBuffer in = new DataInputBuffer();

    Items(Incoming message) {
      bytes = message.bytes;
      starts = new int[message.count()];
      sizes = new int[starts.length];
      for (int index = 0; index < starts.length; index++) {
        sizes[index] = message.shortNumber();
        starts[index] = message.skip(sizes[index]);
      }
    }

    DataInputBuffer open(int index) {
      in.reset(bytes, starts[index], sizes[index]);
      return in;
    }
  }

  /** A type that cannot be read back fails the job where Hadoop would find out, and not here. */
  private Outgoing describe(boolean areKeys, Items items) {
    Outgoing answer = new Outgoing(Kind.ANSWER);
    Class<?> type = areKeys ? attempt.conf.getMapOutputKeyClass() : attempt.conf.getMapOutputValueClass();
    Deserializer<?> reader = new SerializationFactory(attempt.conf).getDeserializer(type);
    for (int index = 0; index < items.starts.length; index++) {
      Object object;
      try {
        reader.open(items.open(index));
        object = reader.deserialize(null);
      } catch (IOException | RuntimeException error) {
        object = "(" + type.getSimpleName() + " that cannot be read)";
      }
      if (index < ROUND_TRIPS)
        checkRoundTrip(type, items, index);
      int start = answer.extend(4);
      Events.describe(object, answer);
      answer.putInt(start, answer.size - start - 4);
    }
    return answer;
  }

  private void checkRoundTrip(Class<?> type, Items items, int index) {
    if (!(type.getClassLoader() instanceof ProgramLoader))
      return;
    Object object;
    try {
      object = ReflectionUtils.newInstance(type, attempt.conf);
    } catch (RuntimeException noConstructor) {
      return;
    }
    byte[] bytes =
        Arrays.copyOfRange(items.bytes, items.starts[index], items.starts[index] + items.sizes[index]);
    if (object instanceof Writable writable)
      RoundTrip.check(writable, bytes);
  }

  private interface Order {
    int compare(int first, int second);
  }

  /**
   * WritableComparator reads both keys again for each comparison. Reading each once gives the same answers.
   */
  private Order orderOf(Items keys) throws IOException, NoSuchMethodException {
    if (comparator == null) {
      comparator = attempt.conf.getOutputKeyComparator();
    }
    int count = keys.starts.length;
    boolean readsObjects =
        comparator.getClass()
            .getMethod("compare", byte[].class, int.class, int.class, byte[].class, int.class, int.class)
            .getDeclaringClass()
        == WritableComparator.class;
    if (!readsObjects
        || count * OBJECT_BYTES + 4L * keys.bytes.length > Runtime.getRuntime().maxMemory() / 2) {
      return (first, second)
                 -> comparator.compare(keys.bytes, keys.starts[first], keys.sizes[first], keys.bytes,
                     keys.starts[second], keys.sizes[second]);
    }
    WritableComparator byObjects = (WritableComparator) comparator;
    // A comparator that is wrongly set up fails here, as it would in Hadoop.
    byObjects.compare(keys.bytes, keys.starts[0], keys.sizes[0], keys.bytes, keys.starts[0], keys.sizes[0]);
    WritableComparable<?>[] objects = new WritableComparable<?>[count];
    for (int index = 0; index < count; index++) {
      objects[index] = byObjects.newKey();
      objects[index].readFields(keys.open(index));
    }
    return (first, second) -> byObjects.compare(objects[first], objects[second]);
  }

  private Outgoing rank(Items keys) throws IOException, NoSuchMethodException {
    int count = keys.starts.length;
    Outgoing answer = new Outgoing(Kind.ANSWER);
    if (count == 0)
      return answer.number(0);
    Order own = orderOf(keys);
    // Many a compareTo() is `a < b ? -1 : 1`. Its keys tie when it gives the same answer both ways round.
    int tie = Integer.signum(own.compare(0, 0));
    Order order = tie == 0 ? own : (first, second) -> {
      int sign = Integer.signum(own.compare(first, second));
      return sign == tie && Integer.signum(own.compare(second, first)) == tie ? 0 : sign;
    };
    int[] sorted = new int[count];
    Arrays.setAll(sorted, index -> index);
    // Java's own sort throws on an order that is not consistent, and Hadoop's do not.
    new MergeSort(new Comparator<IntWritable>() {
      private int comparisons;

      @Override
      public int compare(IntWritable first, IntWritable second) {
        if ((++comparisons & 0xFFF) == 0)
          attempt.task.noteProgress();
        return order.compare(first.get(), second.get());
      }
    }).mergeSort(sorted.clone(), sorted, 0, count);
    int first = answer.number(tie).extend(4 * count);
    for (int index = 0, rank = 0; index < count; index++) {
      if (index > 0 && order.compare(sorted[index - 1], sorted[index]) != 0)
        rank++;
      answer.putInt(first + 4 * sorted[index], rank);
    }
    return answer;
  }
}
