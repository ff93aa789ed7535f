package dev.skipstone.hunt;

import dev.skipstone.Internals;
import dev.skipstone.NamedTable;
import dev.skipstone.Query;
import dev.skipstone.Result;
import dev.skipstone.ResultBatches;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.expr.Expr;
import dev.skipstone.hunt.alert.AlertRows;
import dev.skipstone.hunt.alert.Round;
import dev.skipstone.hunt.alert.Target;
import dev.skipstone.hunt.report.Report;
import dev.skipstone.hunt.report.Scope;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.sigma.HuntOptions;
import dev.skipstone.sigma.plan.RuleSet;
import dev.skipstone.sigma.plan.RuleSet.Status;
import dev.skipstone.spi.Shell;
import dev.skipstone.sql.explain.Quantities;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One hunt, or with {@code --follow} one after another. */
final class HuntRun {
  private static final Duration POLL = Duration.ofSeconds(2);
  private static final int MOST_CONFLICTS = 10;

  private final HuntLine line;
  private final Shell shell;
  private final Skipstone connection;
  private final @Nullable String alerts;
  private Scope scope = new Scope();
  private boolean hasFailed;

  HuntRun(HuntLine line, Shell shell) {
    this.line = line;
    this.shell = shell;
    this.connection = shell.connection();
    this.alerts = line.has("alerts") ? locationOf(line.get("alerts")) : null;
  }

  /** Returns the exit status. */
  int run() {
    List<String> tables = tables();
    if (line.has("show-sql")) {
      tables.forEach(this::showSql);
    }
    List<@Nullable String> versions = line.has("follow") ? versionsOf(tables) : List.of();
    if (versions.stream().anyMatch(Objects::isNull)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot follow %s: it is no Delta or Iceberg table, nor a view of one's rows. Land its files with COPY INTO, and follow that table.",
          tables.get(versions.indexOf(null)));
    }
    int status = hunt(tables, true);
    while (line.has("follow") && (scope.count(Status.RUNS) > 0 || !line.has("rules")) && pause()) {
      List<@Nullable String> latest = versionsOf(tables);
      if (!latest.equals(versions)) {
        versions = latest;
        status = hunt(tables, false);
      }
    }
    return status;
  }

  private static boolean pause() {
    try {
      Thread.sleep(POLL.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private String locationOf(String nameOrPath) {
    Context context = Internals.contextOf(connection);
    boolean isName =
        connection.tables().stream()
            .anyMatch(table -> String.join(".", table.path()).equalsIgnoreCase(nameOrPath));
    String location =
        isName ? storedAt(nameOrPath, context) : Storage.of(context).normalize(nameOrPath);
    if (location == null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s is a view, which cannot take alerts. Give a table's name or folder.", nameOrPath);
    }
    return location;
  }

  /** Where a table is, or a view of just one; else null. */
  private @Nullable String storedAt(String name, Context context) {
    Plan rows = Internals.tableOf(connection, name, context).rows();
    while (rows instanceof Plan.Project project) {
      rows = project.input();
    }
    return rows instanceof Plan.Scan scan ? scan.table().location() : null;
  }

  private List<String> tables() {
    if (!line.has("all-tables")) {
      return line.tables();
    }
    List<String> names = new ArrayList<>();
    for (NamedTable table : connection.tables(warning -> shell.note("Warning: " + warning))) {
      String name = String.join(".", table.path());
      try {
        Context context = Internals.contextOf(connection);
        // Alerts hold the events that they are about, and would match again.
        if (!AlertRows.areColumnsOf(
            Internals.tableOf(connection, name, context).rows().outputs().stream()
                .map(Expr.Column::field)
                .toList())) {
          names.add(name);
        }
      } catch (SkipstoneException e) {
        hasFailed = true;
        scope.addSkipped(name, String.valueOf(e.getMessage()));
      }
    }
    if (names.isEmpty()) {
      scope.gaps().forEach(gap -> note(gap.toString()));
      throw ErrorCode.UNKNOWN_TABLE.error(
          "There is no named table to hunt in. Name some with CREATE TABLE or CREATE VIEW, or give --table.");
    }
    return names;
  }

  private List<@Nullable String> versionsOf(List<String> tables) {
    Context context = Internals.contextOf(connection);
    List<@Nullable String> versions = new ArrayList<>();
    tables.forEach(
        table ->
            versions.add(Round.versionOf(Internals.tableOf(connection, table, context).rows())));
    return versions;
  }

  private int hunt(List<String> tables, boolean isFirst) {
    Instant detected = Instant.now().truncatedTo(ChronoUnit.MICROS);
    scope = isFirst ? scope : new Scope();
    long raised = 0;
    boolean hasSeenEvents = true;
    for (String table : tables) {
      if (alerts == null) {
        survey(table, tables.size());
      } else {
        Round round = raise(table, tables.size(), alerts, detected);
        raised += round.raised();
        hasSeenEvents &= round.goesBack() || line.has("report");
      }
    }
    if (isFirst) {
      scope
          .mappings()
          .forEach(
              (table, mapping) ->
                  note(
                      line.has("mapping")
                          ? ""
                          : table + " is read with the mapping " + mapping + "."));
      scope.gaps().forEach(gap -> note(gap.toString()));
    }
    boolean canRun = scope.count(Status.RUNS) > 0 || !line.has("rules");
    if (!line.has("show-sql") && (canRun || line.has("indicators")) && (isFirst || raised > 0)) {
      summarize(showMatches(tables, detected), isFirst, hasSeenEvents);
    }
    if (alerts != null) {
      note(Quantities.count(raised, "new alert") + " in " + alerts + ".");
    }
    if (scope.count(Status.INVALID) + scope.count(Status.UNEVALUABLE) > 0 && isFirst) {
      note(
          String.format(
              Locale.ROOT,
              "Not run, as listed above: %,d that cannot be evaluated on this table, and %,d invalid.",
              scope.count(Status.UNEVALUABLE),
              scope.count(Status.INVALID)));
    }
    if (!canRun) {
      note("Error: No rule can run. Check --mapping and --level.");
    }
    return !canRun || hasFailed || scope.count(Status.INVALID) > 0 ? 1 : 0;
  }

  private void survey(String name, int tableCount) {
    Context context = Internals.contextOf(connection);
    TableTransform.Input table = Internals.tableOf(connection, name, context);
    HuntOptions options = line.options(context);
    Plan rows = table.rows();
    Target target =
        Target.of(table.label(), rows, options, () -> options.mappingFor(rows), context);
    note(target, tableCount, !line.has("show-sql"), context);
  }

  private Round raise(String name, int tableCount, String location, Instant detected) {
    for (int conflicts = 0; ; conflicts++) {
      Context context = Internals.contextOf(connection);
      try {
        Round round =
            new Round(
                Internals.tableOf(connection, name, context),
                line.options(context),
                location,
                detected,
                context);
        requireMapping(round.target(), tableCount);
        shell.withProgress(context::progress, round::run);
        context.warnings().forEach(warning -> note("Warning: " + warning));
        note(round.target(), tableCount, round.goesBack() || line.has("report"), context);
        return round;
      } catch (SkipstoneException e) {
        // A table that appears while this one is being made may also show as files in the way.
        boolean isLostRace =
            e.code() == ErrorCode.CONFLICT
                || (e.code() == ErrorCode.ALREADY_EXISTS && conflicts == 0);
        if (!isLostRace || conflicts == MOST_CONFLICTS) {
          throw e;
        }
      }
    }
  }

  private void requireMapping(Target target, int tableCount) {
    if (target.rules() == null && line.has("rules") && tableCount == 1) {
      throw HuntOptions.unrecognised(target.label());
    }
  }

  private void note(Target target, int tableCount, boolean readsEvents, Context context) {
    requireMapping(target, tableCount);
    RuleSet rules = target.rules();
    if (target.feed() != null && scope.tables().isEmpty()) {
      scope.addFeed(target.feed());
    }
    scope.addTable(target.label());
    if (rules != null) {
      context.restartProgress();
      scope.addRules(
          target.label(),
          rules.events().mapping().name(),
          shell.withProgress(context::progress, () -> rules.fates(readsEvents)));
    } else if (line.has("rules")) {
      scope.addSkipped(
          target.label(),
          "No rule ran there, since no built-in mapping fits its events. Hunt in it apart, with --mapping.");
    }
  }

  private MatchCounts showMatches(List<String> tables, Instant detected) {
    MatchCounts counts = new MatchCounts();
    Report report = line.has("report") ? new Report(scope) : null;
    if (alerts != null) {
      String stored =
          "delta_scan("
              + SqlQuotes.text(alerts)
              + ") WHERE \"table\" IN ("
              + scope.tables().stream().map(SqlQuotes::text).collect(Collectors.joining(", "))
              + ")";
      String query =
          line.queryOfAlerts(stored + " AND detected_at = ?", shell.isForPeople(), tables.size());
      shell.show(result -> counts.watch(result, true), query, detected);
      if (report != null) {
        read("FROM " + stored, report::watch);
      }
    } else if (report == null) {
      shell.show(
          result -> counts.watch(result, line.givesAlerts(tables)),
          line.query(tables, shell.isForPeople()));
    } else {
      Consumer<Result> both = result -> counts.watch(result, true);
      both = both.andThen(report::watch);
      if (shell.isForPeople()) {
        read(line.query(tables, false), both);
      } else {
        shell.show(both, line.query(tables, false));
      }
    }
    if (report != null) {
      note("The report is " + report.write(line.get("report"), Internals.contextOf(connection)));
    }
    return counts;
  }

  /** Runs a query for its observers alone. */
  private void read(String sql, Consumer<Result> opened) {
    Query query = connection.prepare(sql);
    shell.withProgress(
        query::progress,
        () -> {
          try (Result result = query.run()) {
            opened.accept(result);
            while (new ResultBatches(result).next() != null) {
              // The observers see each batch.
            }
            return result.summary();
          }
        });
  }

  private void summarize(MatchCounts counts, boolean isFirst, boolean hasSeenEvents) {
    counts.lines().forEach(this::note);
    if (isFirst && line.has("rules")) {
      note(
          String.format(
                  Locale.ROOT,
                  "%,d of %,d rules matched.",
                  counts.rules(),
                  scope.count(Status.RUNS))
              + (hasSeenEvents
                  ? String.format(
                      Locale.ROOT,
                      " %,d could have, as events have their log source and fields.",
                      scope.couldMatch())
                  : ""));
    }
    if (isFirst && line.has("indicators")) {
      note(
          String.format(
              Locale.ROOT,
              "%,d of %,d indicators matched.",
              counts.indicators(),
              scope.indicators()));
    }
  }

  private void showSql(String table) {
    String listing = line.call("sigma_rules", List.of(table), HuntOptions.OF_RULES);
    for (Row rule :
        connection
            .query("SELECT title, rule_id, author, sql FROM " + listing + " WHERE sql IS NOT NULL")
            .toList()) {
      String credit =
          Objects.requireNonNullElse(rule.get("title"), "Untitled")
              + " ("
              + rule.get("rule_id")
              + ")"
              + (rule.get("author") == null ? "" : ", by " + rule.get("author"));
      shell.print("-- " + oneLine(credit) + "\n" + rule.get("sql") + ";\n");
    }
  }

  private void note(String text) {
    if (!text.isEmpty()) {
      shell.note(oneLine(text));
    }
  }

  /** After a line break, a rule's text could pass for SQL, or for a line about another rule. */
  private static String oneLine(String text) {
    return text.replaceAll("\\R", " ");
  }
}
