package dev.skipstone.io.compress;

import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a native codec on copies outside the heap. Given arrays, it would hold off the garbage
 * collector, and before Java 22 any thread that allocates meanwhile, an embedder's too, may then
 * get an OutOfMemoryError from a heap that is full only of garbage. The buffers are few and shared.
 */
public final class OffHeap {
  /** A larger buffer lasts only until the next garbage collection. */
  private static final int KEPT_BYTES = 8 << 20;

  /** The most that one step of a stream is given, and gives. */
  static final int STEP_BYTES = 128 << 10;

  /** All buffers together stay within a quarter of the JVM's default allowance. */
  private static final long ALLOWANCE = Runtime.getRuntime().maxMemory() / 4;

  private static final int BUFFERS =
      (int)
          Math.max(
              2, Math.min(2L * Runtime.getRuntime().availableProcessors(), ALLOWANCE / KEPT_BYTES));

  private static final Semaphore TURNS = new Semaphore(BUFFERS);
  private static final Loan[] LOANS =
      Stream.generate(Loan::new).limit(BUFFERS).toArray(Loan[]::new);

  /** Lowered if the JVM turns out to allow less. */
  private static volatile long mostBytes =
      Math.max(KEPT_BYTES, Math.min(256 << 20, ALLOWANCE / BUFFERS));

  /** Turns input into output, and gives the length of that. */
  public interface Call<E extends Exception> {
    int run(ByteBuffer input, ByteBuffer output) throws E;
  }

  /** A buffer that one thread has until it closes it. */
  public static final class Loan implements AutoCloseable {
    private static final ByteBuffer NONE = ByteBuffer.allocate(0);

    private final AtomicBoolean isOut = new AtomicBoolean();
    private ByteBuffer kept = NONE;
    private Reference<ByteBuffer> large = new WeakReference<>(NONE);
    private ByteBuffer buffer = NONE;

    private Loan() {}

    public ByteBuffer slice(int offset, int length) {
      return buffer.slice(offset, length);
    }

    private void makeRoom(int bytes) {
      if (bytes <= KEPT_BYTES) {
        buffer = kept = atLeast(kept, bytes, Math.min(KEPT_BYTES, Math.max(1 << 16, 2 * bytes)));
      } else {
        buffer = atLeast(large.get(), bytes, (int) Math.min(mostBytes, bytes + bytes / 4L));
        large = new WeakReference<>(buffer);
      }
    }

    private static ByteBuffer atLeast(@Nullable ByteBuffer known, int bytes, int ample) {
      return known != null && known.capacity() >= bytes
          ? known
          : ByteBuffer.allocateDirect(Math.max(bytes, ample));
    }

    @Override
    public void close() {
      buffer = NONE;
      isOut.set(false);
      TURNS.release();
    }
  }

  private OffHeap() {}

  /** A buffer to read a file into, which saves two copies; or null if none is free or so large. */
  public static @Nullable Loan tryBorrow(long bytes) {
    return bytes <= mostBytes && TURNS.tryAcquire() ? lend((int) bytes) : null;
  }

  /**
   * Converts a whole block between heap buffers, and gives the length of the output.
   *
   * @param direct is given copies outside the heap
   * @param large is given the buffers themselves if they are too large to copy, and must not pass
   *     them to native code
   */
  public static int convert(
      ByteBuffer input, ByteBuffer output, Call<IOException> direct, Call<IOException> large)
      throws IOException {
    try (Loan loan = borrow((long) input.remaining() + output.remaining())) {
      if (loan != null) {
        return run(loan, input, input.remaining(), output, output.remaining(), direct);
      }
    }
    return large.run(input, output);
  }

  /** Gives a streaming codec the next part of each buffer, and advances both as far as it got. */
  static <E extends Exception> int step(ByteBuffer input, ByteBuffer output, Call<E> call)
      throws E {
    int length = Math.min(STEP_BYTES, input.remaining());
    int room = Math.min(STEP_BYTES, output.remaining());
    try (Loan loan = Objects.requireNonNull(borrow((long) length + room))) {
      return run(loan, input, length, output, room, call);
    }
  }

  private static <E extends Exception> int run(
      Loan loan, ByteBuffer input, int length, ByteBuffer output, int room, Call<E> call) throws E {
    ByteBuffer from = loan.slice(0, length).put(0, input, input.position(), length);
    int size = call.run(from, loan.slice(length, room));
    input.position(input.position() + from.position());
    output.put(loan.slice(length, size));
    return size;
  }

  private static @Nullable Loan borrow(long bytes) {
    if (bytes > mostBytes) {
      return null;
    }
    TURNS.acquireUninterruptibly();
    return lend((int) bytes);
  }

  /** A thread starts at the buffer that it had before, which may still be in its cache. */
  private static @Nullable Loan lend(int bytes) {
    int next = (int) (Thread.currentThread().getId() % BUFFERS);
    while (!LOANS[next].isOut.compareAndSet(false, true)) {
      next = (next + 1) % BUFFERS;
    }
    Loan loan = LOANS[next];
    try {
      loan.makeRoom(bytes);
      return loan;
    } catch (OutOfMemoryError e) {
      loan.close();
      if (bytes <= KEPT_BYTES) {
        throw e;
      }
      mostBytes = KEPT_BYTES;
      return null;
    }
  }
}
