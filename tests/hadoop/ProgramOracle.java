import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.InvocationTargetException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Permission;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;

/**
 * Runs whole programs on Hadoop's local runner. Each folder that it is given is the program's home in HDFS.
 * It holds `command` (the main class and its arguments, one to a line), and gets `counters-N` for each job.
 */
public final class ProgramOracle extends ClientProtocolProvider {
  private static final List<LocalJobRunner> RUNNERS = new ArrayList<>();
  /** Hadoop's examples catch a refused exit, and try another. */
  private static Integer firstExit;

  /** Hadoop's own provider would force the old API's map hint to 1. */
  @Override
  public ClientProtocol create(Configuration conf) throws IOException {
    if (!"oracle".equals(conf.get("mapreduce.framework.name")))
      return null;
    RUNNERS.add(new LocalJobRunner(conf));
    return RUNNERS.get(RUNNERS.size() - 1);
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) throws IOException {
    return create(conf);
  }

  @Override
  public void close(ClientProtocol runner) {}

  @SuppressWarnings("removal")
  public static void main(String[] folders) throws Exception {
    System.setSecurityManager(new SecurityManager() {
      @Override
      public void checkPermission(Permission anything) {}

      @Override
      public void checkExit(int status) {
        if (firstExit == null)
          firstExit = status;
        throw new SecurityException("exit " + status);
      }
    });
    new JobConf();
    Configuration.addDefaultResource("oracle-site.xml");
    for (String folder : folders) {
      System.setProperty("oracle.folder", folder);
      run(Path.of(folder));
    }
    System.setSecurityManager(null);
    System.exit(0);
  }

  private static void run(Path folder) throws Exception {
    List<String> command = Files.readAllLines(folder.resolve("command"));
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try {
      Class.forName(command.get(0))
          .getMethod("main", String[].class)
          .invoke(null, (Object) command.subList(1, command.size()).toArray(new String[0]));
    } catch (InvocationTargetException error) {
      if (firstExit == null || firstExit != 0)
        throw new IllegalStateException(command + " failed", error);
    }
    firstExit = null;
    Thread.currentThread().setContextClassLoader(loader);
    int number = 0;
    for (LocalJobRunner runner : RUNNERS) {
      // The runner lists no jobs, but has at most one.
      for (org.apache.hadoop.mapreduce.JobID job : jobsOf(runner)) {
        try (PrintWriter out = new PrintWriter(folder + "/counters-" + number++)) {
          for (CounterGroup group : runner.getJobCounters(job)) {
            for (Counter counter : group) out.println(counter.getName() + " " + counter.getValue());
          }
        }
      }
    }
    RUNNERS.clear();
  }

  @SuppressWarnings("unchecked")
  private static Iterable<org.apache.hadoop.mapreduce.JobID> jobsOf(LocalJobRunner runner)
      throws ReflectiveOperationException {
    java.lang.reflect.Field jobs = LocalJobRunner.class.getDeclaredField("jobs");
    jobs.setAccessible(true);
    return ((java.util.Map<org.apache.hadoop.mapreduce.JobID, ?>) jobs.get(runner)).keySet();
  }
}
