package mrlab.bridge;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipException;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** The JVM that runs a program's main(): once, or as often as mrlab asks. */
public final class Driver {
  /** How the main class is given. */
  private enum Naming { GIVEN, FIRST_ARGUMENT, PERHAPS_FIRST_ARGUMENT }

  static ProgramLoader loader;
  static String mainClass;
  static Path scratch;
  static String clusterId;
  static int nodes;
  /** For the tasks of a job without a jar. */
  static List<String> classPath;
  /** For every task. */
  static List<String> libraries;

  private Driver() {}

  public static void main(String[] none) throws Exception {
    Incoming start = Lane.MAIN.receive();
    if (!start.flag()) {
      run(start);
      return;
    }
    while (true) {
      Incoming current = start;
      int status = ProgramExit.statusOf(() -> {
        run(current);
        return null;
      });
      DistributedFileSystem.closeStreams();
      System.out.flush();
      Remarks.forget();
      Lane.MAIN.send(new Outgoing(Kind.PROGRAM_ENDED).number(status));
      start = Lane.MAIN.receive();
      start.flag();
    }
  }

  private static void run(Incoming start) throws IOException, IllegalAccessException {
    scratch = Path.of(start.text());
    clusterId = start.text();
    nodes = start.count();
    String jar = start.text();
    String shownName = start.text();
    libraries = start.texts();
    List<String> driverPath = start.texts();
    Naming naming = Naming.values()[start.count()];
    String given = start.text();
    List<String> arguments = start.texts();

    Method main;
    try {
      classPath =
          jar.isEmpty() ? new ArrayList<>() : ProgramLoader.pathOf(Path.of(jar), scratch.resolve("program"));
      classPath.addAll(libraries);
      classPath.addAll(driverPath);
      loader = new ProgramLoader(classPath, new ConcurrentHashMap<>());
      Thread.currentThread().setContextClassLoader(loader);
      MainClass classes = new MainClass(loader, jar, shownName);
      main = naming == Naming.GIVEN
          ? classes.named(given)
          : classes.fromCommandLine(arguments, naming == Naming.PERHAPS_FIRST_ARGUMENT);
    } catch (MainClass.NotFound | UnsupportedClassVersionError error) {
      throw leave("mrlab: " + error.getMessage() + "\n");
    } catch (LinkageError error) {
      throw leave("mrlab: " + Traces.summaryOf(error) + "\n");
    } catch (ZipException error) {
      throw leave("mrlab: Not a valid JAR: " + shownName + " (" + error.getMessage() + ")\n");
    }
    mainClass = main.getDeclaringClass().getName();
    try {
      main.invoke(null, (Object) arguments.toArray(new String[0]));
    } catch (InvocationTargetException | ExceptionInInitializerError error) {
      Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
      List<String> facts = new ArrayList<>(List.of(Traces.summaryOf(cause), mainClass));
      facts.addAll(arguments);
      Remarks.tell("main-threw", facts.toArray(new String[0]));
      throw leave("Exception in thread \"main\" " + Traces.traceOf(cause));
    }
  }

  private static Error leave(String message) {
    System.err.print(message);
    ProgramExit.exit(1);
    return new AssertionError();
  }
}
