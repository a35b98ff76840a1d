package mrlab.bridge;

import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.Progress;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Sorted records from mrlab, for a combiner or a reducer. Hadoop groups them, and mrlab is told where it
 * did.
 */
final class GroupCalls implements RawKeyValueIterator {
  private final Lane lane;
  private final Events events;
  private final boolean isWatched;
  private final Counters.Counter valuesTaken;
  private final DataInputBuffer key = new DataInputBuffer();
  private final DataInputBuffer value = new DataInputBuffer();
  private final Progress progress = new Progress();

  private Incoming records = new Incoming(Kind.RECORDS, new byte[0]);
  private int keyStart;
  private int keySize;
  private int valueSize;
  private int repeatsLeft;
  /** Counts the one that finds the end. */
  private long advances;
  /** A bit for each of the last records, the newest lowest: whether its group's output is wanted. */
  private int wanted;
  private boolean isGroupWanted;
  private long groups;
  private final LoopWatch loops = new LoopWatch();
  private boolean watchesLoops;
  /** Null between calls. */
  private Object groupKey;

  GroupCalls(Lane lane, Incoming request, Counters.Counter valuesTaken) {
    this.lane = lane;
    this.valuesTaken = valuesTaken;
    events = new Events(lane);
    isWatched = request.flag();
  }

  @Override
  public boolean next() {
    advances++;
    if (repeatsLeft > 0) {
      wanted = wanted << 1 | wanted & 1;
    } else if (hasMore()) {
      int tag = records.shortNumber();
      repeatsLeft = tag >>> 1;
      wanted = wanted << 1 | tag & 1;
      keySize = records.shortNumber();
      valueSize = records.shortNumber();
      keyStart = records.skip(keySize + valueSize);
    } else {
      wanted <<= 1;
      return false;
    }
    repeatsLeft--;
    key.reset(records.bytes, keyStart, keySize);
    value.reset(records.bytes, keyStart + keySize, valueSize);
    return true;
  }

  private boolean hasMore() {
    while (records.isAtEnd() && records.kind == Kind.RECORDS) {
      synchronized (events) {
        // Hadoop reads two records ahead of the group that it announces.
        if (isWatched)
          events.mark(Events.CONSUMED).number(Math.max(advances - 2, 0));
        events.flush();
      }
      records = lane.receive();
    }
    return records.kind == Kind.RECORDS;
  }

  @Override
  public DataInputBuffer getKey() {
    return key;
  }
  @Override
  public DataInputBuffer getValue() {
    return value;
  }
  @Override
  public Progress getProgress() {
    return progress;
  }
  @Override
  public void close() {}

  /** The new API has taken a group's first value by now, and the old one has not. */
  void beginGroup(Object first, int taken) {
    groupKey = first;
    watchesLoops = loops.beginGroup(first);
    groups++;
    isGroupWanted = (wanted >> taken & 1) != 0;
    if (!isWatched)
      return;
    synchronized (events) {
      events.beginCall();
      events.mark(Events.CALL).number(advances - 1 - taken).number(valuesTaken.getValue() - taken).number(0);
    }
  }

  java.util.Iterator<Object> watched(java.util.Iterator<Object> values) {
    return watchesLoops ? loops.watched(values) : values;
  }

  void tellOfFailure() {
    if (groupKey != null)
      Remarks.tell("failed-key", Remarks.textOf(groupKey));
  }

  void endGroup() {
    groupKey = null;
    events.endCall();
  }

  void output(Object outputKey, Object outputValue) {
    synchronized (events) {
      if (events.attribute() || isGroupWanted)
        events.described(0, outputKey, outputValue);
    }
  }

  void end() {
    loops.end();
    long read = Math.max(advances - 1, 0);
    events.flush();
    while (records.kind == Kind.RECORDS) records = lane.receive();
    lane.send(new Outgoing(Kind.GROUPS_ENDED).number(groups).number(read).number(valuesTaken.getValue()));
  }

  /** mrlab may have questions about a reducer's last keys, which need the attempt's classes. */
  void endAndWait() {
    end();
    lane.receive();
  }

  /** Runs on a thread of its own, as in Hadoop, with the mapper's classes. */
  static void serveCombiner(Incoming request) {
    Attempt attempt = Attempt.current;
    try {
      if (Thread.currentThread().getContextClassLoader() != attempt.loader)
        attempt.enter(1);
      GroupCalls calls = new GroupCalls(Lane.COMBINER, request, new Counters.Counter());
      calls.combine(attempt);
      calls.end();
    } catch (Throwable error) {
      attempt.fail(Lane.COMBINER, error);
    }
  }

  private static void checkClass(String role, Class<?> expected, Object object) throws IOException {
    if (object.getClass() != expected)
      throw new IOException("wrong " + role + " class: " + object.getClass() + " is not " + expected);
  }

  @SuppressWarnings("unchecked")
  private void combine(Attempt attempt) throws IOException, InterruptedException, ClassNotFoundException {
    JobConf conf = attempt.conf;
    Class<?> keyClass = conf.getMapOutputKeyClass();
    Class<?> valueClass = conf.getMapOutputValueClass();
    events.serializeAs(conf, keyClass, valueClass);
    OutputCollector<Object, Object> output = (outputKey, outputValue) -> {
      checkClass("key", keyClass, outputKey);
      checkClass("value", valueClass, outputValue);
      synchronized (events) {
        if (isWatched)
          events.attribute();
        events.serialized(0, outputKey, outputValue);
      }
    };
    if (conf.getCombinerClass() != null) {
      var combiner =
          (org.apache.hadoop.mapred.Reducer<Object, Object, Object, Object>) ReflectionUtils.newInstance(
              conf.getCombinerClass(), conf);
      attempt.task.combine(new Watchers.OldReducer(combiner, this, false), this, valuesTaken, output);
    } else {
      var combiner =
          (org.apache.hadoop.mapreduce.Reducer<Object, Object, Object, Object>) ReflectionUtils.newInstance(
              attempt.task.context().getCombinerClass(), conf);
      Watchers.NewReducer.run(combiner, attempt.task.combinerContext(this, valuesTaken, output), this, false);
    }
  }
}
