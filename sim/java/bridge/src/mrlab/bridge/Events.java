package mrlab.bridge;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;

/** What the learner's code does, in order, as entries of `events` messages. Its user holds its lock. */
final class Events {
  /** An entry's tag is a pair's partition, or one of these. */
  static final int CALL = -1;
  static final int WHOLE_TASK = -2;
  static final int FILE = -3;
  static final int CONSUMED = -4;

  private static final int MESSAGE_SIZE = 60 << 10;
  private static final int LONGEST_TEXT = 64 << 10;

  final Outgoing message = new Outgoing(Kind.EVENTS);
  private final Lane lane;
  private final Thread owner = Thread.currentThread();
  private boolean isInCall;
  private boolean isWholeTask;
  private Serializer<Object> keys;
  private Serializer<Object> values;

  Events(Lane lane) {
    this.lane = lane;
  }

  @SuppressWarnings("unchecked")
  void serializeAs(Configuration conf, Class<?> keyClass, Class<?> valueClass) throws IOException {
    DataOutputStream out = new DataOutputStream(message) {
      @Override
      public void write(int value) {
        message.write(value);
      }

      @Override
      public void write(byte[] bytes, int start, int length) {
        message.write(bytes, start, length);
      }
    };
    SerializationFactory serializations = new SerializationFactory(conf);
    keys = serializations.getSerializer((Class<Object>) keyClass);
    keys.open(out);
    values = serializations.getSerializer((Class<Object>) valueClass);
    values.open(out);
  }

  /** Adds an entry without a key or a value. The caller adds its numbers. */
  Outgoing mark(int tag) {
    return message.shortNumber(tag).number(0);
  }

  void beginCall() {
    isInCall = true;
    isWholeTask = false;
    if (message.size >= MESSAGE_SIZE)
      flush();
  }

  void endCall() {
    isInCall = false;
  }

  /**
   * Comes before each pair. Returns whether it is the whole task's: from setup(), cleanup() or another
   * thread.
   */
  boolean attribute() {
    if (!isWholeTask && !(isInCall && Thread.currentThread() == owner)) {
      isWholeTask = true;
      mark(WHOLE_TASK);
    }
    return isWholeTask;
  }

  void serialized(int partition, Object key, Object value) throws IOException {
    int start = message.extend(12);
    int keyEnd;
    try {
      keys.serialize(key);
      keyEnd = message.size;
      values.serialize(value);
    } catch (IOException | RuntimeException error) {
      // The learner may catch it and go on.
      message.size = start;
      throw error;
    }
    close(start, partition, keyEnd);
    if (message.size >= MESSAGE_SIZE)
      flush();
  }

  void described(int tag, Object key, Object value) {
    int start = message.extend(12);
    describe(key, message);
    int keyEnd = message.size;
    describe(value, message);
    close(start, tag, keyEnd);
    if (tag >= 0 && message.size >= MESSAGE_SIZE)
      flush();
  }

  private void close(int start, int tag, int keyEnd) {
    message.putInt(start, tag);
    message.putInt(start + 4, keyEnd - start - 12);
    message.putInt(start + 8, message.size - keyEnd);
  }

  /** Showing an object must not change the job, so a toString() that throws does not fail it. */
  static void describe(Object object, Outgoing out) {
    if (object == null || object instanceof NullWritable)
      return;
    if (object instanceof Text text) {
      out.write(text.getBytes(), 0, Math.min(text.getLength(), LONGEST_TEXT));
      return;
    }
    String text;
    try {
      text = String.valueOf(IdentityHashes.textOf(object));
    } catch (RuntimeException error) {
      text = "(toString() threw " + error.getClass().getSimpleName() + ")";
    }
    // Object's own text ends in a hash, which tells nothing.
    if (text.startsWith(object.getClass().getName() + "@"))
      text = object.getClass().getName() + "@…";
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    out.write(bytes, 0, Math.min(bytes.length, LONGEST_TEXT));
  }

  void flush() {
    if (message.size > Outgoing.HEADER_SIZE)
      lane.send(message);
  }
}
