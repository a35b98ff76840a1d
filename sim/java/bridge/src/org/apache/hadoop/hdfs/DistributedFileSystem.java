package org.apache.hadoop.hdfs;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import mrlab.bridge.Incoming;
import mrlab.bridge.Kind;
import mrlab.bridge.Lane;
import mrlab.bridge.Outgoing;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * The simulated HDFS. It hides Hadoop's class of this name, which programs name in settings and in casts, so
 * that no address leads to the network.
 */
public class DistributedFileSystem extends FileSystem {
  public static final String DEFAULT_URI = "hdfs://localhost:9000";

  private static volatile String lastOpened = "";
  /** All instances share one. */
  private static Statistics ownStatistics;

  private URI uri;
  private Path workingFolder;

  /** By this whole JVM. */
  public static long bytesRead() {
    return SimulatedInput.BYTES_READ.get();
  }

  /**
   * Stands in for Statistics.getBytesRead(), which takes a lock and visits every thread. A map asks before
   * and after each record, and uses only the difference.
   */
  public static long bytesRead(Statistics statistics) {
    return statistics == ownStatistics ? bytesRead() : statistics.getBytesRead();
  }

  public static String lastOpened() {
    return lastOpened;
  }

  /** Hadoop closes the files that a program leaves open, when it ends. */
  public static void closeStreams() throws IOException {
    SimulatedOutput.closeAll();
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    ownStatistics = statistics;
    setConf(conf);
    uri = URI.create(name.getAuthority() == null ? DEFAULT_URI : "hdfs://" + name.getRawAuthority());
    workingFolder = getHomeDirectory();
  }

  @Override
  public String getScheme() {
    return "hdfs";
  }
  @Override
  protected int getDefaultPort() {
    return 8020;
  }
  @Override
  public URI getUri() {
    return uri;
  }
  @Override
  public String getCanonicalServiceName() {
    return null;
  }
  @Override
  public Path getHomeDirectory() {
    return new Path(uri.getScheme(), uri.getAuthority(), "/user/" + System.getenv("HADOOP_USER_NAME"));
  }
  @Override
  public Path getWorkingDirectory() {
    return workingFolder;
  }
  @Override
  public void setWorkingDirectory(Path folder) {
    workingFolder = makeQualified(folder);
  }
  @Override
  public long getDefaultBlockSize(Path path) {
    return getConf().getLongBytes("dfs.blocksize", 128L << 20);
  }
  @Override
  public short getDefaultReplication(Path path) {
    return (short) getConf().getInt("dfs.replication", 3);
  }
  @Override
  @Deprecated
  public long getDefaultBlockSize() {
    return getDefaultBlockSize(null);
  }
  @Override
  @Deprecated
  public short getDefaultReplication() {
    return getDefaultReplication(null);
  }

  /** Hadoop's client calls this for its staging folder. */
  public void setErasureCodingPolicy(Path path, String policy) {}

  @Override
  protected void checkPath(Path path) {
    if (!"hdfs".equalsIgnoreCase(path.toUri().getScheme()))
      super.checkPath(path);
  }

  private String nameOf(Path path) {
    String name = makeQualified(path).toUri().getPath();
    if (name.contains(":") || (name + "/").contains("/../")) {
      throw new IllegalArgumentException(
          "Pathname " + name + " from " + path + " is not a valid DFS filename.");
    }
    return name.isEmpty() ? "/" : name;
  }

  private Outgoing call(Kind kind, Path path) {
    return new Outgoing(kind).text(nameOf(path));
  }

  private FileStatus readStatus(Incoming answer, Path asked) {
    URI place = makeQualified(asked).toUri();
    Path path = new Path(place.getScheme(), place.getAuthority(), answer.text());
    return new FileStatus(answer.number(), answer.flag(), answer.count(), answer.number(), answer.number(),
        answer.number(), new FsPermission((short) answer.count()), answer.text(), answer.text(), path);
  }

  private FileStatus statusOrNull(Path path) throws IOException {
    Incoming answer = Lane.FILES.ask(call(Kind.STATUS, path));
    return answer.isAtEnd() ? null : readStatus(answer, path);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus status = statusOrNull(path);
    if (status == null)
      throw new FileNotFoundException("File does not exist: " + path);
    return status;
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    if (statusOrNull(path) == null)
      throw new FileNotFoundException("File " + path + " does not exist.");
    List<FileStatus> children = new ArrayList<>();
    for (Incoming answer = Lane.FILES.ask(call(Kind.LIST, path)); !answer.isAtEnd();)
      children.add(readStatus(answer, path));
    return children.toArray(new FileStatus[0]);
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) throws IOException {
    if (file == null)
      return null;
    List<BlockLocation> blocks = new ArrayList<>();
    if (file.isDirectory())
      return new BlockLocation[0];
    for (Incoming answer = Lane.FILES.ask(call(Kind.LOCATE, file.getPath()).number(start).number(length));
        !answer.isAtEnd();) {
      String[] hosts = answer.texts().toArray(new String[0]);
      blocks.add(new BlockLocation(
          hosts, hosts, answer.texts().toArray(new String[0]), answer.number(), answer.number()));
    }
    return blocks.toArray(new BlockLocation[0]);
  }

  private void requireFile(Path path) throws IOException {
    FileStatus status = statusOrNull(path);
    if (status == null || status.isDirectory()) {
      throw new FileNotFoundException(
          (status == null ? "File does not exist: " : "Path is not a file: ") + nameOf(path));
    }
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    requireFile(path);
    lastOpened = nameOf(path);
    return new FSDataInputStream(new SimulatedInput(Lane.FILES.ask(call(Kind.OPEN, path)), statistics));
  }

  private int masked(FsPermission permission, FsPermission otherwise) {
    return (permission != null ? permission : otherwise)
        .applyUMask(FsPermission.getUMask(getConf()))
        .toShort();
  }

  @Override
  public FSDataOutputStream create(Path path, FsPermission permission, boolean overwrite, int bufferSize,
      short replication, long blockSize, Progressable progress) throws IOException {
    FileStatus old = statusOrNull(path);
    if (old != null && old.isDirectory())
      throw new FileAlreadyExistsException(nameOf(path) + " already exists as a directory");
    if (old != null && !overwrite)
      throw new FileAlreadyExistsException(nameOf(path) + " for client 127.0.0.1 already exists");
    Outgoing request = call(Kind.CREATE, path)
                           .flag(false)
                           .number(masked(permission, FsPermission.getFileDefault()))
                           .number(replication)
                           .number(blockSize);
    return new FSDataOutputStream(new SimulatedOutput(Lane.FILES.ask(request).number()), statistics);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) throws IOException {
    requireFile(path);
    long handle = Lane.FILES.ask(call(Kind.CREATE, path).flag(true)).number();
    return new FSDataOutputStream(new SimulatedOutput(handle), statistics, getFileStatus(path).getLen());
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    FileStatus old = statusOrNull(path);
    if (old != null && old.isFile())
      throw new FileAlreadyExistsException("Path is not a directory: " + nameOf(path));
    if (old == null)
      Lane.FILES.ask(call(Kind.MAKE_FOLDER, path).number(masked(permission, FsPermission.getDirDefault())));
    return true;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    FileStatus target = statusOrNull(to);
    if (target != null && target.isDirectory())
      to = new Path(to, from.getName());
    if (nameOf(from).equals(nameOf(to)))
      return statusOrNull(from) != null;
    return Lane.FILES.ask(call(Kind.RENAME, from).text(nameOf(to))).flag();
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return Lane.FILES.ask(call(Kind.REMOVE, path).flag(recursive)).flag();
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    Lane.FILES.ask(call(Kind.SET_PERMISSIONS, path).number(permission.toShort()));
  }

  @Override
  public void setOwner(Path path, String owner, String group) throws IOException {
    Lane.FILES.ask(
        call(Kind.SET_OWNER, path).text(owner == null ? "" : owner).text(group == null ? "" : group));
  }

  @Override
  public void setTimes(Path path, long modified, long accessed) throws IOException {
    FileStatus old = getFileStatus(path);
    Lane.FILES.ask(call(Kind.SET_TIMES, path)
            .number(modified < 0 ? old.getModificationTime() : modified)
            .number(accessed < 0 ? old.getAccessTime() : accessed));
  }

  @Override
  public boolean setReplication(Path path, short replication) throws IOException {
    FileStatus old = statusOrNull(path);
    if (old == null || old.isDirectory())
      return false;
    Lane.FILES.ask(call(Kind.SET_REPLICATION, path).number(replication));
    return true;
  }
}
