package org.apache.hadoop.hdfs;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mrlab.bridge.Kind;
import mrlab.bridge.Lane;
import mrlab.bridge.Outgoing;
import org.apache.hadoop.fs.Syncable;

/** Readers see what is written after hflush() or close(). */
final class SimulatedOutput extends OutputStream implements Syncable {
  private static final int PIECE_SIZE = 64 << 10;
  private static final Set<SimulatedOutput> OPEN = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      try {
        closeAll();
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }));
  }

  private final long handle;
  private final byte[] piece = new byte[PIECE_SIZE];
  private int size;
  private boolean isClosed;

  SimulatedOutput(long handle) {
    this.handle = handle;
    OPEN.add(this);
  }

  static void closeAll() throws IOException {
    for (SimulatedOutput stream : List.copyOf(OPEN)) stream.close();
  }

  private void makeRoom() throws IOException {
    if (isClosed)
      throw new ClosedChannelException();
    if (size == PIECE_SIZE)
      send(Kind.WRITE, false);
  }

  private void send(Kind kind, boolean isLast) throws IOException {
    int count = size;
    size = 0;
    Lane.FILES.ask(new Outgoing(kind).number(handle).text(piece, 0, count).flag(isLast));
  }

  @Override
  public synchronized void write(int value) throws IOException {
    makeRoom();
    piece[size++] = (byte) value;
  }

  @Override
  public synchronized void write(byte[] bytes, int start, int length) throws IOException {
    while (length > 0) {
      makeRoom();
      int count = Math.min(length, PIECE_SIZE - size);
      System.arraycopy(bytes, start, piece, size, count);
      size += count;
      start += count;
      length -= count;
    }
  }

  @Override
  public synchronized void hflush() throws IOException {
    if (isClosed)
      throw new ClosedChannelException();
    send(Kind.FLUSH, false);
  }

  @Override
  public void hsync() throws IOException {
    hflush();
  }

  @Override
  public synchronized void close() throws IOException {
    if (isClosed)
      return;
    isClosed = true;
    OPEN.remove(this);
    send(Kind.FLUSH, true);
  }
}
