package mrlab.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mrlab.bridge.MainClass;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.yarn.api.records.NodeReport;

/**
 * Makes the run's folder on the cluster, uploads the input, and becomes the program. Its arguments are the
 * folder's name, the jar, the jar's name for messages, the main class or nothing, and the program's own.
 */
public final class Launch {
  private static Method main;

  private Launch() {}

  public static void main(String[] arguments) throws Throwable {
    List<String> own = new ArrayList<>(List.of(arguments).subList(4, arguments.length));
    Visit.attempt(() -> {
      main = findMain(arguments[1], arguments[2], arguments[3], own);
      moveIn(arguments[0]);
    });
    try {
      main.invoke(null, (Object) own.toArray(new String[0]));
    } catch (InvocationTargetException error) {
      throw error.getCause();
    }
  }

  // As `hadoop jar` does, except that the classes come from the jar itself, which is what a job ships.
  private static Method findMain(String jar, String shownName, String mainClass, List<String> own)
      throws IOException {
    java.nio.file.Path unpacked = Visit.LOCAL.resolve("unpacked");
    RunJar.unJar(
        new java.io.File(jar), unpacked.toFile(), java.util.regex.Pattern.compile("(lib|classes)/.*"));
    List<URL> path = new ArrayList<>(List.of(java.nio.file.Path.of(jar).toUri().toURL()));
    for (java.nio.file.Path entry : walk(unpacked)) {
      if (entry.toString().endsWith(".jar") || entry.equals(unpacked.resolve("classes")))
        path.add(entry.toUri().toURL());
    }
    ClassLoader loader = new URLClassLoader(path.toArray(new URL[0]));
    Thread.currentThread().setContextClassLoader(loader);
    try {
      MainClass classes = new MainClass(loader, jar, shownName);
      return mainClass.isEmpty() ? classes.fromCommandLine(own, true) : classes.named(mainClass);
    } catch (MainClass.NotFound error) {
      throw new Visit.Refusal(error.getMessage());
    }
  }

  private static void moveIn(String name) throws IOException {
    Configuration site = Visit.siteConfiguration();
    if (!"hdfs".equals(FileSystem.getDefaultUri(site).getScheme()))
      throw new Visit.Refusal(
          "HADOOP_CONF_DIR names no HDFS: its fs.defaultFS is " + site.get("fs.defaultFS"));
    if (!"yarn".equals(site.get("mapreduce.framework.name")))
      throw new Visit.Refusal("HADOOP_CONF_DIR names no YARN: its mapreduce.framework.name is not yarn");
    Probe probe = new Probe(site);
    try (FileSystem hdfs = probe.nameNode()) {
      for (NodeReport node : probe.nodes()) {
        Visit.note("nodes",
            node.getNodeId().getHost() + "\t" + node.getRackName() + "\t"
                + node.getCapability().getMemorySize());
      }
      Path folder = new Path(hdfs.getHomeDirectory(), name);
      if (hdfs.exists(folder))
        throw new Visit.Refusal(folder + " already exists");
      redirectTo(folder.toUri().getPath(), site);
      hdfs.mkdirs(new Path(folder, "history"));
      Visit.note("folder", folder.toString());
      ConfinedHdfs.confine(hdfs.getUri(), folder.toUri().getPath());
    }
    Submitter.site = Visit.siteConfiguration();
    upload(FileSystem.get(Submitter.site), Visit.LOCAL.resolve("upload"));
  }

  private static void redirectTo(String folder, Configuration site) throws IOException {
    Configuration settings = new Configuration(false);
    settings.addResource(new Path(Visit.LOCAL.resolve("scenario.xml").toUri()));
    // A master lingers for only five seconds after its job.
    settings.setIfUnset("mapreduce.client.completion.pollinterval", "1000");
    Map<String, String> places =
        Map.of("dfs.user.home.dir.prefix", "/home", "yarn.app.mapreduce.am.staging-dir", "/staging",
            "mapreduce.jobhistory.intermediate-done-dir", "/history");
    for (Map.Entry<String, String> place : places.entrySet()) {
      if (site.getFinalParameters().contains(place.getKey()))
        throw new Visit.Refusal(
            "the cluster marks " + place.getKey() + " final, so a run cannot keep to one folder");
      settings.set(place.getKey(), folder + place.getValue());
    }
    Visit.override(settings);
  }

  // Hadoop's own copying would take a local file's hidden .crc twin for its checksum.
  private static void upload(FileSystem hdfs, java.nio.file.Path root) throws IOException {
    for (java.nio.file.Path entry : walk(root)) {
      Path target = new Path(hdfs.getHomeDirectory(), "./" + root.relativize(entry));
      if (Files.isDirectory(entry)) {
        hdfs.mkdirs(target);
        continue;
      }
      try (InputStream in = Files.newInputStream(entry); OutputStream out = hdfs.create(target, false)) {
        in.transferTo(out);
      }
    }
  }

  private static List<java.nio.file.Path> walk(java.nio.file.Path root) throws IOException {
    if (!Files.exists(root))
      return List.of();
    try (Stream<java.nio.file.Path> entries = Files.walk(root)) {
      return entries.sorted().toList();
    }
  }
}
