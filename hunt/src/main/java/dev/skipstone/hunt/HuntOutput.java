package dev.skipstone.hunt;

import dev.skipstone.Internals;
import dev.skipstone.Query;
import dev.skipstone.Result;
import dev.skipstone.ResultBatches;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.hunt.report.Report;
import dev.skipstone.hunt.report.Scope;
import dev.skipstone.sigma.HuntOptions;
import dev.skipstone.sigma.plan.RuleSet.Status;
import dev.skipstone.spi.Shell;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Shows what a hunt found: its matches, its summary and its report. */
final class HuntOutput {
  private final HuntLine line;
  private final Shell shell;
  private final Skipstone connection;

  HuntOutput(HuntLine line, Shell shell) {
    this.line = line;
    this.shell = shell;
    this.connection = shell.connection();
  }

  void showScope(Scope scope) {
    if (!line.has("mapping")) {
      scope
          .mappings()
          .forEach((table, mapping) -> note(table + " is read with the mapping " + mapping + "."));
    }
    scope.gaps().forEach(gap -> note(gap.toString()));
  }

  /** Finds the matches, and shows them. People get a report in place of them. */
  MatchCounts showMatches(List<String> tables, Scope scope) {
    MatchCounts counts = new MatchCounts();
    Report report = line.has("report") ? new Report(scope) : null;
    HuntLine.Select select = line.query(tables, shell.isForPeople() && report == null);
    Consumer<Result> counted = result -> counts.watch(result, select.ownColumns());
    Consumer<Result> opened = report == null ? counted : counted.andThen(report::watch);
    if (report != null && shell.isForPeople()) {
      read(select.sql(), opened);
    } else {
      shell.show(opened, select.sql());
    }
    if (report != null) {
      write(report);
    }
    return counts;
  }

  /** Shows the alerts that one run raised. A report has the earlier ones too. */
  MatchCounts showAlerts(String alerts, Instant detected, List<String> raisedIn, Scope scope) {
    MatchCounts counts = new MatchCounts();
    // Another hunt may have started at the same instant, and raised those of the other tables.
    HuntLine.Select select =
        line.queryOfAlerts(
            stored(alerts, raisedIn) + " AND detected_at = ?",
            shell.isForPeople(),
            scope.tables().size());
    shell.show(result -> counts.watch(result, select.ownColumns()), select.sql(), detected);
    if (line.has("report")) {
      Report report = new Report(scope);
      read("FROM " + stored(alerts, scope.tables()), report::watch);
      write(report);
    }
    return counts;
  }

  private static String stored(String alerts, List<String> tables) {
    return "delta_scan("
        + SqlQuotes.text(alerts)
        + ") WHERE "
        + (tables.isEmpty()
            ? "false"
            : tables.stream()
                .map(SqlQuotes::text)
                .collect(Collectors.joining(", ", "\"table\" IN (", ")")));
  }

  private void write(Report report) {
    note("The report is " + report.write(line.get("report"), Internals.contextOf(connection)));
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

  /** Whether a rule could have matched is known only if the hunt {@code hasSeenEvents}. */
  void showTotals(MatchCounts counts, Scope scope, boolean hasSeenEvents) {
    if (line.has("rules")) {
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
    if (line.has("indicators")) {
      note(
          String.format(
              Locale.ROOT,
              "%,d of %,d indicators matched.",
              counts.indicators(),
              scope.indicators()));
    }
  }

  void showSql(String table) {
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

  void note(String text) {
    shell.note(oneLine(text));
  }

  /** After a line break, a rule's text could pass for SQL, or for a line about another rule. */
  private static String oneLine(String text) {
    return text.replaceAll("\\R", " ");
  }
}
