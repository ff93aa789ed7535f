package dev.skipstone.core.runtime;

import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The traffic of one statement. */
public final class IoCounters {
  private final LongAdder requests = new LongAdder();
  private final LongAdder bytesRead = new LongAdder();
  private final LongAdder bytesFromCache = new LongAdder();
  private final @Nullable IoCounters total;

  /** Counters that also add to {@code total}, if there is one. */
  public IoCounters(@Nullable IoCounters total) {
    this.total = total;
  }

  /** Counts one round trip to a remote store. */
  public void countRequest() {
    requests.increment();
    if (total != null) {
      total.countRequest();
    }
  }

  public void countBytesRead(long bytes) {
    bytesRead.add(bytes);
    if (total != null) {
      total.countBytesRead(bytes);
    }
  }

  /** Counts bytes that a cache gave, in memory or on disk, in place of a read. */
  public void countBytesFromCache(long bytes) {
    bytesFromCache.add(bytes);
    if (total != null) {
      total.countBytesFromCache(bytes);
    }
  }

  public long bytesFromCache() {
    return bytesFromCache.sum();
  }

  public long requests() {
    return requests.sum();
  }

  public long bytesRead() {
    return bytesRead.sum();
  }
}
