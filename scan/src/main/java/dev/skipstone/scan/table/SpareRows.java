package dev.skipstone.scan.table;

import dev.skipstone.planner.predicate.RowSlices.Run;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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

  /** One for each waiting worker. Whoever removes one from the queue must complete it. */
  private final Queue<CompletableFuture<@Nullable Part>> requests = new ConcurrentLinkedQueue<>();

  private final AtomicInteger donors = new AtomicInteger();

  /** Counts a worker that may have rows to spare, from before it takes them. */
  void addDonor() {
    donors.incrementAndGet();
  }

  void removeDonor() {
    donors.decrementAndGet();
    CompletableFuture<@Nullable Part> request;
    while (donors.get() == 0 && (request = requests.poll()) != null) {
      request.complete(null);
    }
  }

  boolean isWanted() {
    return !requests.isEmpty();
  }

  /** Makes a part and hands it over, unless no worker waits any more. */
  void offer(Supplier<Part> maker) {
    CompletableFuture<@Nullable Part> request = requests.poll();
    if (request != null) {
      Part part = null;
      try {
        part = maker.get();
        addDonor();
      } finally {
        request.complete(part);
      }
    }
  }

  /** Null if no worker has rows to spare. Otherwise the caller has become a donor. */
  @SuppressWarnings("CollectionUndefinedEquality") // A future equals only itself.
  @Nullable Part await() {
    CompletableFuture<@Nullable Part> request = new CompletableFuture<>();
    requests.add(request);
    try {
      return request.get(donors.get() == 0 ? 0 : LONGEST_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException | ExecutionException e) {
      // A donor may have taken the request at the last moment.
    }
    return requests.remove(request) ? null : request.join();
  }
}
