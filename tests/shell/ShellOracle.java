import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.tools.DFSAdmin;
import org.apache.hadoop.hdfs.tools.DFSck;
import org.apache.hadoop.hdfs.tools.GetConf;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs `hdfs` commands on a real HDFS of three DataNodes, on loopback.
 *
 * <p>Its argument is a folder. Each line of the file `commands` there has a user, standard input and
 * the arguments, with tabs between. Line N is answered in N.out, N.err and N.status, and `address`
 * gets the NameNode's, which commands write as $ADDRESS.
 */
public final class ShellOracle {
  private ShellOracle() {}

  public static void main(String[] arguments) {
    PrintStream console = System.err;
    try {
      answerAll(Path.of(arguments[0]));
    } catch (Exception | LinkageError error) {
      error.printStackTrace(console);
      Runtime.getRuntime().halt(1);
    }
    // The cluster has nothing worth an orderly shutdown.
    Runtime.getRuntime().halt(0);
  }

  private static void answerAll(Path folder) throws Exception {
    Configuration site = new HdfsConfiguration();
    site.set("dfs.namenode.fs-limits.min-block-size", "0");
    site.set("hadoop.user.group.static.mapping.overrides", "alice=alice;bob=bob");
    Groups.getUserToGroupsMappingServiceWithLoadedConfiguration(site);
    UserGroupInformation.setConfiguration(site);
    File storage = folder.resolve("cluster").toFile();
    MiniDFSCluster cluster = new MiniDFSCluster.Builder(site, storage).numDataNodes(3).build();
    cluster.waitActive();
    cluster.getFileSystem().mkdirs(cluster.getFileSystem().getHomeDirectory());
    String address = "localhost:" + cluster.getNameNodePort();
    Files.writeString(folder.resolve("address"), address);

    List<String> lines = Files.readAllLines(folder.resolve("commands"));
    for (int number = 0; number < lines.size(); number++) {
      String[] fields = lines.get(number).replace("$ADDRESS", address).replace("\\n", "\n").split("\t", -1);
      try (PrintStream out = new PrintStream(folder.resolve(number + ".out").toFile(), "UTF-8");
          PrintStream err = new PrintStream(folder.resolve(number + ".err").toFile(), "UTF-8")) {
        System.setIn(new ByteArrayInputStream(fields[1].getBytes(StandardCharsets.UTF_8)));
        System.setOut(out);
        System.setErr(err);
        int status = run(site, fields[0], fields[2], Arrays.copyOfRange(fields, 3, fields.length));
        Files.writeString(folder.resolve(number + ".status"), Integer.toString(status & 255));
      }
    }
  }

  /** Each command gets a client of its own, as it would in a process of its own. */
  private static int run(Configuration site, String userName, String tool, String[] arguments)
      throws Exception {
    UserGroupInformation user = UserGroupInformation.createRemoteUser(userName);
    Configuration own = new Configuration(site);
    PrivilegedExceptionAction<Integer> action = () -> ToolRunner.run(own, toolNamed(tool, own), arguments);
    try {
      return user.doAs(action);
    } finally {
      FileSystem.closeAllForUGI(user);
    }
  }

  private static Tool toolNamed(String name, Configuration configuration) throws Exception {
    return switch (name) {
      case "dfs" -> new FsShell(configuration);
      case "fsck" -> new DFSck(configuration);
      case "dfsadmin" -> new DFSAdmin(configuration);
      case "getconf" -> getConf(configuration);
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** Only GetConf's main() is meant to make one, and that ends the process. */
  private static Tool getConf(Configuration configuration) throws ReflectiveOperationException {
    var constructor = GetConf.class.getDeclaredConstructor(Configuration.class);
    constructor.setAccessible(true);
    return constructor.newInstance(configuration);
  }
}
