package dev.skipstone.core.runtime;

import dev.skipstone.core.memory.MemoryBudget;
import dev.skipstone.core.memory.MetadataCache;
import dev.skipstone.core.memory.Reclaimable;
import dev.skipstone.io.ErrorCode;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What connections share: the caches of metadata and of columns, the memory for running statements,
 * and the threads. Those that are not given a runtime use the {@link #shared} one.
 *
 * <pre>{@code
 * try (SkipstoneRuntime runtime = SkipstoneRuntime.builder().workerThreads(4).build();
 *     Skipstone db = Skipstone.open(Map.of(), runtime)) { ... }
 * }</pre>
 */
public final class SkipstoneRuntime implements AutoCloseable {
  private static final SkipstoneRuntime SHARED = builder().build();

  final MetadataCache cache;
  final MemoryBudget memory;
  final Threads threads;
  final AtomicLong statements = new AtomicLong();
  final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
  private volatile boolean closed;

  /** The sizes of a runtime. The defaults leave a quarter of the heap to buffers and to you. */
  public static final class Builder {
    private long cacheBytes = Runtime.getRuntime().maxMemory() / 4;
    private long memoryBytes = Runtime.getRuntime().maxMemory() / 2;
    private int workerThreads = Runtime.getRuntime().availableProcessors();
    private int remoteRequests = Threads.MOST_REQUESTS;

    private Builder() {}

    /** The heap for logs, footers and index pages; by default a quarter. */
    public Builder cacheBytes(long bytes) {
      cacheBytes = atLeast(0, bytes, "cacheBytes");
      return this;
    }

    /** The heap for all running statements and the cache of columns together; by default half. */
    public Builder memoryBytes(long bytes) {
      memoryBytes = atLeast(1 << 20, bytes, "memoryBytes");
      return this;
    }

    /** The threads that compute, beside those that call; by default one per core. */
    public Builder workerThreads(int threads) {
      workerThreads = (int) atLeast(1, threads, "workerThreads");
      return this;
    }

    /** The most downloads and uploads under way in the background; by default 96. */
    public Builder remoteRequests(int requests) {
      remoteRequests = (int) atLeast(1, requests, "remoteRequests");
      return this;
    }

    public SkipstoneRuntime build() {
      return new SkipstoneRuntime(this);
    }

    private static long atLeast(long least, long value, String name) {
      if (value < least) {
        throw ErrorCode.INVALID_ARGUMENT.error("%s is %d. Give %d or more.", name, value, least);
      }
      return value;
    }
  }

  private SkipstoneRuntime(Builder sizes) {
    cache = new MetadataCache(sizes.cacheBytes);
    memory = new MemoryBudget(sizes.memoryBytes);
    threads = new Threads(sizes.workerThreads, sizes.remoteRequests);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The runtime with the default sizes, which lives as long as the JVM. */
  public static SkipstoneRuntime shared() {
    return SHARED;
  }

  /** Roughly the heap that the caches keep alive. */
  public long cachedBytes() {
    Reclaimable columns = memory.cache();
    return cache.retainedBytes() + (columns == null ? 0 : columns.retainedBytes());
  }

  /** What all running statements hold together. */
  public long reservedBytes() {
    return memory.used();
  }

  /** Frees the caches. No answer depends on them. */
  public void clearCache() {
    cache.clear();
    Reclaimable columns = memory.cache();
    if (columns != null) {
      columns.shrinkTo(0);
    }
  }

  public boolean isClosed() {
    return closed;
  }

  /**
   * Cancels the running statements, refuses new ones, frees the caches and ends the threads. The
   * shared runtime is not one caller's to end, and stays as it is.
   */
  @Override
  public void close() {
    if (this != SHARED) {
      closed = true;
      cache.close();
      memory.stopLending();
      threads.close();
      clearCache();
    }
  }
}
