package org.apache.hadoop.fs;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Hides Hadoop's class of this name, so that FileContext too finds the simulated HDFS. */
public final class Hdfs extends DelegateToFileSystem {
  Hdfs(URI uri, Configuration conf) throws IOException, URISyntaxException {
    super(uri, new DistributedFileSystem(), conf, "hdfs", true);
  }
}
