package dev.skipstone.sigma.compile;

import dev.skipstone.io.type.Bytes;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.sigma.rule.Rule;
import dev.skipstone.sigma.yaml.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rules compiled for one table: what becomes of each, and the plan of their matches. */
public final class RuleSet {
  /** What every match and every listed rule starts with. */
  public static final List<Field> HEADER =
      List.of(
          new Field("rule_id", Primitive.VARCHAR),
          new Field("title", Primitive.VARCHAR),
          new Field("level", Primitive.VARCHAR),
          new Field("author", Primitive.VARCHAR),
          new Field("tags", new DataType.ListOf(Primitive.VARCHAR)));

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
    INVALID
  }

  /**
   * A document's fate, with the reason if it is left out, and otherwise its own plan if it has one.
   */
  public record Entry(
      Rule.Header header, Status status, @Nullable Refusal refusal, @Nullable Plan plan) {}

  private final Source source;
  private final Events events;
  private final List<Rule> rules;
  private final List<Rule.Filter> filters;
  private final Detections detections;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Detections.Compiled> reported = new ArrayList<>();
  private final List<Plan> correlations = new ArrayList<>();

  /**
   * Rules that are not {@code wanted} are left unlisted, though a correlation can still use them.
   */
  public RuleSet(
      List<Rule> rules, java.util.function.Predicate<Rule.Header> wanted, Source source) {
    this.source = source;
    this.rules = rules;
    this.events = source.read();
    this.filters = only(Rule.Filter.class);
    this.detections = new Detections(events, filters);
    List<Rule.Correlation> users = only(Rule.Correlation.class);
    for (Rule rule : rules) {
      if (rule instanceof Rule.Unreadable unreadable) {
        entries.add(new Entry(rule.header(), Status.INVALID, unreadable.refusal(), null));
      } else if (rule instanceof Rule.Filter) {
        entries.add(new Entry(rule.header(), Status.FILTER, null, null));
      } else if (wanted.test(rule.header())) {
        List<Rule.Correlation> above =
            users.stream()
                .filter(user -> user.rules().stream().anyMatch(rule.header()::isCalled))
                .toList();
        entries.add(
            compile(rule, above.isEmpty() || above.stream().anyMatch(Rule.Correlation::generates)));
      }
    }
  }

  public List<Entry> entries() {
    return entries;
  }

  /** A row for each rule and event that it matches. */
  public Plan matches() {
    List<Plan> parts = new ArrayList<>(correlations);
    if (!reported.isEmpty() || parts.isEmpty()) {
      parts.add(0, Matches.ofDetections(reported, source.rows(events, Expr.Literal.TRUE), events));
    }
    return Steps.union(parts);
  }

  /** A query that gives the matches of one rule. */
  public @Nullable String sqlOf(Entry entry) {
    return entry.plan() == null ? null : source.sqlOf(entry.plan());
  }

  /** The values of {@link #HEADER}, as the engine boxes them. */
  public static List<@Nullable Object> describe(Rule.Header header) {
    return Arrays.asList(
        boxed(header.id()),
        boxed(header.title()),
        boxed(header.level()),
        boxed(header.author()),
        header.tags().stream().map(Bytes::of).toList());
  }

  public static @Nullable Object boxed(@Nullable String text) {
    return text == null ? null : Bytes.of(text);
  }

  private Entry compile(Rule rule, boolean reports) {
    try {
      Plan plan;
      if (rule instanceof Rule.Correlation correlation) {
        plan =
            Matches.ofCorrelation(
                correlation,
                new Correlations(source, rules, filters).compile(correlation, List.of()),
                source.build);
        correlations.addAll(reports ? List.of(plan) : List.of());
      } else {
        Detections.Compiled compiled = detections.compile((Rule.Detection) rule);
        plan = source.rows(events, compiled.condition());
        reported.addAll(reports ? List.of(compiled) : List.of());
      }
      return new Entry(rule.header(), reports ? Status.RUNS : Status.INPUT, null, plan);
    } catch (Refusal refusal) {
      return new Entry(rule.header(), Status.UNEVALUABLE, refusal, null);
    }
  }

  private <T> List<T> only(Class<T> kind) {
    return rules.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
