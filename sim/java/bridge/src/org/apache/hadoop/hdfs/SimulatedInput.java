package org.apache.hadoop.hdfs;

import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import mrlab.bridge.Incoming;
import mrlab.bridge.Kind;
import mrlab.bridge.Lane;
import mrlab.bridge.Outgoing;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;

/** Reads ahead, but counts only what is asked for. As in HDFS, a read stops at the end of a block. */
final class SimulatedInput extends FSInputStream {
  static final AtomicLong BYTES_READ = new AtomicLong();

  private static final int FIRST_READ = 16 << 10;
  private static final int LARGEST_READ = 256 << 10;

  private final long handle;
  private final long size;
  private final long blockSize;
  private final FileSystem.Statistics statistics;
  private byte[] buffer = new byte[0];
  private long bufferStart;
  private long position;
  private boolean isClosed;

  SimulatedInput(Incoming opened, FileSystem.Statistics statistics) {
    handle = opened.number();
    size = opened.number();
    blockSize = opened.number();
    this.statistics = statistics;
  }

  /** Returns how many bytes from the position on are at hand, and counts up to `wanted` of them as read. */
  private int take(int wanted) throws IOException {
    if (isClosed)
      throw new IOException("Stream closed");
    if (position == size)
      return -1;
    if (position < bufferStart || position >= bufferStart + buffer.length) {
      int count = position == bufferStart + buffer.length
          ? Math.min(Math.max(2 * buffer.length, FIRST_READ), LARGEST_READ)
          : FIRST_READ;
      buffer = Lane.FILES
                   .ask(new Outgoing(Kind.READ).number(handle).number(position).number(
                       Math.min(count, size - position)))
                   .bytes;
      bufferStart = position;
    }
    int count = (int) Math.min(
        Math.min(wanted, blockSize - position % blockSize), bufferStart + buffer.length - position);
    position += count;
    statistics.incrementBytesRead(count);
    BYTES_READ.addAndGet(count);
    return count;
  }

  @Override
  public synchronized int read() throws IOException {
    return take(1) < 0 ? -1 : buffer[(int) (position - 1 - bufferStart)] & 0xFF;
  }

  @Override
  public synchronized int read(byte[] into, int start, int length) throws IOException {
    int total = 0;
    while (total < length && (total == 0 || position % blockSize != 0)) {
      int count = take(length - total);
      if (count < 0)
        return total == 0 ? -1 : total;
      System.arraycopy(buffer, (int) (position - count - bufferStart), into, start + total, count);
      total += count;
    }
    return total;
  }

  @Override
  public synchronized void seek(long target) throws IOException {
    if (target < 0 || target > size)
      throw new EOFException(target < 0 ? "Cannot seek to negative offset" : "Cannot seek after EOF");
    position = target;
  }

  @Override
  public synchronized long skip(long count) {
    long skipped = Math.max(Math.min(count, size - position), 0);
    position += skipped;
    return skipped;
  }

  @Override
  public synchronized long getPos() {
    return position;
  }
  @Override
  public synchronized int available() {
    return (int) Math.min(size - position, Integer.MAX_VALUE);
  }
  @Override
  public boolean seekToNewSource(long target) {
    return false;
  }

  @Override
  public synchronized void close() {
    if (!isClosed)
      Lane.FILES.send(new Outgoing(Kind.RELEASE).number(handle));
    isClosed = true;
  }
}
