import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * A local folder with the traits of HDFS that show in a job's results: its URIs, listings in name order,
 * blocks of any size, reads that stop at a block's end, skips that read nothing, streams that know
 * what is left of the file, and no checksum files.
 */
public final class BlockFileSystem extends RawLocalFileSystem {
  static final String ROOT = "oracle.root";
  static final String HOME = "hdfs://localhost:9000/user/student";

  /** The local file system without its forks of chmod, which take most of a small job's time. */
  public static final class Local extends LocalFileSystem {
    public Local() {
      super(new RawLocalFileSystem() {
        @Override
        public void setPermission(Path path, FsPermission permission) {}
      });
    }
  }

  @Override
  public URI getUri() {
    return URI.create("hdfs://localhost:9000");
  }

  @Override
  public String getScheme() {
    return "hdfs";
  }

  @Override
  protected Path getInitialWorkingDirectory() {
    return new Path(HOME);
  }

  @Override
  public File pathToFile(Path path) {
    return new File(
        makeQualified(path).toUri().getPath().replaceFirst("^/user(/student)?", getConf().get(ROOT)));
  }

  @Override
  public void setPermission(Path path, FsPermission permission) {}

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus local = super.getFileStatus(path);
    return new FileStatus(local.getLen(), local.isDirectory(), 1, blockSize(), 0, makeQualified(path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    FileStatus[] children = super.listStatus(path);
    Arrays.sort(children);
    return children;
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return new FSDataInputStream(new BlockStream(new RandomAccessFile(pathToFile(path), "r")));
  }

  private long blockSize() {
    return getConf().getLongBytes("dfs.blocksize", 128L << 20);
  }

  private final class BlockStream extends FSInputStream {
    private final RandomAccessFile file;

    BlockStream(RandomAccessFile file) {
      this.file = file;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = file.read(buffer, offset, (int) Math.min(length, blockSize() - getPos() % blockSize()));
      statistics.incrementBytesRead(Math.max(count, 0));
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int available() throws IOException {
      return (int) Math.min(file.length() - getPos(), Integer.MAX_VALUE);
    }

    @Override
    public long skip(long count) throws IOException {
      long skipped = Math.max(Math.min(count, available()), 0);
      seek(getPos() + skipped);
      return skipped;
    }

    @Override
    public void seek(long position) throws IOException {
      file.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return file.getFilePointer();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
