package mrlab.bridge;

import java.io.IOException;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;

/** Tells mrlab of a map's records and pairs. */
final class MapEvents {
  volatile boolean isDescribing = true;
  boolean hasFailed;

  private final Events events = new Events(Lane.MAIN);
  private final boolean hasOffsets;
  private final boolean spansFiles;
  private final long bytesBefore;
  private String file = "";
  private boolean hasEnded;
  /** Of the record that map() has; null between calls. */
  private Object lastValue;
  private long lastOffset;

  MapEvents(boolean hasOffsets, boolean spansFiles, long splitSize) {
    this.hasOffsets = hasOffsets;
    this.spansFiles = spansFiles;
    bytesBefore = DistributedFileSystem.bytesRead() + splitSize;
  }

  void serializeAs(JobConf conf) throws IOException {
    events.serializeAs(conf, conf.getMapOutputKeyClass(), conf.getMapOutputValueClass());
  }

  private long bytesRead() {
    return Math.max(DistributedFileSystem.bytesRead() - bytesBefore, 0);
  }

  /** Returns the file that was opened last, for record(). */
  synchronized String beforeRecord() {
    events.endCall();
    lastValue = null;
    return DistributedFileSystem.lastOpened();
  }

  /** `length` is negative where the reader does not tell. */
  synchronized void record(Object key, Object value, long length, String openedBefore) {
    events.beginCall();

    if (spansFiles && (file.isEmpty() || !DistributedFileSystem.lastOpened().equals(openedBefore))) {
      file = DistributedFileSystem.lastOpened();
      events.described(Events.FILE, file, null);
    }
    long offset = hasOffsets && key instanceof LongWritable number ? number.get() : -1;
    lastValue = value;
    lastOffset = offset;
    if (length < 0)
      length = offset >= 0 && value instanceof Text line ? line.getLength() + 1 : 0;
    if (isDescribing)
      events.described(Events.CALL, offset < 0 ? key : null, value);
    else
      events.mark(Events.CALL);
    events.message.number(offset).number(length).number(bytesRead());
  }

  synchronized void pair(Object key, Object value, int partition) throws IOException {
    events.attribute();
    events.serialized(partition, key, value);
  }

  /** In a job without reducers. */
  synchronized void output(Object key, Object value) {
    if (events.attribute() || isDescribing)
      events.described(0, key, value);
  }

  void tellOfFailure() {
    if (lastValue != null)
      Remarks.tell("failed-record", Long.toString(lastOffset), Remarks.textOf(lastValue), file);
  }

  /** Waits for the last spill, since the combiner may still be called. */
  synchronized void end() {
    if (hasEnded || hasFailed)
      return;
    hasEnded = true;
    events.flush();
    Lane.MAIN.send(new Outgoing(Kind.INPUT_ENDED).number(bytesRead()));
    Lane.MAIN.receive();
  }
}
