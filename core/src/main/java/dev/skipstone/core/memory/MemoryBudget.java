package dev.skipstone.core.memory;

import dev.skipstone.io.ErrorCode;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Accounts for what a statement retains, against its own limit and that of its runtime. */
public final class MemoryBudget {
  /** In a runtime's budget, how many statements hold any memory. */
  private final AtomicInteger holders = new AtomicInteger();

  private final @Nullable MemoryBudget parent;
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  /** In a runtime's budget, what uses the memory that no statement holds. */
  private final AtomicReference<@Nullable Reclaimable> cache = new AtomicReference<>();

  private volatile boolean lends = true;

  private MemoryBudget(@Nullable MemoryBudget parent, long limit) {
    this.parent = parent;
    this.limit = limit;
  }

  /** The budget of a runtime. */
  public MemoryBudget(long limit) {
    this(null, limit);
  }

  public MemoryBudget forStatement(long most) {
    return new MemoryBudget(this, Math.min(most, limit));
  }

  private MemoryBudget shared() {
    return parent == null ? this : parent;
  }

  public long limit() {
    return limit;
  }

  /** The limit, or less while other statements hold memory too. Sizes the buffers of operators. */
  public long share() {
    return Math.min(
        limit, shared().limit / Math.max(1, shared().holders.get() + (used() == 0 ? 1 : 0)));
  }

  /** Whether the runtime could spare this much more to a structure that is able to spill. */
  public boolean runtimeCanSpare(long bytes) {
    return shared().used() + bytes <= shared().spillingLimit();
  }

  public long used() {
    return used.get();
  }

  /** The runtime's cache of columns, if it has one yet. */
  public @Nullable Reclaimable cache() {
    return shared().cache.get();
  }

  /** Makes this the runtime's cache unless another came first, and returns the one that it has. */
  public Reclaimable lendTo(Reclaimable borrower) {
    return Objects.requireNonNullElse(shared().cache.compareAndExchange(null, borrower), borrower);
  }

  /** What the cache may hold now. A quarter is left, so that few statements have to reclaim any. */
  public long spareForCache() {
    MemoryBudget all = shared();
    return all.lends ? Math.min(all.spillingLimit(), all.limit - all.used()) : 0;
  }

  /** From now on the cache may hold nothing, whatever the running statements still decode. */
  public void stopLending() {
    shared().lends = false;
  }

  /** Takes the bytes if they are free; otherwise the caller should spill or wait. */
  public boolean tryReserve(long bytes) {
    if (add(bytes) <= limit && (parent == null || parent.tryReserve(bytes))) {
      Reclaimable borrower = cache.get();
      if (borrower != null && borrower.retainedBytes() > limit - used()) {
        borrower.shrinkTo(limit - used());
      }
      return true;
    }
    add(-bytes);
    return false;
  }

  /** As {@link #tryReserve}, but leaves a quarter of each budget to those that cannot spill. */
  boolean tryReserveSparingly(long bytes) {
    return used() + bytes <= spillingLimit() && runtimeCanSpare(bytes) && tryReserve(bytes);
  }

  private long spillingLimit() {
    return limit / 4 * 3;
  }

  private long add(long bytes) {
    long after = used.addAndGet(bytes);
    if (parent != null && (after == 0) != (after == bytes)) {
      parent.holders.addAndGet(after == 0 ? -1 : 1);
    }
    return after;
  }

  /** Takes the bytes or fails, naming the {@code purpose}, such as "a hash join". */
  public void reserve(long bytes, String purpose) {
    if (!tryReserve(bytes)) {
      if (used() + bytes <= limit) {
        throw ErrorCode.OUT_OF_MEMORY.error(
            "Not enough memory for %s: it needs %d MB more, and other statements hold %d of the %d MB that all share. Run fewer at once, close unused results, or raise the JVM's -Xmx.",
            purpose,
            (bytes >> 20) + 1,
            Math.max(0, shared().used() - used()) >> 20,
            shared().limit >> 20);
      }
      throw ErrorCode.OUT_OF_MEMORY.error(
          "Not enough memory for %s: it needs %d MB more, and %d of %d MB are in use. Raise memory_limit (and the JVM's -Xmx), or narrow the query.",
          purpose, (bytes >> 20) + 1, used() >> 20, limit >> 20);
    }
  }

  public void release(long bytes) {
    add(-bytes);
    if (parent != null) {
      parent.release(bytes);
    }
  }
}
