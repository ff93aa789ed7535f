package dev.skipstone.cli.console;

import dev.skipstone.Internals;
import dev.skipstone.Query;
import dev.skipstone.Result;
import dev.skipstone.Skipstone;
import dev.skipstone.Summary;
import dev.skipstone.cli.output.Format;
import dev.skipstone.cli.output.Screen;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.spi.Command;
import dev.skipstone.spi.Shell;
import dev.skipstone.spi.Usage;
import dev.skipstone.sql.explain.RunReport;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** Runs statements and shows their results. */
public final class Console implements Shell {
  private final Skipstone connection;
  private final Screen screen;
  private final boolean reportsStats;
  private final IdleWarming warming;
  private Format format;
  private long maxRows = Long.MAX_VALUE;
  private volatile @Nullable Query running;

  public Console(Skipstone connection, Screen screen, Format format, boolean reportsStats) {
    this.connection = connection;
    this.warming = new IdleWarming(connection);
    this.screen = screen;
    this.format = format;
    this.reportsStats = reportsStats;
  }

  @Override
  public Skipstone connection() {
    return connection;
  }

  public Screen screen() {
    return screen;
  }

  public IdleWarming warming() {
    return warming;
  }

  void use(Format format) {
    this.format = format;
  }

  /** Limits the views for people. CSV and JSON are never cut short. */
  public void showAtMost(long rows) {
    this.maxRows = rows;
  }

  @Override
  public void print(String line) {
    screen.print(line);
  }

  @Override
  public void note(String line) {
    screen.note(line);
  }

  /** Stops the statement that is running, from any thread. */
  public void cancel() {
    Query query = running;
    if (query != null) {
      query.cancel();
    }
  }

  @Override
  public Summary show(String sql, @Nullable Object... parameters) {
    return execute(sql, parameters, null, this::aside);
  }

  @Override
  public Summary show(Consumer<Result> opened, String sql, @Nullable Object... parameters) {
    return execute(sql, parameters, opened, this::aside);
  }

  @Override
  public <T> T withProgress(DoubleSupplier share, Supplier<T> work) {
    screen.showProgress(share);
    try {
      return work.get();
    } finally {
      screen.hideProgress();
    }
  }

  /** Prints a message where it cannot corrupt CSV or JSON output. */
  private void aside(String line) {
    if (format.isForPeople()) {
      print(line);
    } else {
      note(line);
    }
  }

  @Override
  public int run(Command command, List<String> words) {
    Usage usage = command.usage();
    try {
      CommandLine line = usage.parse(words);
      if (line.hasOption("help")) {
        print(usage.help());
        return 0;
      }
      return command.run(line, this);
    } catch (ParseException e) {
      note("Error: " + e.getMessage() + ". See skipstone " + command.name() + " --help.");
      return 2;
    }
  }

  @Override
  public void useFormat(String name) {
    try {
      use(Format.named(name));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.error("--format takes %s.", e.getMessage()).causedBy(e);
    }
  }

  @Override
  public boolean isForPeople() {
    return format.isForPeople();
  }

  /** Redirected output holds only rows, so that it is the same on every run. */
  void execute(String sql) {
    execute(
        sql,
        new Object[0],
        null,
        screen.isTerminal() ? this::print : reportsStats ? this::note : line -> {});
  }

  /** Whoever wants the {@code opened} result also reports its warnings. */
  private Summary execute(
      String sql,
      @Nullable Object[] parameters,
      @Nullable Consumer<Result> opened,
      Consumer<String> closing) {
    Query query = connection.prepare(sql);
    long limit =
        format.isForPeople() && query.kind() == Query.Kind.QUERY ? maxRows : Long.MAX_VALUE;
    if (limit < Long.MAX_VALUE) {
      query.maxRows(limit + 1); // The extra row tells whether there are more.
    }
    running = query;
    screen.showProgress(query::progress);
    try (Result result = query.run(parameters)) {
      if (opened != null) {
        opened.accept(result);
      }
      if (query.kind() == Query.Kind.EXPLAIN && format.isForPeople()) {
        result.forEach(row -> print(String.valueOf(row.get(0))));
      } else {
        if (result.hasRows()) {
          format.write(result, limit, screen, Internals.settingsOf(connection));
        }
        summarize(result, limit, closing);
      }
      if (opened == null) {
        result.warnings().forEach(warning -> note("Warning: " + warning));
      }
      return result.summary();
    } catch (SkipstoneException e) {
      if (query.kind() == Query.Kind.WRITE) {
        query.warnings().forEach(warning -> note("Warning: " + warning));
      }
      throw e;
    } catch (OutOfMemoryError e) {
      throw ErrorCode.OUT_OF_MEMORY
          .error(
              "The rows are too large to lay out. Select less, COPY them to a file, or raise -Xmx in JAVA_OPTS.")
          .causedBy(e);
    } finally {
      screen.hideProgress();
      running = null;
    }
  }

  private void summarize(Result result, long limit, Consumer<String> closing) {
    Summary summary = result.summary();
    if (summary.rows() > limit) {
      Consumer<String> always = screen.isTerminal() ? closing : this::note;
      always.accept(
          "first "
              + new RunReport(limit, summary.time(), summary.scans(), summary.requests())
              + "; .rows shows more");
    } else if (result.hasRows() || summary.rows() > 0 || !summary.scans().isEmpty()) {
      closing.accept((result.hasRows() ? "" : "wrote ") + summary);
    }
    summary.advice().forEach(advice -> closing.accept("Advice: " + advice));
  }
}
