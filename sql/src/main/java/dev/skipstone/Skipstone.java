package dev.skipstone;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.IdleWork;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.core.text.Spelling;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.layout.TableWriter;
import dev.skipstone.layout.WriteSpec;
import dev.skipstone.planner.table.TableFormat;
import dev.skipstone.planner.table.TableRef;
import dev.skipstone.scan.TableQueries;
import dev.skipstone.scan.TableQuery;
import dev.skipstone.sql.bind.Binder;
import dev.skipstone.sql.bind.Names;
import dev.skipstone.sql.parse.SqlStatement;
import dev.skipstone.sql.session.Session;
import dev.skipstone.sql.statement.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * A connection: settings, named tables and views. It is cheap to open and safe to share between
 * threads. Connections share the workers, memory and metadata cache of their {@link
 * SkipstoneRuntime}.
 *
 * <pre>{@code
 * try (Skipstone db = Skipstone.open();
 *     Result result = db.query("SELECT * FROM delta_scan('logs') WHERE ip = ?", ip)) {
 *   result.forEach(System.out::println);
 * }
 * }</pre>
 *
 * <p>Every failure is a {@link SkipstoneException}.
 */
public final class Skipstone implements AutoCloseable {
  private final Session session;
  private final SkipstoneRuntime runtime;
  private final Set<Run> running = ConcurrentHashMap.newKeySet();
  private volatile Consumer<String> onWarning = Skipstone::log;
  private volatile boolean closed;

  private Skipstone(Session session, SkipstoneRuntime runtime) {
    this.runtime = runtime;
    this.session = session;
  }

  public static Skipstone open() {
    return open(Map.of());
  }

  /** Opens a connection with settings by name, such as {@code memory_limit}. */
  public static Skipstone open(Map<String, String> settings) {
    return open(settings, SkipstoneRuntime.shared());
  }

  /** The same, in a runtime of the caller's, which closing the connection leaves open. */
  public static Skipstone open(Map<String, String> settings, SkipstoneRuntime runtime) {
    return new Skipstone(new Session(Settings.defaults().with(settings)), runtime);
  }

  /**
   * Opens a connection for someone else. It starts with this one's settings, after the given
   * changes, and with its names and attached catalogs. Neither sees the other's later changes, it
   * has no catalog file, and it cannot raise {@code memory_limit} or {@code threads}.
   */
  public Skipstone fork(Map<String, String> changes) {
    Session changed = session.fork();
    changes.forEach(changed::assign);
    return new Skipstone(changed.fork(), runtime);
  }

  /** This library's version, from its jar. */
  public static String version() {
    return Objects.requireNonNullElse(
        Skipstone.class.getPackage().getImplementationVersion(), "0.0-development");
  }

  /** A setting's value, as {@code SHOW SETTINGS} gives it. */
  public String get(String name) {
    return session.settings().display(Settings.named(name));
  }

  /** As {@code SET name = value}. */
  public void set(String name, String value) {
    session.assign(name, value);
  }

  /** The named tables and views. */
  public List<NamedTable> tables() {
    return tables(warning -> {});
  }

  /** The same, with a warning for each attached catalog of which a part may not be listed. */
  public List<NamedTable> tables(Consumer<String> warnings) {
    Context context = newContext();
    var entries = Failures.explained(() -> session.catalog().entries(false, context));
    context.warnings().forEach(warnings);
    return entries.stream().map(entry -> new NamedTable(entry.name(), entry.isView())).toList();
  }

  /** Parses one statement. */
  public Query prepare(String sql) {
    return new Query(this, sql);
  }

  /** Runs one statement, with a value for each {@code ?}. The caller closes the result. */
  public Result query(String sql, @Nullable Object... parameters) {
    return prepare(sql).run(parameters);
  }

  /**
   * Names who gets the warnings of {@link #execute} and {@link #write}, which give no {@link
   * Result} to ask. By default they go to the {@link System.Logger}, and so to standard error.
   */
  public void onWarning(Consumer<String> handler) {
    onWarning = handler;
  }

  private static void log(String warning) {
    System.getLogger(Skipstone.class.getName()).log(System.Logger.Level.WARNING, warning);
  }

  /** Runs one statement to its end, and counts the rows that it wrote or gave. */
  public long execute(String sql, @Nullable Object... parameters) {
    Query query = prepare(sql);
    try (Result result = query.run(parameters)) {
      while (result.nextBatch() != null) {
        // Only the count is wanted.
      }
      return result.summary().rows();
    } finally {
      query.warnings().forEach(onWarning);
    }
  }

  /**
   * A query of a named table, or of the table at a path, that needs no SQL. A name, which may be
   * that of a view of just one table, is looked up again for each run.
   */
  public TableQuery table(String nameOrPath) {
    Context context = newContext();
    TableQuery query =
        Failures.explained(
            () ->
                named(nameOrPath, context) == null
                    ? TableQueries.of(atPath(nameOrPath, context), context.settings())
                    : TableQueries.lookingUp(
                        run -> Failures.explained(() -> find(nameOrPath, run)),
                        context.settings()));
    return query.in(runtime);
  }

  private TableRef find(String nameOrPath, Context context) {
    TableRef named = named(nameOrPath, context);
    return named != null ? named : atPath(nameOrPath, context);
  }

  private @Nullable TableRef named(String nameOrPath, Context context) {
    List<String> name = List.of(nameOrPath.split("\\.", -1));
    Names.Relation named = session.catalog().find(name, context);
    if (named instanceof Names.Table table) {
      return table.ref();
    }
    if (named instanceof Names.Opened) {
      throw ErrorCode.UNSUPPORTED.error(
          "Only its catalog can open %s. Query it with SQL.", nameOrPath);
    }
    return named == null
        ? null
        : new Binder(session.catalog(), List.of(), context)
            .table(new SqlStatement.Target(name, null))
            .ref();
  }

  private TableRef atPath(String nameOrPath, Context context) {
    String location = Storage.of(context).normalize(nameOrPath);
    return TableFormat.installed().stream()
        .filter(format -> format.recognises(location, context))
        .findFirst()
        .map(format -> TableRef.of(format.name(), location))
        .orElseThrow(
            () ->
                ErrorCode.UNKNOWN_TABLE.error(
                    "There is no table named %s, and none at %s.%s",
                    nameOrPath, location, Spelling.suggest(nameOrPath, session.catalog().known())));
  }

  /** Writes Arrow batches to a Delta table in one commit, and counts the rows. */
  public long write(ArrowReader batches, WriteSpec spec) {
    Run run = newRun(Duration.ZERO);
    try {
      return run.start(
              () -> Outcome.changed(TableWriter.open("delta", spec, run.context()).write(batches)))
          .changedRows();
    } finally {
      run.context().warnings().forEach(onWarning);
    }
  }

  /**
   * Uses idle time to make first queries fast: loads the metadata of this connection's named
   * tables, and has the JVM compile the common paths on made-up data in memory. That takes some
   * seconds on the calling thread. It stops as soon as a statement starts anywhere in the JVM, or
   * the thread is interrupted, and the next call goes on from there. It does nothing while a
   * statement of this connection runs.
   *
   * @return whether it finished
   */
  public boolean warmUp() {
    return warmUp(Duration.ofDays(1));
  }

  /** The same, but it starts no new step after this long. */
  public boolean warmUp(Duration limit) {
    long start = System.nanoTime();
    try (IdleWork idle = IdleWork.open()) {
      while (!idle.isStopped()
          && running.isEmpty()
          && limit.compareTo(Duration.ofNanos(System.nanoTime() - start)) > 0) {
        if (!Failures.explained(
            () -> session.metadata().loadNext(newContext()) || Rehearsal.shared().runNext())) {
          return true;
        }
      }
      return false;
    } catch (SkipstoneException cancelledOrClosed) {
      return false;
    }
  }

  /** How many statements have started and are neither finished nor closed. */
  public int runningStatements() {
    return running.size();
  }

  public boolean isClosed() {
    return closed;
  }

  /** Stops the statements that are still running. */
  @Override
  public void close() {
    closed = true;
    running.forEach(Run::close);
  }

  Session session() {
    return session;
  }

  Context newContext() {
    if (closed) {
      throw ErrorCode.INVALID_ARGUMENT.error("This connection is closed. Open another.");
    }
    return new Context(session.settings(), runtime);
  }

  Run newRun(Duration timeout) {
    Run run = new Run(newContext(), timeout, running);
    if (closed) { // By another thread, which could not yet see this run.
      run.cancel();
    }
    return run;
  }
}
