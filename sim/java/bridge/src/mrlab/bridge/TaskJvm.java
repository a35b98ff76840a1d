package mrlab.bridge;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapred.BridgedTasks;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;

/** A JVM that runs attempts, one at a time, each as if the JVM were new. mrlab ends it after a failure. */
public final class TaskJvm {
  private static final long PULSE_MS = 250;

  private TaskJvm() {}

  public static void main(String[] none) throws IOException, ReflectiveOperationException {
    // This runs while the driver starts.
    JobConf defaults = new JobConf();
    FileSystem.get(defaults);
    FileSystem.getLocal(defaults);
    BridgedTasks.warmUp(defaults);
    serve("combiner", () -> GroupCalls.serveCombiner(Lane.COMBINER.receive()));
    serve("keys", () -> KeyService.serve(Lane.KEYS.receive()));
    serve("pulse", TaskJvm::pulse);
    Runtime.getRuntime().addShutdownHook(new Thread(TaskJvm::tellWhoExits));

    Map<?, ?> constructors = staticMap(ReflectionUtils.class, "CONSTRUCTOR_CACHE");
    Map<Class<?>, Object> comparators = staticMap(WritableComparator.class, "comparators");
    Properties properties = System.getProperties();
    int run = 0;
    JobConf job = null;
    Map<String, byte[]> classes = null;
    while (true) {
      Incoming request = Lane.MAIN.receive();
      if (request.kind == Kind.JOB) {
        // Each run has its own site files.
        int last = run;
        run = request.count();
        if (run != last)
          defaults.reloadConfiguration();
        job = new JobConf(defaults);
        for (Map.Entry<String, String> entry : request.settings().entrySet())
          job.set(entry.getKey(), entry.getValue());
        classes = new ConcurrentHashMap<>();
        continue;
      }
      System.setProperties((Properties) properties.clone());
      new Attempt(new JobConf(job), classes, request).run();
      constructors.clear();
      // A class of Hadoop's registers its comparator once only, when it loads.
      comparators.entrySet().removeIf(entry -> isOwn(entry.getKey()) || isOwn(entry.getValue().getClass()));
    }
  }

  private static boolean isOwn(Class<?> type) {
    return type.getClassLoader() instanceof ProgramLoader;
  }

  @SuppressWarnings("unchecked")
  private static Map<Class<?>, Object> staticMap(Class<?> owner, String name)
      throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return (Map<Class<?>, Object>) field.get(null);
  }

  private static void serve(String name, Runnable step) {
    Thread thread = new Thread(() -> {
      while (true) step.run();
    }, name);
    thread.setDaemon(true);
    thread.start();
  }

  /** Says that the attempt makes progress, or else where it is. */
  private static void pulse() {
    try {
      Thread.sleep(PULSE_MS);
      Attempt attempt = Attempt.current;
      if (attempt == null)
        return;
      boolean hasProgressed = attempt.takeProgress();
      Lane.FILES.send(new Outgoing(Kind.PULSE).flag(hasProgressed).text(hasProgressed ? "" : placeOf(null)));
    } catch (InterruptedException | OutOfMemoryError skipped) {
      return;
    }
  }

  private static void tellWhoExits() {
    Lane.FILES.send(new Outgoing(Kind.PULSE).flag(false).text(placeOf("exit")));
  }

  /**
   * Where the learner's code is, in a thread that has called `method` or, without one, that runs or sleeps.
   */
  private static String placeOf(String method) {
    String found = "";
    for (StackTraceElement[] frames : Thread.getAllStackTraces().values()) {
      String place = Traces.placeIn(frames);
      boolean isWanted = method == null;
      for (StackTraceElement frame : frames) {
        isWanted |= frame.getMethodName().equals(method);
        if (method == null && frame.getClassName().equals(Lane.class.getName()))
          isWanted = false;
      }
      if (isWanted && !place.isEmpty())
        found = place;
    }
    return found;
  }
}
