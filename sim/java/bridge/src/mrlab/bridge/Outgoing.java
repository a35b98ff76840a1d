package mrlab.bridge;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;

/** A message that is being written. Numbers are little-endian. */
public final class Outgoing extends OutputStream {
  static final int HEADER_SIZE = 5;

  byte[] bytes = new byte[256];
  int size = HEADER_SIZE;

  public Outgoing(Kind kind) {
    bytes[0] = (byte) kind.ordinal();
  }

  /** Adds unset bytes, and returns where they start. */
  int extend(int count) {
    if (count > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), bytes.length * 2));
    }
    size += count;
    return size - count;
  }

  void putInt(int at, int value) {
    bytes[at] = (byte) value;
    bytes[at + 1] = (byte) (value >> 8);
    bytes[at + 2] = (byte) (value >> 16);
    bytes[at + 3] = (byte) (value >> 24);
  }

  Outgoing shortNumber(int value) {
    putInt(extend(4), value);
    return this;
  }

  public Outgoing number(long value) {
    return shortNumber((int) value).shortNumber((int) (value >> 32));
  }

  public Outgoing flag(boolean value) {
    return number(value ? 1 : 0);
  }

  public Outgoing text(byte[] value, int start, int length) {
    number(length).write(value, start, length);
    return this;
  }

  public Outgoing text(String value) {
    byte[] encoded = value.getBytes(StandardCharsets.UTF_8);
    return text(encoded, 0, encoded.length);
  }

  Outgoing texts(Collection<String> values) {
    number(values.size());
    for (String value : values) text(value);
    return this;
  }

  Outgoing settings(Map<String, String> values) {
    number(values.size());
    for (Map.Entry<String, String> entry : values.entrySet()) text(entry.getKey()).text(entry.getValue());
    return this;
  }

  @Override
  public void write(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
  }

  @Override
  public void write(byte[] values, int start, int length) {
    int at = extend(length);
    System.arraycopy(values, start, bytes, at, length);
  }
}
