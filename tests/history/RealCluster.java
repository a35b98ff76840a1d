import java.io.File;
import java.io.OutputStream;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapred.ShuffleHandler;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * A real HDFS and YARN of one node, whose containers are JVMs of their own. Hadoop's master and shuffle
 * service listen on every interface, so this starts only where loopback is the only one: within
 * `on-loopback`.
 *
 * <p>Its arguments are a folder, and KEY=VALUE for the site files. Once the cluster is up, `conf` there is
 * its HADOOP_CONF_DIR. While it runs, a file `list` there is answered with `listing`, which has every HDFS
 * path. It stops when `conf` goes, or its parent process does.
 */
public final class RealCluster {
  private static final String LOOPBACK = "127.0.0.1";

  private RealCluster() {}

  public static void main(String[] arguments) {
    int status = 0;
    try {
      serve(Path.of(arguments[0]), List.of(arguments).subList(1, arguments.length));
    } catch (Exception | LinkageError error) {
      error.printStackTrace();
      status = 1;
    }
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(status);
  }

  private static void serve(Path folder, List<String> definitions) throws Exception {
    for (NetworkInterface link : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      if (!link.isLoopback())
        throw new IllegalStateException("the cluster would also listen on " + link.getName());
    }
    ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
    System.setProperty("test.build.data", folder.resolve("data").toString());
    Configuration site = siteSettings(folder);
    for (String definition : definitions) site.set(definition.split("=", 2)[0], definition.split("=", 2)[1]);

    Configuration daemons = new YarnConfiguration(new HdfsConfiguration());
    site.forEach(entry -> daemons.set(entry.getKey(), entry.getValue()));
    MiniDFSCluster hdfs = new MiniDFSCluster.Builder(daemons, folder.resolve("hdfs").toFile()).build();
    hdfs.waitActive();
    site.set("fs.defaultFS", "hdfs://" + LOOPBACK + ":" + hdfs.getNameNodePort());
    daemons.set("fs.defaultFS", site.get("fs.defaultFS"));
    FileSystem files = hdfs.getFileSystem();
    files.mkdirs(files.getHomeDirectory());
    MiniYARNCluster yarn = startYarn(daemons);
    for (String key : List.of(YarnConfiguration.RM_ADDRESS, YarnConfiguration.RM_SCHEDULER_ADDRESS))
      site.set(key, yarn.getConfig().get(key));
    publish(site, folder);

    while (parent.isAlive() && Files.exists(folder.resolve("conf"))) {
      if (Files.deleteIfExists(folder.resolve("list"))) {
        TreeSet<String> paths = new TreeSet<>();
        list(files, new org.apache.hadoop.fs.Path("/"), paths);
        Files.move(Files.write(folder.resolve("listing.part"), paths), folder.resolve("listing"));
      }
      Thread.sleep(200);
    }
  }

  private static Configuration siteSettings(Path folder) {
    Configuration site = new Configuration(false);
    site.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
    site.set("dfs.replication", "1");
    site.set("dfs.namenode.fs-limits.min-block-size", "0");
    site.set("mapreduce.client.submit.file.replication", "1");
    site.set("mapreduce.framework.name", "yarn");
    site.set("yarn.nodemanager.resource.memory-mb", "4096");
    site.set("yarn.nodemanager.resource.cpu-vcores", "" + Runtime.getRuntime().availableProcessors());
    site.set(
        "yarn.application.classpath", System.getProperty("java.class.path").replace(File.pathSeparator, ","));
    site.set("mapreduce.application.classpath", "${yarn.application.classpath}");
    // There is no history server. Its default address must not be tried.
    site.set("mapreduce.jobhistory.address", LOOPBACK + ":0");
    return site;
  }

  private static MiniYARNCluster startYarn(Configuration settings) throws Exception {
    settings.set(YarnConfiguration.NM_AUX_SERVICES, ShuffleHandler.MAPREDUCE_SHUFFLE_SERVICEID);
    settings.set("yarn.nodemanager.aux-services.mapreduce_shuffle.class", ShuffleHandler.class.getName());
    settings.setInt(ShuffleHandler.SHUFFLE_PORT_CONFIG_KEY, 0);
    settings.set(YarnConfiguration.YARN_MINICLUSTER_NM_PMEM_MB, settings.get(YarnConfiguration.NM_PMEM_MB));
    settings.set(YarnConfiguration.NM_ADMIN_USER_ENV, "JAVA_HOME=" + System.getProperty("java.home"));
    settings.setFloat(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100);
    settings.set("yarn.scheduler.capacity.root.queues", "default");
    settings.setInt("yarn.scheduler.capacity.root.default.capacity", 100);
    // A master lingers after its job, and must not hold up the next.
    settings.setFloat("yarn.scheduler.capacity.maximum-am-resource-percent", 1);
    MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
    yarn.init(settings);
    yarn.start();
    if (!yarn.waitForNodeManagersToConnect(60_000))
      throw new IllegalStateException("the NodeManager did not connect");
    return yarn;
  }

  private static void publish(Configuration site, Path folder) throws Exception {
    Path staged = Files.createDirectory(folder.resolve("conf.part"));
    Map<String, String> prefixes = Map.of(
        "core", "(fs|hadoop)", "hdfs", "dfs", "mapred", "(mapreduce|yarn.app)", "yarn", "yarn(?!.app.)");
    for (Map.Entry<String, String> part : prefixes.entrySet()) {
      Configuration settings = new Configuration(false);
      site.getValByRegex("^" + part.getValue()).forEach(settings::set);
      try (OutputStream file = Files.newOutputStream(staged.resolve(part.getKey() + "-site.xml"))) {
        settings.writeXml(file);
      }
    }
    Files.move(staged, folder.resolve("conf"));
  }

  private static void list(FileSystem files, org.apache.hadoop.fs.Path folder, TreeSet<String> paths)
      throws Exception {
    for (FileStatus entry : files.listStatus(folder)) {
      paths.add(entry.getPath().toUri().getPath());
      if (entry.isDirectory())
        list(files, entry.getPath(), paths);
    }
  }
}
