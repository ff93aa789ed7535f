package dev.skipstone.sigma.plan;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.sigma.detect.Detections;
import dev.skipstone.sigma.detect.EventTable;
import dev.skipstone.sigma.rule.Rule;
import dev.skipstone.sigma.yaml.RuleException;
import dev.skipstone.sigma.yaml.SourceLine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rules compiled for one table: what becomes of each, and the plan of their matches. */
public final class RuleSet {
  /** What becomes of a document. */
  public enum Status {
    /** Its matches are reported. */
    RUNS,
    /** It only feeds a correlation. */
    INPUT,
    /** It narrows other rules. */
    FILTER,
    /** It cannot be evaluated faithfully on this table under this mapping. */
    UNEVALUABLE,
    /** It is not valid Sigma. */
    INVALID;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A document's status. One that runs has a {@code reason} if it could not have matched. */
  public record Fate(Rule.Header header, SourceLine place, Status status, @Nullable String reason) {
    public boolean couldMatch() {
      return status == Status.RUNS && reason == null;
    }
  }

  /** A document's fate, with the reason if it is left out. */
  private record Entry(
      Rule rule, Status status, @Nullable RuleException refusal, List<Route> routes) {}

  private final EventTable events;
  private final List<Rule> rules;
  private final List<Rule.Correlation> correlations;
  private final Detections detections;
  private final List<Entry> entries;

  /**
   * Rules that are not {@code wanted} are left unlisted, though a correlation can still use them.
   */
  public RuleSet(List<Rule> rules, Predicate<Rule.Header> wanted, EventTable events) {
    this.events = events;
    this.rules = rules;
    this.correlations = only(Rule.Correlation.class).toList();
    this.detections = new Detections(events, only(Rule.Filter.class).toList());
    this.entries =
        rules.stream()
            .filter(
                rule ->
                    rule instanceof Rule.Unreadable
                        || rule instanceof Rule.Filter
                        || wanted.test(rule.header()))
            .map(this::compile)
            .toList();
  }

  /**
   * A rule whose matches are reported.
   *
   * @param definition changes whenever the events that it matches may
   * @param span how far back from a match a correlation's events may lie; null for other rules
   */
  public record Running(Rule.Header header, String definition, @Nullable Duration span) {}

  public EventTable events() {
    return events;
  }

  public List<Running> running() {
    return withStatus(Status.RUNS)
        .map(
            entry ->
                new Running(
                    entry.rule.header(),
                    entry.rule.header().id() + " " + sqlOf(entry, "events"),
                    entry.rule instanceof Rule.Correlation
                        ? Collections.max(entry.routes.stream().map(Route::span).toList())
                        : null))
        .toList();
  }

  /** A row for each rule and event that it matches. Warns of the rules that cannot give any. */
  public Plan matches() {
    List<Fate> lost = fates(false).stream().filter(fate -> fate.reason != null).toList();
    warn(lost.stream().filter(fate -> fate.status != Status.RUNS).toList(), "did not run");
    warn(
        lost.stream().filter(fate -> fate.status == Status.RUNS).toList(),
        "cannot match in this table");
    return matches(header -> true, events);
  }

  /** The matches of some rules in a part of the table, as {@link EventTable#over} gives it. */
  public Plan matches(Predicate<Rule.Header> chosen, EventTable part) {
    return Matches.of(
        withStatus(Status.RUNS)
            .filter(entry -> chosen.test(entry.rule.header()))
            .flatMap(entry -> entry.routes.stream())
            .filter(route -> !route.condition().equals(Literal.FALSE))
            .toList(),
        part);
  }

  private void warn(List<Fate> reasons, String fate) {
    if (!reasons.isEmpty()) {
      events
          .build()
          .context()
          .warn(
              String.format(
                  Locale.ROOT,
                  "%,d of %,d rules %s; sigma_rules, with the same arguments, lists each with its reason. The first is %s",
                  reasons.size(),
                  entries.size(),
                  fate,
                  reasons.get(0).place.refuse("%s", reasons.get(0).reason).getMessage()));
    }
  }

  private Stream<Entry> withStatus(Status status) {
    return entries.stream().filter(entry -> entry.status == status);
  }

  /** Of each document in order: going by the events, which reads the table, or by its columns. */
  public List<Fate> fates(boolean byEvents) {
    IdentityHashMap<Rule, List<Route>> asked = new IdentityHashMap<>();
    withStatus(Status.RUNS).forEach(entry -> asked.put(entry.rule, entry.routes));
    Coverage coverage =
        byEvents
            ? Coverage.byEvents(detections::compile, rules, asked, events, events.build().context())
            : Coverage.bySchema(detections::compile, rules);
    List<Fate> fates = new ArrayList<>();
    for (Entry entry : entries) {
      String gap = entry.status == Status.RUNS ? coverage.gapOf(entry.rule, entry.routes) : null;
      fates.add(
          new Fate(
              entry.rule.header(),
              placeOf(entry),
              entry.status,
              entry.refusal == null ? gap : entry.refusal.reason()));
    }
    return fates;
  }

  /**
   * A row for each document. Its SQL reads from {@code table}. That is written, and the events are
   * looked at, only if a column needs it.
   */
  public Plan listing(String table) {
    IdentityHashMap<Entry, Fate> fates = new IdentityHashMap<>();
    Map<Column, Function<Entry, @Nullable Object>> columns = new LinkedHashMap<>();
    for (var field : Matches.HEADER) {
      int position = columns.size();
      columns.put(
          Column.fresh(field.name(), field.type()),
          entry -> Matches.describe(entry.rule.header()).get(position));
    }
    columns.put(text("status"), entry -> Bytes.of(entry.status.toString()));
    Column reason = text("reason");
    columns.put(reason, entry -> Matches.boxed(Objects.requireNonNull(fates.get(entry)).reason));
    columns.put(text("file"), entry -> Bytes.of(placeOf(entry).file()));
    columns.put(Column.fresh("line", Primitive.INTEGER), entry -> (long) placeOf(entry).line());
    columns.put(text("sql"), entry -> Matches.boxed(sqlOf(entry, table)));
    Column couldMatch = Column.fresh("could_match", Primitive.BOOLEAN);
    columns.put(
        couldMatch, entry -> Objects.requireNonNull(fates.get(entry)).couldMatch() ? 1L : 0L);
    columns.put(text("mapping"), entry -> Bytes.of(events.mapping().name()));
    return new Plan.External(
        "sigma_rules",
        List.copyOf(columns.keySet()),
        entries.size(),
        (wanted, context) -> {
          if (wanted.contains(reason) || wanted.contains(couldMatch)) {
            Iterator<Fate> found = fates(true).iterator();
            entries.forEach(entry -> fates.put(entry, found.next()));
          }
          Iterator<Entry> remaining = entries.iterator();
          return BatchSource.serial(
              () ->
                  () -> {
                    List<List<@Nullable Object>> rows = new ArrayList<>();
                    while (remaining.hasNext() && rows.size() < Batch.MAX_ROWS) {
                      Entry entry = remaining.next();
                      List<@Nullable Object> row = new ArrayList<>();
                      wanted.forEach(
                          column ->
                              row.add(Objects.requireNonNull(columns.get(column)).apply(entry)));
                      rows.add(row);
                    }
                    return rows.isEmpty()
                        ? null
                        : Batch.of(wanted.stream().map(Column::type).toList(), rows);
                  });
        });
  }

  private static Column text(String name) {
    return Column.fresh(name, Primitive.VARCHAR);
  }

  private static SourceLine placeOf(Entry entry) {
    return entry.refusal == null ? entry.rule.header().place() : entry.refusal.place();
  }

  /** The events of a detection rule, or the matches of a correlation. */
  private @Nullable String sqlOf(Entry entry, String table) {
    if (entry.routes.isEmpty()) {
      return null;
    }
    Plan plan =
        entry.rule instanceof Rule.Detection
            ? events.where(entry.routes.get(0).condition())
            : Matches.of(entry.routes, events);
    return PlanSql.of(plan, events.table(), table);
  }

  private Entry compile(Rule rule) {
    if (rule instanceof Rule.Unreadable unreadable) {
      return new Entry(rule, Status.INVALID, unreadable.refusal(), List.of());
    }
    try {
      if (rule instanceof Rule.Filter filter) {
        if (only(Rule.Detection.class).noneMatch(filter::appliesTo)) {
          throw rule.header()
              .place()
              .refuse("The filter narrows no detection rule. Check its rules and its log source.");
        }
        return new Entry(rule, Status.FILTER, null, List.of());
      }
      return new Entry(rule, reports(rule) ? Status.RUNS : Status.INPUT, null, routesOf(rule));
    } catch (RuleException refusal) {
      return new Entry(rule, Status.UNEVALUABLE, refusal, List.of());
    }
  }

  private List<Route> routesOf(Rule rule) {
    if (rule instanceof Rule.Correlation correlation) {
      return Correlations.routesOf(correlation, events, detections, rules);
    }
    Detections.Compiled compiled = detections.compile((Rule.Detection) rule);
    return List.of(new Route(rule, compiled.source(), compiled.detection(), List.of()));
  }

  private boolean reports(Rule rule) {
    List<Rule.Correlation> above =
        correlations.stream()
            .filter(user -> user.rules().stream().anyMatch(rule.header()::isCalled))
            .toList();
    return above.isEmpty() || above.stream().anyMatch(Rule.Correlation::generates);
  }

  private <T> Stream<T> only(Class<T> kind) {
    return rules.stream().filter(kind::isInstance).map(kind::cast);
  }
}
