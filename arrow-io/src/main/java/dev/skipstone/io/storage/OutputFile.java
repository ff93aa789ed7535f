package dev.skipstone.io.storage;

import java.io.OutputStream;

/** A file being written. It appears whole on {@link #commit}; closing it before leaves nothing. */
public abstract class OutputFile extends OutputStream {
  /** The bytes written so far. */
  public abstract long position();

  /** Publishes the file atomically; {@code ALREADY_EXISTS} if it may not overwrite and lost. */
  public abstract FileInfo commit();

  @Override
  public abstract void write(byte[] bytes, int offset, int length);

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
