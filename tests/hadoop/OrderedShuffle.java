import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.reduce.MergeManager;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;

/**
 * Hadoop's own shuffle with its races settled the way mrlab settles them: outputs are fetched in map order,
 * and a background merge ends before the next fetch.
 */
public final class OrderedShuffle<K, V> extends Shuffle<K, V> {
  private MergeManager<K, V> merger;

  /** The local fetcher goes through a HashSet of attempts, which keeps small hash codes in order. */
  private static final class NumberedAttempt extends TaskAttemptID {
    NumberedAttempt(TaskAttemptID attempt) {
      super(attempt.getTaskID(), attempt.getId());
    }

    @Override
    public int hashCode() {
      return getTaskID().getId();
    }
  }

  @Override
  @SuppressWarnings("rawtypes")
  protected MergeManager<K, V> createMergeManager(ShuffleConsumerPlugin.Context context) {
    merger = super.createMergeManager(context);
    return merger;
  }

  @Override
  @SuppressWarnings({"rawtypes", "unchecked", "serial"})
  public void init(ShuffleConsumerPlugin.Context context) {
    super.init(context);
    Map<TaskAttemptID, MapOutputFile> inOrder = new TreeMap<TaskAttemptID, MapOutputFile>() {
      @Override
      public MapOutputFile get(Object map) {
        awaitMerges();
        return super.get(map);
      }
    };
    Map<TaskAttemptID, MapOutputFile> outputs = context.getLocalMapFiles();
    outputs.forEach((map, output) -> inOrder.put(new NumberedAttempt(map), output));
    try {
      Field files = Shuffle.class.getDeclaredField("localMapFiles");
      files.setAccessible(true);
      files.set(this, inOrder);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private void awaitMerges() {
    try {
      merger.waitForResource();
      Field field = merger.getClass().getDeclaredField("onDiskMerger");
      field.setAccessible(true);
      Method waitForMerge = field.getType().getSuperclass().getMethod("waitForMerge");
      waitForMerge.setAccessible(true);
      waitForMerge.invoke(field.get(merger));
    } catch (ReflectiveOperationException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
