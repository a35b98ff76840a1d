package mrlab.bridge;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.JobConfigurable;
import org.apache.hadoop.util.MergeSort;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Ranks serialized keys by a job's comparator. Many keys are first dealt into buckets between sampled ones,
 * so that each sort's objects fit in the processor's cache.
 */
final class Ranking {
  /** A generous guess at a deserialized key's size, besides four times its bytes. */
  private static final long OBJECT_BYTES = 200;

  private static final int FEWEST_WORTH_DEALING = 1 << 15;
  private static final int BUCKET_SIZE = 1024;

  private final KeyService.Items keys;
  private final RawComparator<?> comparator;
  private final boolean readsObjects;
  private final Runnable progress;
  /** Null where bytes are compared. */
  private final Supplier<WritableComparable<?>> newKey;
  /** What the comparator says of equal keys. */
  private int tie;
  private int comparisons;

  Ranking(KeyService.Items keys, RawComparator<?> comparator, Runnable progress)
      throws NoSuchMethodException {
    this.keys = keys;
    this.comparator = comparator;
    this.progress = progress;
    readsObjects =
        comparator.getClass()
            .getMethod("compare", byte[].class, int.class, int.class, byte[].class, int.class, int.class)
            .getDeclaringClass()
        == WritableComparator.class;
    newKey = readsObjects ? keyMaker((WritableComparator) comparator) : null;
  }

  /** Hadoop's newKey() looks up two classes by name to configure a key, though few keys can be configured. */
  private static Supplier<WritableComparable<?>> keyMaker(WritableComparator comparator)
      throws NoSuchMethodException {
    Class<?> type = comparator.getKeyClass();
    boolean hasOwnNewKey =
        comparator.getClass().getMethod("newKey").getDeclaringClass() != WritableComparator.class;
    if (hasOwnNewKey || type == null || Configurable.class.isAssignableFrom(type)
        || JobConfigurable.class.isAssignableFrom(type))
      return comparator::newKey;
    return () -> (WritableComparable<?>) ReflectionUtils.newInstance(type, null);
  }

  Outgoing answer() throws IOException {
    Outgoing answer = new Outgoing(Kind.ANSWER);
    if (keys.starts.length == 0)
      return answer.number(0);
    // A comparator that is wrongly set up fails here, as it would in Hadoop.
    tie = Integer.signum(compareBytes(0, 0));
    int first = answer.number(tie).extend(4 * keys.starts.length);
    int rank = -1;
    for (int[] members : buckets()) {
      Batch bucket = new Batch(members);
      int[] sorted = bucket.sortedSlots();
      for (int place = 0; place < sorted.length; place++) {
        if (place == 0 || bucket.compare(sorted[place - 1], sorted[place]) != 0)
          rank++;
        answer.putInt(first + 4 * members[sorted[place]], rank);
      }
    }
    return answer;
  }

  private int compareBytes(int first, int second) {
    return comparator.compare(keys.bytes, keys.starts[first], keys.sizes[first], keys.bytes,
        keys.starts[second], keys.sizes[second]);
  }

  /** Each key of one comes before every key of the next. */
  private int[][] buckets() throws IOException {
    int count = keys.starts.length;
    if (count < FEWEST_WORTH_DEALING)
      return new int[][] {multiples(count, 1)};
    // The last slot is for the key that is being dealt.
    int dealt = count / BUCKET_SIZE - 1;
    int[] samples = multiples(dealt, BUCKET_SIZE);
    int[] order = new Batch(samples).sortedSlots();
    int[] bounds = new int[dealt + 1];
    for (int slot = 0; slot < dealt; slot++) bounds[slot] = samples[order[slot]];
    Batch batch = new Batch(bounds);

    int[] bucketOfKey = new int[count];
    int[] sizes = new int[dealt + 1];
    for (int key = 0; key < count; key++) {
      batch.load(dealt, key);
      int low = 0;
      for (int high = dealt; low < high;) {
        int middle = (low + high) >>> 1;
        if (batch.compare(dealt, middle) < 0)
          high = middle;
        else
          low = middle + 1;
      }
      bucketOfKey[key] = low;
      sizes[low]++;
    }
    int[][] buckets = new int[sizes.length][];
    Arrays.setAll(buckets, bucket -> new int[sizes[bucket]]);
    for (int key = count - 1; key >= 0; key--) buckets[bucketOfKey[key]][--sizes[bucketOfKey[key]]] = key;
    return buckets;
  }

  private static int[] multiples(int count, int step) {
    int[] numbers = new int[count];
    for (int index = 0; index < count; index++) numbers[index] = index * step;
    return numbers;
  }

  /**
   * Keys in slots. WritableComparator reads both keys again for each comparison; reading each once gives the
   * same answers.
   */
  private final class Batch {
    private final int[] members;
    /** Null where bytes are compared. */
    private final WritableComparable<?>[] objects;

    Batch(int[] members) throws IOException {
      this.members = members;
      long bytes = 0;
      for (int key : members) bytes += OBJECT_BYTES + 4L * keys.sizes[key];
      objects = readsObjects && bytes < Runtime.getRuntime().maxMemory() / 2
          ? new WritableComparable<?>[members.length]
          : null;
      for (int slot = 0; slot < members.length; slot++) load(slot, members[slot]);
    }

    void load(int slot, int key) throws IOException {
      members[slot] = key;
      if (objects == null)
        return;
      objects[slot] = newKey.get();
      objects[slot].readFields(keys.open(key));
    }

    private int signOf(int first, int second) {
      return Integer.signum(objects == null
              ? compareBytes(members[first], members[second])
              : ((WritableComparator) comparator).compare(objects[first], objects[second]));
    }

    /** Many a compareTo() is `a < b ? -1 : 1`. Its keys tie when it gives the same answer both ways round. */
    int compare(int first, int second) {
      if ((++comparisons & 0xFFF) == 0)
        progress.run();
      int sign = signOf(first, second);
      return sign == tie && (tie == 0 || signOf(second, first) == tie) ? 0 : sign;
    }

    int[] sortedSlots() {
      int[] sorted = multiples(members.length, 1);
      // Java's own sort throws on an order that is not consistent, and Hadoop's do not.
      new MergeSort((first, second) -> compare(first.get(), second.get()))
          .mergeSort(sorted.clone(), sorted, 0, sorted.length);
      return sorted;
    }
  }
}
