package mrlab.bridge;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.hadoop.io.Writable;

/**
 * Sees a Writable change while a collection still holds it. A program's classes call this before they store.
 */
public final class ReuseWatch {
  private static final int MOST_CHECKS = 2000;
  private static final int MOST_SEARCHED = 200;

  private static final Map<Object, String> STORED = new IdentityHashMap<>();
  private static int checksLeft;

  private ReuseWatch() {}

  static synchronized void begin() {
    STORED.clear();
    checksLeft = MOST_CHECKS;
  }

  public static void adding(Object collection, Object item) {
    if (checksLeft > 0 && item instanceof Writable && collection instanceof Collection<?> items)
      check(items, item);
  }

  public static void putting(Object collection, Object key, Object value) {
    // A MapWritable is filled to be written at once.
    if (checksLeft <= 0 || collection instanceof Writable || !(collection instanceof Map<?, ?> map))
      return;
    if (key instanceof Writable)
      check(map.keySet(), key);
    if (value instanceof Writable && !wouldReplace(map, key, value))
      check(map.values(), value);
  }

  /** Changing a total and putting it back is fine. */
  private static boolean wouldReplace(Map<?, ?> map, Object key, Object value) {
    int left = MOST_SEARCHED;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (entry.getValue() == value && !java.util.Objects.equals(entry.getKey(), key))
        return false;
      if (--left == 0)
        break;
    }
    return true;
  }

  private static synchronized void check(Collection<?> items, Object item) {
    checksLeft--;
    String now = Remarks.textOf(item);
    String before = STORED.put(item, now);
    boolean showsNothing = now.endsWith("@…");
    if (before == null || (before.equals(now) && !showsNothing))
      return;
    int left = MOST_SEARCHED;
    for (Object held : items) {
      if (held == item)
        Remarks.tell("cached-writable", item.getClass().getSimpleName(), before, now, Remarks.here());
      if (held == item || --left == 0)
        return;
    }
  }
}
