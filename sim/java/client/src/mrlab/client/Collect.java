package mrlab.client;

import java.io.InputStream;
import java.nio.file.Files;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.api.YarnClient;

/**
 * Ends a visit. With `fetch` it waits for the run's jobs, and downloads their histories and what they wrote;
 * with `abandon` it kills them. Then it removes the run's folder.
 */
public final class Collect {
  private static final Set<YarnApplicationState> ENDED =
      Set.of(YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED);

  private Collect() {}

  public static void main(String[] arguments) throws Exception {
    Visit.attempt(() -> {
      boolean fetches = arguments[0].equals("fetch");
      Configuration site = Visit.siteConfiguration();
      Probe probe = new Probe(site);
      probe.nameNode().close();
      try (FileSystem hdfs = new org.apache.hadoop.hdfs.DistributedFileSystem()) {
        Path folder = new Path(Visit.notes("folder").get(0));
        hdfs.initialize(folder.toUri(), site);
        if (!Visit.notes("jobs").isEmpty()) {
          probe.nodes();
          endJobs(site, fetches);
        }
        if (fetches)
          download(hdfs, folder);
        hdfs.delete(folder, true);
      }
    });
  }

  private static void endJobs(Configuration site, boolean waits) throws Exception {
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(site);
      yarn.start();
      for (String job : Visit.notes("jobs")) {
        ApplicationId id = TypeConverter.toYarn(JobID.forName(job)).getAppId();
        try {
          if (!waits)
            yarn.killApplication(id);
          while (!ENDED.contains(yarn.getApplicationReport(id).getYarnApplicationState())) Thread.sleep(500);
          Visit.note(job + ".diagnostics", yarn.getApplicationReport(id).getDiagnostics());
        } catch (org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException refusedAtSubmission) {
          continue;
        }
      }
    }
  }

  // A master that died has left its history in the staging folder.
  private static void download(FileSystem hdfs, Path folder) throws Exception {
    String root = folder.toUri().getPath() + "/";
    for (RemoteIterator<LocatedFileStatus> files = hdfs.listFiles(folder, true); files.hasNext();) {
      Path file = files.next().getPath();
      String name = file.toUri().getPath().substring(root.length());
      java.nio.file.Path target;
      if (name.startsWith("home/")) {
        name = name.substring(name.indexOf('/', "home/".length()) + 1);
        if (Files.exists(Visit.LOCAL.resolve("upload").resolve(name)))
          continue;
        target = Visit.LOCAL.resolve("download").resolve(name);
      } else if (name.endsWith(".jhist") || name.endsWith("_conf.xml")) {
        target = Visit.LOCAL.resolve("history").resolve(file.getName());
      } else {
        continue;
      }
      Files.createDirectories(target.getParent());
      try (InputStream in = hdfs.open(file)) {
        Files.copy(in, target);
      }
    }
  }
}
