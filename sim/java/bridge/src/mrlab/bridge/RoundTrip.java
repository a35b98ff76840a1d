package mrlab.bridge;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Writable;

/** Checks that a learner's readFields() undoes their write(). */
final class RoundTrip {
  private RoundTrip() {}

  /** `object` is new, and `bytes` is what write() gave for another. */
  static void check(Writable object, byte[] bytes) {
    String fault = faultOf(object, bytes);
    if (fault != null)
      Remarks.tell("round-trip", object.getClass().getName(), fault);
  }

  private static String faultOf(Writable object, byte[] bytes) {
    DataInputBuffer in = new DataInputBuffer();
    for (int round = 0; round < 2; round++) {
      in.reset(bytes, bytes.length);
      try {
        object.readFields(in);
      } catch (IOException | RuntimeException error) {
        return "throws " + error.getClass().getSimpleName() + " on what write() wrote";
      }
      if (in.getPosition() < bytes.length)
        return "leaves some of what write() wrote unread";
      DataOutputBuffer out = new DataOutputBuffer();
      try {
        object.write(out);
      } catch (IOException | RuntimeException error) {
        return "leaves the object in a state that write() cannot write";
      }
      boolean isSame = out.getLength() == bytes.length
          && (hasOrderOfItsOwn(object.getClass())
              || Arrays.equals(out.getData(), 0, bytes.length, bytes, 0, bytes.length));
      if (!isSame)
        return round == 0 ? "puts the values in other fields than write() took them from"
                          : "keeps what the object held before, and Hadoop reuses one object for all values";
    }
    return null;
  }

  /** Such a class may write the same contents in another order. */
  private static boolean hasOrderOfItsOwn(Class<?> type) {
    if (Map.class.isAssignableFrom(type))
      return true;
    for (; type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        Class<?> held = field.getType();
        if (Map.class.isAssignableFrom(held) || Set.class.isAssignableFrom(held)
            || java.util.Queue.class.isAssignableFrom(held))
          return true;
        if (held.getClassLoader() instanceof ProgramLoader && !held.isEnum())
          return true;
      }
    }
    return false;
  }
}
