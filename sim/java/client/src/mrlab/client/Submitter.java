package mrlab.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.*;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Sends every job to the cluster's YARN, whatever the program asks for, and notes its id. */
public final class Submitter extends ClientProtocolProvider {
  static Configuration site;

  @Override
  public ClientProtocol create(Configuration job) {
    ResourceMgrDelegate yarn = new ResourceMgrDelegate(new YarnConfiguration(site));
    // The history goes to the run's folder, so a history server would not know the job.
    Configuration withoutHistoryServer = new Configuration(job);
    withoutHistoryServer.set("mapreduce.jobhistory.address", "");
    return new YARNRunner(job, yarn, new ClientCache(withoutHistoryServer, yarn)) {
      @Override
      public JobStatus submitJob(JobID id, String folder, Credentials credentials)
          throws IOException, InterruptedException {
        if (Boolean.getBoolean("mrlab.no.combiner"))
          removeCombiner(new Path(folder, "job.xml"));
        Visit.note("jobs", id.toString());
        return super.submitJob(id, folder, credentials);
      }
    };
  }

  @Override
  public ClientProtocol create(InetSocketAddress ignored, Configuration job) {
    return create(job);
  }

  @Override
  public void close(ClientProtocol protocol) throws IOException {
    ((YARNRunner) protocol).close();
  }

  private static void removeCombiner(Path file) throws IOException {
    FileSystem hdfs = file.getFileSystem(site);
    Configuration job = new Configuration(false);
    try (InputStream in = hdfs.open(file)) {
      job.addResource(in);
      job.unset("mapreduce.job.combine.class");
      job.unset("mapred.combiner.class");
    }
    try (OutputStream out = hdfs.create(file)) {
      job.writeXml(out);
    }
  }
}
