package dev.skipstone.io.storage;

import java.nio.ByteBuffer;
import java.util.List;

/** An open file that is read by ranges. Thread-safe. */
public interface InputFile extends AutoCloseable {
  FileInfo info();

  /**
   * Fills the rest of {@code into}, a heap or direct buffer. A file that ends early is an error.
   */
  void read(long offset, ByteBuffer into);

  default byte[] read(long offset, int length) {
    byte[] bytes = new byte[length];
    read(offset, ByteBuffer.wrap(bytes));
    return bytes;
  }

  /**
   * Announces ranges that will be read soon, so that a remote store can merge them and fetch them
   * side by side. Returns at once.
   */
  default Prefetch prefetch(List<ByteRange> ranges) {
    return new Prefetch() {};
  }

  /** Ranges on their way in. They stay until dropped, or until the file's last handle is closed. */
  interface Prefetch {
    /** Waits for those that memory had room for. */
    default void await() {}

    default void drop() {}
  }

  @Override
  void close();
}
