package mrlab.bridge;

import java.util.ArrayList;
import java.util.List;

/** Stack traces as a learner needs them: down to their own last frame, and without the bridge's. */
final class Traces {
  private static final int MOST_FRAMES_WITHOUT_OWN = 4;
  private static final int MOST_FRAMES = 12;

  private Traces() {}

  private static boolean isOwn(StackTraceElement frame) {
    return ProgramLoader.NAME.equals(frame.getClassLoaderName());
  }

  private static String textOf(StackTraceElement frame) {
    return new StackTraceElement(
        frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
        .toString();
  }

  /** The innermost frame of the learner's, or "". */
  static String placeIn(StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      if (isOwn(frame))
        return textOf(frame);
    }
    return "";
  }

  private static List<Throwable> chainOf(Throwable error) {
    List<Throwable> chain = new ArrayList<>();
    for (; error != null && !chain.contains(error); error = error.getCause()) chain.add(error);
    return chain;
  }

  /** Hadoop's own first line, then the root cause if that is news, and the learner's line. */
  static String summaryOf(Throwable error) {
    String summary = error.toString();
    String place = "";
    List<Throwable> chain = chainOf(error);
    for (Throwable link : chain) {
      if (!placeIn(link.getStackTrace()).isEmpty())
        place = placeIn(link.getStackTrace());
    }
    String root = chain.get(chain.size() - 1).toString();
    if (!summary.contains(root))
      summary += ", caused by " + root;
    return place.isEmpty() ? summary : summary + " at " + place;
  }

  static String traceOf(Throwable error) {
    StringBuilder trace = new StringBuilder();
    for (Throwable link : chainOf(error)) {
      trace.append(link == error ? "" : "Caused by: ").append(link).append('\n');
      List<String> frames = new ArrayList<>();
      int wanted = MOST_FRAMES_WITHOUT_OWN;
      for (StackTraceElement frame : link.getStackTrace()) {
        if (frame.getClassName().startsWith("mrlab."))
          continue;
        frames.add(textOf(frame));
        if (isOwn(frame))
          wanted = frames.size();
      }
      int shown = Math.min(Math.min(wanted, MOST_FRAMES), frames.size());
      for (String frame : frames.subList(0, shown)) trace.append("\tat ").append(frame).append('\n');
      if (shown == MOST_FRAMES && wanted > shown)
        trace.append("\t... ").append(wanted - shown).append(" more\n");
    }
    return trace.toString();
  }
}
