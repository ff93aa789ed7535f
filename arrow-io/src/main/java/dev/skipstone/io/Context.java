package dev.skipstone.io;

import dev.skipstone.io.memory.Cacheable;
import dev.skipstone.io.memory.MemoryBudget;
import dev.skipstone.io.memory.MetadataCache;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.IoCounters;
import dev.skipstone.io.storage.Storage;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one statement runs with. Thread-safe: all of its workers share it. */
public final class Context {
  private final Settings settings;
  private final MemoryBudget memory;
  private final IoCounters io = new IoCounters();
  private final Storage storage;
  private final Instant started = Instant.now();
  private final AtomicLong workPlanned = new AtomicLong();
  private final AtomicLong workDone = new AtomicLong();
  private volatile @Nullable String cancelReason;

  public Context(Settings settings) {
    this.settings = settings;
    this.memory = MemoryBudget.forStatement(settings.get(Settings.MEMORY_LIMIT));
    this.storage = Storage.open(settings, io);
  }

  public static Context withDefaults() {
    return new Context(Settings.defaults());
  }

  public Settings settings() {
    return settings;
  }

  public Storage storage() {
    return storage;
  }

  public MemoryBudget memory() {
    return memory;
  }

  public IoCounters io() {
    return io;
  }

  /** The value of {@code now()}. */
  public Instant started() {
    return started;
  }

  /**
   * Metadata derived from the file or table at {@code path}, from the process-wide cache.
   *
   * @param key must change whenever the value would
   */
  public <T extends Cacheable> T cached(String path, Object key, Class<T> type, Supplier<T> load) {
    return MetadataCache.get(storage.cacheScope(path), key, type, load);
  }

  /** Stops the statement; its workers throw with this message at their next check. */
  public void cancel(String reason) {
    cancelReason = reason;
  }

  public void checkCancelled() {
    String reason = cancelReason;
    if (reason != null) {
      throw ErrorCode.CANCELLED.error("%s", reason);
    }
  }

  /** Announces work for the progress bar, in bytes of input. */
  public void planWork(long bytes) {
    workPlanned.addAndGet(bytes);
  }

  public void finishWork(long bytes) {
    workDone.addAndGet(bytes);
  }

  /** The share of the announced work that is done, from 0 to 1. */
  public double progress() {
    return Math.min(1, workDone.get() / (double) Math.max(1, workPlanned.get()));
  }
}
