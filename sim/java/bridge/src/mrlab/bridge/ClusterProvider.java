package mrlab.bridge;

import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;

/** Comes before Hadoop's own providers, and takes every job, whatever framework it names. */
public final class ClusterProvider extends ClientProtocolProvider {
  @Override
  public ClientProtocol create(Configuration conf) {
    return new SimulatedCluster(conf);
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) {
    return create(conf);
  }

  @Override
  public void close(ClientProtocol cluster) {}
}
