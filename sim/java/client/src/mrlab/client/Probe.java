package mrlab.client;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Asks whether the cluster is there. Left to itself, Hadoop's client tries for a quarter of an hour. */
final class Probe {
  private static final int PATIENCE_MS = 4000;

  private final Configuration impatient;

  Probe(Configuration site) {
    impatient = new Configuration(site);
    for (String key : List.of("ipc.client.connect.timeout", "ipc.client.rpc-timeout.ms", "ipc.ping.interval"))
      impatient.setInt(key, PATIENCE_MS);
    impatient.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 100);
    for (String key : List.of("ipc.client.connect.max.retries", "ipc.client.connect.max.retries.on.timeouts",
             "dfs.client.retry.max.attempts"))
      impatient.setInt(key, 0);
    impatient.setInt("dfs.client.failover.max.attempts", 2);
    impatient.setInt(YarnConfiguration.CLIENT_FAILOVER_MAX_ATTEMPTS, 2);
    impatient.setInt(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 100);
    impatient.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
  }

  /** The caller closes it. */
  DistributedFileSystem nameNode() throws IOException {
    DistributedFileSystem hdfs = new DistributedFileSystem();
    try {
      hdfs.initialize(FileSystem.getDefaultUri(impatient), impatient);
      hdfs.getFileStatus(new Path("/"));
      return hdfs;
    } catch (IOException | IllegalArgumentException error) {
      throw unreachable("NameNode", FileSystem.getDefaultUri(impatient).toString(), error);
    }
  }

  List<NodeReport> nodes() {
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(impatient);
      yarn.start();
      List<NodeReport> nodes = yarn.getNodeReports(NodeState.RUNNING);
      if (nodes.isEmpty())
        throw new Visit.Refusal("the ResourceManager at " + resourceManagers() + " has no running node");
      return nodes;
    } catch (IOException | YarnException | IllegalArgumentException error) {
      throw unreachable("ResourceManager", resourceManagers(), error);
    }
  }

  private String resourceManagers() {
    if (!HAUtil.isHAEnabled(impatient))
      return impatient.get(YarnConfiguration.RM_ADDRESS);
    List<String> addresses = new ArrayList<>();
    for (String id : HAUtil.getRMHAIds(impatient)) {
      addresses.add(impatient.get(
          YarnConfiguration.RM_ADDRESS + "." + id, impatient.get(YarnConfiguration.RM_HOSTNAME + "." + id)));
    }
    return String.join(" or ", addresses);
  }

  private static Visit.Refusal unreachable(String daemon, String address, Throwable error) {
    while (error.getCause() != null) error = error.getCause();
    String cause = error instanceof java.net.SocketTimeoutException
        ? "no answer within " + PATIENCE_MS / 1000 + " seconds"
        : error.toString();
    return new Visit.Refusal("cannot reach the " + daemon + " at " + address + " (" + cause + ")");
  }
}
