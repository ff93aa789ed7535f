package dev.skipstone.io.storage;

import java.util.concurrent.atomic.LongAdder;

/** The traffic of one statement. */
public final class IoCounters {
  private final LongAdder requests = new LongAdder();
  private final LongAdder bytesRead = new LongAdder();

  /** Counts one round trip to a remote store. */
  public void countRequest() {
    requests.increment();
  }

  public void countBytesRead(long bytes) {
    bytesRead.add(bytes);
  }

  public long requests() {
    return requests.sum();
  }

  public long bytesRead() {
    return bytesRead.sum();
  }
}
