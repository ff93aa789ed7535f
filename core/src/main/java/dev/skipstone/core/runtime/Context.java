package dev.skipstone.core.runtime;

import dev.skipstone.core.memory.MemoryBudget;
import dev.skipstone.core.memory.MetadataCache;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.settings.Settings;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one statement runs with. Thread-safe: all of its workers share it. */
public final class Context {
  private final Settings settings;
  private final MemoryBudget memory;
  private final IoCounters io;
  private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>(2);
  private final Run run;
  private final @Nullable Trial trial;

  /** One try at a statement, which can be given up without cancelling the statement. */
  private static final class Trial {
    final Expectations expectations;
    volatile boolean isCancelled;

    Trial(Expectations expectations) {
      this.expectations = expectations;
    }
  }

  /** The state that all parts of a statement have in common. */
  private static final class Run {
    final SkipstoneRuntime runtime;
    final long number;
    final Instant started = Instant.now();
    final Map<String, Grant> grants = new ConcurrentHashMap<>();
    final AtomicLong workPlanned = new AtomicLong();
    final AtomicLong workDone = new AtomicLong();
    final Map<Object, Supplier<String>> warnings = new LinkedHashMap<>();
    volatile @Nullable String cancelReason;
    volatile boolean warmsCache;

    Run(SkipstoneRuntime runtime) {
      this.runtime = runtime;
      this.number = runtime.statements.incrementAndGet();
    }
  }

  /** For a statement in the shared runtime. */
  public Context(Settings settings) {
    this(settings, SkipstoneRuntime.shared());
  }

  public Context(Settings settings, SkipstoneRuntime runtime) {
    this(
        settings,
        runtime.memory.forStatement(settings.get(Settings.MEMORY_LIMIT)),
        new IoCounters(null),
        new Run(runtime),
        null);
    IdleWork.noteStart(this);
    checkCancelled();
  }

  private Context(
      Settings settings, MemoryBudget memory, IoCounters io, Run run, @Nullable Trial trial) {
    this.trial = trial;
    this.settings = settings;
    this.memory = memory;
    this.io = io;
    this.run = run;
  }

  /** For one part of the statement: its traffic is counted apart, as well as in the total. */
  public Context forPart() {
    return new Context(settings, memory, new IoCounters(io), run, trial);
  }

  Context forTrial(Expectations expectations) {
    return new Context(settings, memory, io, run, new Trial(expectations));
  }

  void cancelTrial() {
    Objects.requireNonNull(trial).isCancelled = true;
  }

  /** Whether {@link #expect} would return at once. */
  public boolean mayExpect() {
    return trial != null && trial.expectations.isOpen();
  }

  /**
   * The answer to a question that takes a round trip. A statement that can be run again gets the
   * {@code expected} answer at once, and is run again if that proves wrong.
   *
   * @param key equal only for the same question
   */
  public <T> T expect(Object key, T expected, Function<Context, T> question) {
    return trial == null
        ? question.apply(this)
        : trial.expectations.expect(key, expected, question);
  }

  /** Has all parts of the statement use a catalog's credentials for the files below a location. */
  public void grant(String location, Grant grant) {
    run.grants.put(location.endsWith("/") ? location : location + "/", grant);
  }

  /** By location. */
  public Map<String, Grant> grants() {
    return Map.copyOf(run.grants);
  }

  /** The grant for the nearest location around a path, or null if there is none. */
  public @Nullable Grant grantFor(String path) {
    String nearest = "";
    for (String location : run.grants.keySet()) {
      if (location.length() > nearest.length() && (path + "/").startsWith(location)) {
        nearest = location;
      }
    }
    return run.grants.get(nearest);
  }

  /** The same statement, with some settings replaced. */
  public Context with(Map<String, String> changes) {
    return new Context(settings.with(changes), memory, io, run, trial);
  }

  /** The same statement, for reads that are not worth keeping. */
  public Context withoutCache() {
    return with(Map.of(Settings.CACHE_SIZE.name(), "0"));
  }

  public static Context withDefaults() {
    return new Context(Settings.defaults());
  }

  public Settings settings() {
    return settings;
  }

  /** This context's one object of a type from a higher module, such as its storage. */
  public <T> T attachment(Class<T> type, Function<Context, T> create) {
    Object known = attachments.get(type);
    known = known != null ? known : run.runtime.attachments.get(type);
    return type.cast(
        known != null ? known : attachments.computeIfAbsent(type, unused -> create.apply(this)));
  }

  /** Makes this the {@link #attachment} of its type for all statements of the runtime. */
  public <T> void attachToRuntime(Class<T> type, T attachment) {
    run.runtime.attachments.put(type, attachment);
  }

  public MemoryBudget memory() {
    return memory;
  }

  public MetadataCache cache() {
    return run.runtime.cache;
  }

  public Threads threads() {
    return run.runtime.threads;
  }

  public IoCounters io() {
    return io;
  }

  /** Counts the runtime's statements from 1, in the order of their starts. */
  public long number() {
    return run.number;
  }

  /** Has the statement cache all that it reads, as if it had been read before. */
  public void warmCache() {
    run.warmsCache = true;
  }

  public boolean warmsCache() {
    return run.warmsCache;
  }

  /** The value of {@code now()}. */
  public Instant started() {
    return run.started;
  }

  /** Stops the statement; its workers throw with this message at their next check. */
  public void cancel(String reason) {
    run.cancelReason = reason;
  }

  public void checkCancelled() {
    String reason = trial != null && trial.isCancelled ? "A table has changed." : run.cancelReason;
    if (reason != null) {
      throw ErrorCode.CANCELLED.error("%s", reason);
    }
    if (run.runtime.isClosed()) {
      throw ErrorCode.CANCELLED.error("The runtime is closed. Open a connection in another.");
    }
  }

  /**
   * Tells the user of something that the statement leaves out or is unsure of, though it goes on.
   */
  public void warn(String message) {
    warn(message, () -> message);
  }

  /** As {@link #warn(String)}, once for each key, with a message that may grow, as a count does. */
  public void warn(Object key, Supplier<String> message) {
    synchronized (run.warnings) {
      run.warnings.putIfAbsent(key, message);
    }
  }

  public boolean hasWarned(Object key) {
    synchronized (run.warnings) {
      return run.warnings.containsKey(key);
    }
  }

  public List<String> warnings() {
    synchronized (run.warnings) {
      return run.warnings.values().stream().map(Supplier::get).distinct().toList();
    }
  }

  /** Announces work for the progress bar, in bytes of input. */
  public void planWork(long bytes) {
    run.workPlanned.addAndGet(bytes);
  }

  public void finishWork(long bytes) {
    run.workDone.addAndGet(bytes);
  }

  /** Forgets the work so far, such as a look at some rows while the statement was bound. */
  public void restartProgress() {
    run.workPlanned.set(0);
    run.workDone.set(0);
  }

  /** The share of the announced work that is done, from 0 to 1. */
  public double progress() {
    return Math.min(1, run.workDone.get() / (double) Math.max(1, run.workPlanned.get()));
  }
}
