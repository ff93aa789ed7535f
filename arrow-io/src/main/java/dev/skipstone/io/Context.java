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
  private final IoCounters io;
  private final Storage storage;
  private final Run run;

  /** The state that all parts of a statement have in common. */
  private static final class Run {
    final Instant started = Instant.now();
    final AtomicLong workPlanned = new AtomicLong();
    final AtomicLong workDone = new AtomicLong();
    volatile @Nullable String cancelReason;
  }

  public Context(Settings settings) {
    this(
        settings,
        MemoryBudget.forStatement(settings.get(Settings.MEMORY_LIMIT)),
        new IoCounters(null),
        new Run());
  }

  private Context(Settings settings, MemoryBudget memory, IoCounters io, Run run) {
    this.settings = settings;
    this.memory = memory;
    this.io = io;
    this.run = run;
    this.storage = Storage.open(this);
  }

  /** For one part of the statement: its traffic is counted apart, as well as in the total. */
  public Context forPart() {
    return new Context(settings, memory, new IoCounters(io), run);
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
    return run.started;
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
    run.cancelReason = reason;
  }

  public void checkCancelled() {
    String reason = run.cancelReason;
    if (reason != null) {
      throw ErrorCode.CANCELLED.error("%s", reason);
    }
  }

  /** Announces work for the progress bar, in bytes of input. */
  public void planWork(long bytes) {
    run.workPlanned.addAndGet(bytes);
  }

  public void finishWork(long bytes) {
    run.workDone.addAndGet(bytes);
  }

  /** The share of the announced work that is done, from 0 to 1. */
  public double progress() {
    return Math.min(1, run.workDone.get() / (double) Math.max(1, run.workPlanned.get()));
  }
}
