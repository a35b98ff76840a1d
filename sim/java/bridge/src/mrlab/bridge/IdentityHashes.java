package mrlab.bridge;

import java.util.SplittableRandom;

/** Stands in for the JVM's identity hashes, which depend on all that it has run before. */
public final class IdentityHashes {
  private static final ThreadLocal<SplittableRandom> SOURCE = new ThreadLocal<>();

  private IdentityHashes() {}

  static void seed(long seed) {
    SOURCE.set(new SplittableRandom(seed));
  }

  /** Returns an object's hash, which is zero until it has one. */
  public static int orNew(int hash) {
    if (hash != 0)
      return hash;
    if (SOURCE.get() == null)
      seed(0);
    return SOURCE.get().nextInt(1, Integer.MAX_VALUE);
  }

  /** Calls toString() without using up this thread's hashes. */
  static String textOf(Object object) {
    SplittableRandom source = SOURCE.get();
    SOURCE.set(null);
    try {
      return String.valueOf(object);
    } finally {
      SOURCE.set(source);
    }
  }
}
