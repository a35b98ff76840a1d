package mrlab.bridge;

import java.io.IOException;
import org.apache.hadoop.mapred.MapOutputCollector;

/** Takes the place of Hadoop's sort buffer, and makes the checks that it makes. */
public final class Collector implements MapOutputCollector<Object, Object> {
  private final MapEvents events = Attempt.current.mapEvents;
  private Context context;
  private Class<?> keyClass;
  private Class<?> valueClass;
  private int partitions;
  private int pairs;

  @Override
  public void init(Context context) throws IOException {
    this.context = context;
    keyClass = context.getJobConf().getMapOutputKeyClass();
    valueClass = context.getJobConf().getMapOutputValueClass();
    partitions = context.getJobConf().getNumReduceTasks();
    context.getJobConf().getOutputKeyComparator();
    events.serializeAs(context.getJobConf());
  }

  private static void checkType(String role, Class<?> expected, Object object) throws IOException {
    if (object.getClass() == expected)
      return;
    throw new IOException("Type mismatch in " + role + " from map: expected " + expected.getName()
        + ", received " + object.getClass().getName());
  }

  @Override
  public void collect(Object key, Object value, int partition) throws IOException {
    checkType("key", keyClass, key);
    checkType("value", valueClass, value);
    if (partition < 0 || partition >= partitions)
      throw new IOException("Illegal partition for " + key + " (" + partition + ")");
    // A message to mrlab is progress too, so this matters only to a slow mapper.
    if (pairs++ < 1 << 16)
      context.getReporter().progress();
    events.pair(key, value, partition);
  }

  @Override
  public void flush() {
    events.end();
  }

  @Override
  public void close() {}
}
