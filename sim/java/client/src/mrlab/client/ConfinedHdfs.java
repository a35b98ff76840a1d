package mrlab.client;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * The real HDFS as a program's main() sees it: the run's folder and no other. A program that was written for
 * a fresh HDFS may well begin by deleting /output. This guards against accidents, and is no sandbox.
 */
public final class ConfinedHdfs extends DistributedFileSystem {
  private static URI cluster;
  private static String folder;

  /** Submitting a job looks at the folders above its files, and at the cluster's MapReduce archive. */
  private final ThreadLocal<Boolean> isOnlyLooking = ThreadLocal.withInitial(() -> false);

  static void confine(URI nameNode, String runFolder) {
    cluster = nameNode;
    folder = runFolder;
  }

  @Override
  public void initialize(URI uri, Configuration configuration) throws IOException {
    if (!cluster.getAuthority().equalsIgnoreCase(uri.getAuthority()))
      throw new IOException("the program names " + uri + ", but HADOOP_CONF_DIR's HDFS is " + cluster);
    super.initialize(uri, configuration);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    String name = super.fixRelativePart(path).toUri().getPath();
    String archive = getConf().getTrimmed("mapreduce.application.framework.path", "");
    isOnlyLooking.set(isWithin(folder, name) || isWithin(URI.create(archive).getPath(), name));
    try {
      return super.getFileStatus(path);
    } finally {
      isOnlyLooking.set(false);
    }
  }

  @Override
  protected Path fixRelativePart(Path path) {
    Path absolute = super.fixRelativePart(path);
    if (!isOnlyLooking.get() && !isWithin(absolute.toUri().getPath(), folder)) {
      throw new IllegalArgumentException("mrlab keeps a run within its own folder on the cluster, and " + path
          + " is outside it; use a relative path");
    }
    return absolute;
  }

  private static boolean isWithin(String path, String ancestor) {
    return (path + "/").startsWith(ancestor.endsWith("/") ? ancestor : ancestor + "/");
  }
}
