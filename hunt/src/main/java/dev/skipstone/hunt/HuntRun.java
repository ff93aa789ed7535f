package dev.skipstone.hunt;

import dev.skipstone.Internals;
import dev.skipstone.Skipstone;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.hunt.alert.Round;
import dev.skipstone.hunt.alert.Target;
import dev.skipstone.hunt.report.Scope;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.sigma.HuntOptions;
import dev.skipstone.sigma.plan.RuleSet;
import dev.skipstone.sigma.plan.RuleSet.Status;
import dev.skipstone.sigma.rule.Timespan;
import dev.skipstone.spi.Shell;
import dev.skipstone.sql.explain.Quantities;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One hunt, or with {@code --follow} one after another. */
final class HuntRun {
  private static final Duration POLL = Duration.ofSeconds(2);
  private static final int MOST_CONFLICTS = 10;

  private final HuntLine line;
  private final Shell shell;
  private final Skipstone connection;
  private final HuntTables tables;
  private final HuntOutput output;

  HuntRun(HuntLine line, Shell shell) {
    this.line = line;
    this.shell = shell;
    this.connection = shell.connection();
    this.tables = new HuntTables(line, shell);
    this.output = new HuntOutput(line, shell);
  }

  /** Returns the exit status. */
  int run() {
    Scope scope = newScope();
    if (tables.sources.isEmpty()) {
      output.showScope(scope);
      throw ErrorCode.UNKNOWN_TABLE.error(
          "There is no named table to hunt in. Name some with CREATE TABLE or CREATE VIEW, or give --table.");
    }
    if (line.has("show-sql")) {
      tables.sources.forEach(output::showSql);
    }
    List<String> versions = line.has("follow") ? tables.versions() : List.of();
    int status = hunt(scope, true);
    while (line.has("follow") && hasWork(scope) && pause()) {
      List<String> latest = tables.versions();
      if (!latest.equals(versions)) {
        versions = latest;
        status = hunt(newScope(), false);
      }
    }
    return status;
  }

  private Scope newScope() {
    Scope scope = new Scope();
    tables.unreadable.forEach(scope::addSkipped);
    if (line.has("since")) {
      scope.addLimit("Events before " + timeOf("since") + " were left out.");
    }
    if (line.has("until")) {
      scope.addLimit("Events since " + timeOf("until") + " were left out.");
    }
    if (line.has("level")) {
      scope.addLimit("Rules below the level " + line.get("level") + " were left out.");
    }
    return scope;
  }

  private String timeOf(String option) {
    return line.get(option) + (Timespan.parse(line.get(option)).isPresent() ? " ago" : "");
  }

  private boolean hasWork(Scope scope) {
    return scope.count(Status.RUNS) > 0 || line.has("indicators");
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

  private int hunt(Scope scope, boolean isFirst) {
    Instant detected = Instant.now().truncatedTo(ChronoUnit.MICROS);
    String alerts = tables.alerts;
    long raised = 0;
    List<String> raisedIn = new ArrayList<>();
    boolean hasSeenEvents = true;
    for (String table : tables.sources) {
      if (alerts == null) {
        survey(table, scope);
      } else {
        Round round = raise(table, alerts, detected, scope);
        raised += round.raised();
        if (round.raised() > 0) {
          raisedIn.add(round.target().label());
        }
        hasSeenEvents &= round.goesBack() || line.has("report");
      }
    }
    if (isFirst) {
      output.showScope(scope);
    }
    if (!line.has("show-sql") && hasWork(scope) && (isFirst || raised > 0)) {
      MatchCounts counts =
          alerts == null
              ? output.showMatches(tables.sources, scope)
              : output.showAlerts(alerts, detected, raisedIn, scope);
      counts.lines().forEach(output::note);
      if (isFirst) {
        output.showTotals(counts, scope, hasSeenEvents);
      }
    }
    if (alerts != null) {
      output.note(Quantities.count(raised, "new alert") + " in " + alerts + ".");
    }
    boolean canRun = scope.count(Status.RUNS) > 0 || !line.has("rules");
    if (scope.count(Status.INVALID) + scope.count(Status.UNEVALUABLE) > 0 && isFirst) {
      output.note(
          String.format(
              Locale.ROOT,
              "Not run, as listed above: %,d that cannot be evaluated on this table, and %,d invalid.",
              scope.count(Status.UNEVALUABLE),
              scope.count(Status.INVALID)));
    }
    if (!canRun) {
      output.note("Error: No rule can run. Check --mapping and --level.");
    }
    return !canRun || !tables.unreadable.isEmpty() || scope.count(Status.INVALID) > 0 ? 1 : 0;
  }

  private void survey(String name, Scope scope) {
    Context context = Internals.contextOf(connection);
    TableTransform.Input table = Internals.tableOf(connection, name, context);
    HuntOptions options = new HuntOptions("hunt", line.arguments(), Target.OPTIONS, context);
    Plan rows = table.rows();
    Target target =
        Target.of(table.label(), rows, options, () -> options.mappingFor(rows), context);
    requireMapping(target);
    addTo(scope, target, !line.has("show-sql"), context);
  }

  private Round raise(String name, String location, Instant detected, Scope scope) {
    for (int conflicts = 0; ; conflicts++) {
      Context context = Internals.contextOf(connection);
      try {
        Round round =
            new Round(
                Internals.tableOf(connection, name, context),
                line.arguments(),
                location,
                detected,
                context);
        requireMapping(round.target());
        shell.withProgress(context::progress, round::run);
        context.warnings().forEach(warning -> output.note("Warning: " + warning));
        addTo(scope, round.target(), round.goesBack() || line.has("report"), context);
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

  private void requireMapping(Target target) {
    if (target.rules() == null && line.has("rules") && tables.sources.size() == 1) {
      throw HuntOptions.unrecognised(target.label());
    }
  }

  private void addTo(Scope scope, Target target, boolean readsEvents, Context context) {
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
}
