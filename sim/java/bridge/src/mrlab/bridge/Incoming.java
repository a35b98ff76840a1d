package mrlab.bridge;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A message that is being read. */
public final class Incoming {
  final Kind kind;
  public final byte[] bytes;
  int position;

  Incoming(Kind kind, byte[] bytes) {
    this.kind = kind;
    this.bytes = bytes;
  }

  public boolean isAtEnd() {
    return position == bytes.length;
  }

  /** Passes over bytes, and returns where they start. */
  public int skip(int count) {
    position += count;
    return position - count;
  }

  int shortNumber() {
    int at = skip(4);
    return (bytes[at] & 0xFF) | (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF) << 16
        | bytes[at + 3] << 24;
  }

  public long number() {
    return (shortNumber() & 0xFFFFFFFFL) | (long) shortNumber() << 32;
  }

  public int count() {
    return Math.toIntExact(number());
  }

  public boolean flag() {
    return number() != 0;
  }

  public String text() {
    int length = count();
    return new String(bytes, skip(length), length, StandardCharsets.UTF_8);
  }

  public List<String> texts() {
    List<String> values = new ArrayList<>();
    for (long left = number(); left > 0; left--) values.add(text());
    return values;
  }

  Map<String, String> settings() {
    Map<String, String> values = new TreeMap<>();
    for (long left = number(); left > 0; left--) values.put(text(), text());
    return values;
  }
}
