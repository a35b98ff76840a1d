package mrlab.bridge;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.util.ReflectionUtils;

/** Ranks and shows serialized keys and values of types that mrlab does not know, many at a time. */
final class KeyService {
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
  static final class Items {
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

  private Outgoing rank(Items keys) throws IOException, NoSuchMethodException {
    if (comparator == null)
      comparator = attempt.conf.getOutputKeyComparator();
    return new Ranking(keys, comparator, attempt.task::noteProgress).answer();
  }
}
