package dev.skipstone.io.storage;

import java.io.OutputStream;
import java.nio.ByteBuffer;

/** A file being written. It appears whole on {@link #commit}; closing it before leaves nothing. */
public abstract class OutputFile extends OutputStream {
  /** The bytes written so far. */
  public abstract long position();

  /** Publishes the file atomically; {@code ALREADY_EXISTS} if it may not overwrite and lost. */
  public abstract FileInfo commit();

  @Override
  public abstract void write(byte[] bytes, int offset, int length);

  /** Writes the rest of a heap or direct buffer. */
  public void write(ByteBuffer bytes) {
    byte[] piece = new byte[Math.min(bytes.remaining(), 1 << 16)];
    while (bytes.hasRemaining()) {
      int length = Math.min(piece.length, bytes.remaining());
      bytes.get(piece, 0, length);
      write(piece, 0, length);
    }
  }

  @Override
  public final void write(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  @Override
  public final void write(int value) {
    write(new byte[] {(byte) value});
  }

  @Override
  public abstract void close();
}
