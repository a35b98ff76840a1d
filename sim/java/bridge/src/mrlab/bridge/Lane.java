package mrlab.bridge;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.security.AccessControlException;

/** A pair of pipes to mrlab. When mrlab goes, so does this JVM. */
public final class Lane {
  /** HDFS calls and pulses, from any thread. */
  public static final Lane FILES = new Lane(0);
  /** The driver's jobs, or a task JVM's attempts. */
  static final Lane MAIN = new Lane(1);
  static final Lane COMBINER = new Lane(2);
  static final Lane KEYS = new Lane(3);

  private final DataInputStream in;
  private final OutputStream out;

  private Lane(int index) {
    try {
      in = new DataInputStream(new FileInputStream("/dev/fd/" + (3 + 2 * index)));
      out = new FileOutputStream("/dev/fd/" + (4 + 2 * index));
    } catch (IOException error) {
      throw new IllegalStateException("start this program with `mrlab hadoop jar`", error);
    }
  }

  private static Error leave() {
    Runtime.getRuntime().halt(1);
    return new AssertionError();
  }

  /** Leaves the message empty, to be used again. */
  public synchronized void send(Outgoing message) {
    message.putInt(1, message.size - Outgoing.HEADER_SIZE);
    try {
      out.write(message.bytes, 0, message.size);
    } catch (IOException closed) {
      throw leave();
    }
    message.size = Outgoing.HEADER_SIZE;
  }

  Incoming receive() {
    try {
      Incoming header = new Incoming(null, new byte[Outgoing.HEADER_SIZE]);
      in.readFully(header.bytes);
      Incoming message = new Incoming(Kind.ALL[header.bytes[header.skip(1)]], new byte[header.shortNumber()]);
      // A larger read would be copied through a buffer of its own size.
      for (int at = 0; at < message.bytes.length; at += 1 << 20) {
        in.readFully(message.bytes, at, Math.min(message.bytes.length - at, 1 << 20));
      }
      return message;
    } catch (IOException closed) {
      throw leave();
    }
  }

  /** Returns the answer. */
  public synchronized Incoming ask(Outgoing question) throws IOException {
    send(question);
    Incoming answer = receive();
    if (answer.kind != Kind.REFUSED)
      return answer;
    String cause = answer.text();
    throw cause.startsWith("Permission denied") ? new AccessControlException(cause) : new IOException(cause);
  }
}
