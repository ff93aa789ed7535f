package dev.skipstone.scan.table;

import dev.skipstone.planner.predicate.RowSlices.Run;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Splits large row groups on demand. A worker with nothing left to take waits here, and one that is
 * reading a large row group gives it the later half of what remains.
 */
final class SpareRows {
  /** A donor may be parked, or waiting for this very thread. */
  private static final long LONGEST_WAIT_MILLIS = 50;

  /** Some rows of a row group that has been planned. */
  record Part(RowGroupWork group, List<Run> runs) {}

  private final Deque<Part> offered = new ArrayDeque<>();
  private final AtomicInteger donors = new AtomicInteger();
  private final AtomicInteger waiting = new AtomicInteger();

  /** Counts a worker that may have rows to spare, from before it takes them. */
  void addDonor() {
    donors.incrementAndGet();
  }

  void removeDonor() {
    if (donors.decrementAndGet() == 0 && waiting.get() > 0) {
      synchronized (this) {
        notifyAll();
      }
    }
  }

  boolean isWanted() {
    return waiting.get() > 0;
  }

  /** Makes a part and hands it over, unless no worker waits any more. */
  synchronized void offer(Supplier<Part> part) {
    if (waiting.get() > offered.size()) {
      offered.add(part.get());
      addDonor();
      notifyAll();
    }
  }

  /** Null if no worker has rows to spare. Otherwise the caller has become a donor. */
  synchronized @Nullable Part await() throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LONGEST_WAIT_MILLIS);
    waiting.incrementAndGet();
    try {
      for (long left;
          offered.isEmpty() && donors.get() > 0 && (left = deadline - System.nanoTime()) > 0; ) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      return offered.poll();
    } finally {
      waiting.decrementAndGet();
    }
  }
}
