package dev.skipstone.io.memory;

import dev.skipstone.io.ErrorCode;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Accounts for what a statement retains, against its own limit and the whole process's. */
public final class MemoryBudget {
  /** With the cache's quarter, this leaves a quarter of the heap to buffers and the embedder. */
  private static final MemoryBudget PROCESS =
      new MemoryBudget(null, Runtime.getRuntime().maxMemory() / 2);

  private final @Nullable MemoryBudget parent;
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  private MemoryBudget(@Nullable MemoryBudget parent, long limit) {
    this.parent = parent;
    this.limit = limit;
  }

  public static MemoryBudget forStatement(long limit) {
    return new MemoryBudget(PROCESS, Math.min(limit, PROCESS.limit));
  }

  /** The most that all running statements may hold together. */
  public static long processLimit() {
    return PROCESS.limit;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  /** Takes the bytes if they are free; otherwise the caller should spill or wait. */
  public boolean tryReserve(long bytes) {
    if (used.addAndGet(bytes) <= limit && (parent == null || parent.tryReserve(bytes))) {
      return true;
    }
    used.addAndGet(-bytes);
    return false;
  }

  /** Takes the bytes or fails, naming the {@code purpose}, such as "a hash join". */
  public void reserve(long bytes, String purpose) {
    if (!tryReserve(bytes)) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "Not enough memory for %s: it needs %d MB more, and %d of %d MB are in use. Raise memory_limit (and the JVM's -Xmx), or narrow the query.",
          purpose, (bytes >> 20) + 1, used() >> 20, limit >> 20);
    }
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
    if (parent != null) {
      parent.release(bytes);
    }
  }
}
