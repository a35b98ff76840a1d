package mrlab.bridge;

import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Takes the place of Hadoop's shuffle. */
public final class Shuffle implements ShuffleConsumerPlugin<Object, Object> {
  @Override
  public void init(Context<Object, Object> context) {}

  @Override
  public RawKeyValueIterator run() {
    Attempt attempt = Attempt.current;
    attempt.groups = new GroupCalls(Lane.MAIN, Lane.MAIN.receive(),
        attempt.task.counters().findCounter(TaskCounter.REDUCE_INPUT_RECORDS));
    return attempt.groups;
  }

  @Override
  public void close() {}
}
