package dev.skipstone.io.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The count of the bytes in use, locked against all other threads and processes while it is open.
 * Removing a file does not lower it, so it may be too high until the next {@link Sweep}.
 */
final class Ledger implements AutoCloseable {
  /** A process that is suspended with the lock must not hold the others up for good. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** A file lock belongs to the whole process, and closing any channel on the file releases it. */
  private static final Lock THREADS = new ReentrantLock();

  private final Path name;
  private final FileChannel file;

  private Ledger(Path name) throws IOException {
    BasicFileAttributes found = PrivateFiles.attributes(name);
    if (found != null && !found.isRegularFile()) {
      PrivateFiles.remove(name);
    }
    this.name = name;
    this.file = PrivateFiles.open(name, CREATE, READ, WRITE);
  }

  static Ledger lock(Path folder) throws IOException {
    long deadline = System.nanoTime() + PATIENCE_NANOS;
    try {
      if (THREADS.tryLock(PATIENCE_NANOS, TimeUnit.NANOSECONDS)) {
        Ledger ledger = null;
        boolean isLocked = false;
        try {
          ledger = new Ledger(folder.resolve("size"));
          isLocked = ledger.awaitOtherProcesses(deadline);
          if (isLocked) {
            return ledger;
          }
        } finally {
          if (ledger == null) {
            THREADS.unlock();
          } else if (!isLocked) {
            ledger.close();
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the thread was interrupted");
    }
    throw new IOException("another process keeps it locked");
  }

  private boolean awaitOtherProcesses(long deadline) throws IOException, InterruptedException {
    try {
      while (file.tryLock() == null) {
        if (System.nanoTime() - deadline > 0) {
          return false;
        }
        TimeUnit.MILLISECONDS.sleep(1);
      }
      return true;
    } catch (OverlappingFileLockException e) {
      return false; // A copy of this class in another class loader has it.
    }
  }

  /** Negative if the count is missing or damaged. */
  long read() throws IOException {
    byte[] count = Blocks.readSmall(file, name);
    return count == null || count.length != Long.BYTES ? -1 : ByteBuffer.wrap(count).getLong();
  }

  void write(long bytes) throws IOException {
    Blocks.write(file, name, ByteBuffer.allocate(Long.BYTES).putLong(bytes).array());
    file.truncate(Blocks.storedLength(Long.BYTES));
  }

  @Override
  public void close() throws IOException {
    try {
      file.close();
    } finally {
      THREADS.unlock();
    }
  }
}
