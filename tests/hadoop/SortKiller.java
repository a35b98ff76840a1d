import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;

/**
 * Prints words in an order that drives Hadoop's QuickSort so deep that it turns to its HeapSort, with many
 * equal words left for that. It plays against the real sort, deciding each item's rank as late and as badly
 * as it can.
 */
public final class SortKiller implements IndexedSortable {
  private static final int COUNT = 2000;
  private static final int DECIDED_AT_MOST = 400;
  private static final int UNDECIDED = COUNT;

  private final int[] itemAt = new int[COUNT];
  private final int[] rankOf = new int[COUNT];
  private int decided;
  private int likelyPivot;

  @Override
  public int compare(int i, int j) {
    int a = itemAt[i];
    int b = itemAt[j];
    if (rankOf[a] == UNDECIDED && rankOf[b] == UNDECIDED && decided < DECIDED_AT_MOST) {
      rankOf[a == likelyPivot ? a : b] = decided++;
    }
    if (rankOf[a] == UNDECIDED) {
      likelyPivot = a;
    } else if (rankOf[b] == UNDECIDED) {
      likelyPivot = b;
    }
    return rankOf[a] - rankOf[b];
  }

  @Override
  public void swap(int i, int j) {
    int item = itemAt[i];
    itemAt[i] = itemAt[j];
    itemAt[j] = item;
  }

  public static void main(String[] arguments) {
    SortKiller game = new SortKiller();
    for (int item = 0; item < COUNT; item++) {
      game.itemAt[item] = item;
      game.rankOf[item] = UNDECIDED;
    }
    new QuickSort().sort(game, 0, COUNT);
    // A map sorts its newest record first.
    for (int item = COUNT - 1; item >= 0; item--) {
      System.out.printf("%05d%n", game.rankOf[item] == UNDECIDED ? UNDECIDED + item % 7 : game.rankOf[item]);
    }
  }
}
