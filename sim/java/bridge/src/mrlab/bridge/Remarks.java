package mrlab.bridge;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells mrlab what only the JVM can see of a mistake. sim/diagnosis/remarks.cpp has each kind and its facts.
 */
final class Remarks {
  /** The kinds told of in this attempt or job. */
  private static final Set<String> TOLD = ConcurrentHashMap.newKeySet();

  private Remarks() {}

  static void forget() {
    TOLD.clear();
  }

  static void tell(String kind, String... facts) {
    try {
      if (TOLD.add(kind))
        Lane.FILES.ask(new Outgoing(Kind.REMARK).text(kind).texts(List.of(facts)));
    } catch (IOException refused) {
      throw new IllegalStateException(refused);
    }
  }

  /** The learner's line that this thread is in. */
  static String here() {
    return Traces.placeIn(new Throwable().getStackTrace());
  }

  static String textOf(Object object) {
    Outgoing text = new Outgoing(Kind.REMARK);
    Events.describe(object, text);
    return new String(
        text.bytes, Outgoing.HEADER_SIZE, text.size - Outgoing.HEADER_SIZE, StandardCharsets.UTF_8);
  }
}
