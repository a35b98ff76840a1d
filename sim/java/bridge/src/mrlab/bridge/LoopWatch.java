package mrlab.bridge;

import java.io.IOException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.mapreduce.ReduceContext;

/** Over a reducer's first groups, finds a loop that only ever starts when the values are used up. */
final class LoopWatch {
  private static final int MOST_GROUPS = 40;
  private static final int CALLS_LOOKED_AT = 3;

  private final Set<String> placesWithValues = new HashSet<>();
  /** Each with the key at which it was first late. */
  private final Map<String, String> latePlaces = new LinkedHashMap<>();
  private int groups;
  private Object key;
  private int calls;
  private String placeOfEnd;

  /** False once enough groups have been watched. */
  boolean beginGroup(Object groupKey) {
    key = groupKey;
    calls = 0;
    placeOfEnd = null;
    return ++groups <= MOST_GROUPS;
  }

  private void note(boolean hasNext) {
    if (hasNext && ++calls > CALLS_LOOKED_AT)
      return;
    String place = Remarks.here();
    if (hasNext)
      placesWithValues.add(place);
    else if (placeOfEnd == null)
      placeOfEnd = place;
    else if (!place.equals(placeOfEnd))
      latePlaces.putIfAbsent(place, Remarks.textOf(key));
  }

  void end() {
    latePlaces.keySet().removeAll(placesWithValues);
    latePlaces.remove("");
    latePlaces.forEach((place, lateKey) -> Remarks.tell("values-twice", lateKey, place));
  }

  Iterator<Object> watched(Iterator<Object> values) {
    return new ReduceContext.ValueIterator<Object>() {
      @Override
      public boolean hasNext() {
        boolean hasNext = values.hasNext();
        note(hasNext);
        return hasNext;
      }

      @Override
      public Object next() {
        return values.next();
      }
      @Override
      public void remove() {
        values.remove();
      }
      @Override
      public void mark() throws IOException {
        markable().mark();
      }
      @Override
      public void reset() throws IOException {
        placeOfEnd = null;
        calls = 0;
        markable().reset();
      }
      @Override
      public void clearMark() throws IOException {
        markable().clearMark();
      }
      @Override
      public void resetBackupStore() throws IOException {
        markable().resetBackupStore();
      }

      private ReduceContext.ValueIterator<Object> markable() {
        if (values instanceof ReduceContext.ValueIterator<Object> markable)
          return markable;
        throw new IllegalArgumentException("Input Iterator not markable");
      }
    };
  }
}
