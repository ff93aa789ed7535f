package dev.skipstone.hunt.alert;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.engine.Execution;
import dev.skipstone.engine.operator.ChainedReader;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.expr.Expr;
import dev.skipstone.hunt.indicator.Feed;
import dev.skipstone.hunt.indicator.IndicatorScan;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import dev.skipstone.layout.TableWriter;
import dev.skipstone.layout.WriteSpec;
import dev.skipstone.planner.commit.Committer;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.sigma.HuntOptions;
import dev.skipstone.sigma.detect.EventTable;
import dev.skipstone.sigma.mapping.Mapping;
import dev.skipstone.sigma.plan.RuleSet;
import dev.skipstone.sigma.rule.Rule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a table of alerts up to date with one source. The new alerts and the record of how far the
 * hunt got are one commit, so a kill at any moment loses and repeats nothing.
 */
public final class Round {
  private static final String MAPPING = "mapping ";
  private static final String INDICATORS = "indicators";

  private final Target target;
  private final Source source;
  private final Instant detected;
  private final Context context;
  private final TableWriter writer;
  private final Watermarks watermarks;
  private final List<String> definitions = new ArrayList<>();

  /** How far any hunt has got with a rule's id or with indicators, however they were defined. */
  private final Watermarks furthest;

  private final List<String> causes = new ArrayList<>();

  /** They run one after another, since they share the source's columns. */
  private final List<Plan> scans = new ArrayList<>();

  private boolean isBehind;

  private boolean goesBack;
  private long raised;

  /** The alerts go to the Delta table at {@code location}, which is made if need be. */
  public Round(
      TableTransform.Input table,
      Map<String, Expr.Literal> arguments,
      String location,
      Instant detected,
      Context context) {
    this.detected = detected;
    this.context = context;
    // Opened first, so that no watermark can be of a later version than the source's.
    this.writer =
        TableWriter.open("delta", WriteSpec.to(location).withMode(WriteSpec.Mode.APPEND), context);
    this.source = new Source(table.label(), table.rows());
    Snapshot stored = writer.base();
    if (stored != null
        && !AlertRows.areColumnsOf(Plans.map(stored.columns(), StoredField::field))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s is not a table of alerts: it has other columns. Give a new folder, or a table that a hunt has made.",
          location);
    }
    Map<String, Long> markers =
        stored == null ? Map.of() : Committer.of("delta").markers(stored, context);
    HuntOptions options = new HuntOptions("hunt", arguments, Target.OPTIONS, context);
    this.watermarks =
        new Watermarks(markers, source.identity() + " " + options.choiceOfEvents(), location);
    this.furthest = new Watermarks(markers, source.table(), location);
    this.target = Target.of(table.label(), source.rows, options, () -> mappingOf(options), context);
    if (target.rules() != null) {
      planRules(target.rules(), timeless(target.rules(), arguments));
    }
    if (target.feed() != null) {
      planFeed(target.feed());
    }
  }

  /** What was recognised is remembered, so that no old event has to be read for that. */
  private @Nullable Mapping mappingOf(HuntOptions options) {
    if (!options.isAuto()) {
      return options.mappingFor(source.rows);
    }
    Mapping known =
        Mapping.recognised(
            Mapping.RECOGNISED.stream()
                .filter(name -> watermarks.of(MAPPING + name) != null)
                .toList());
    Mapping mapping = known != null ? known : options.mappingFor(source.rows);
    // In a table without events every mapping fits, which says nothing.
    if (mapping != null && !mapping.name().equals(String.join(", ", Mapping.RAW))) {
      Stream.of(mapping.name().split(", ")).forEach(name -> definitions.add(MAPPING + name));
    }
    return mapping;
  }

  /**
   * A time such as 7d is another instant in each run, which must not make the rules look changed.
   */
  private RuleSet timeless(RuleSet rules, Map<String, Expr.Literal> arguments) {
    Map<String, Expr.Literal> others = new LinkedHashMap<>(arguments);
    return others.remove("since") == null
        ? rules
        : new HuntOptions("hunt", others, Target.OPTIONS, context)
            .compile(target.documents(), source.rows, rules.events().mapping());
  }

  public Target target() {
    return target;
  }

  /** Whether some rule or feed has to see all of the source, and not only what is new. */
  public boolean goesBack() {
    return goesBack;
  }

  /** The version of a table, if a hunt can follow its commits; else null. */
  public static @Nullable String versionOf(Plan table) {
    Source source = new Source("", table);
    return source.hasVersions() ? source.table() + " " + source.version() : null;
  }

  /** Returns how many alerts are new. Fails with a conflict if another hunt commits first. */
  public long run() {
    if (!isBehind && writer.base() != null) {
      return 0;
    }
    Iterator<Plan> left = scans.iterator();
    raised =
        writer.insertMarked(
            AlertRows.COLUMNS,
            BatchSource.serial(
                () ->
                    new ChainedReader(
                        () -> left.hasNext() ? Execution.start(left.next(), context) : null)),
            commit -> {
              watermarks.advance(definitions, source.version(), commit);
              furthest.advance(causes, source.version(), commit);
            });
    return raised;
  }

  public long raised() {
    return raised;
  }

  /**
   * The version up to which something has seen the source, and whether nothing like it saw more.
   */
  private record Position(@Nullable Long version, boolean isFurthest) {}

  /** A rule that was changed and changed back must not repeat what its other form has raised. */
  private Position positionOf(String cause, String definition) {
    causes.add(cause);
    definitions.add(definition);
    Long version = watermarks.of(definition);
    isBehind |= !source.hasVersions() || version == null || version != source.version();
    goesBack |= !source.hasVersions() || version == null;
    return new Position(version, version != null && version.equals(furthest.of(cause)));
  }

  private void planFeed(Feed feed) {
    Position position =
        positionOf(
            INDICATORS,
            feed.indicators().stream()
                .sorted()
                .map(Object::toString)
                .collect(Collectors.joining(" ", INDICATORS + " ", "")));
    Source.Part part = source.after(position.version, context);
    if (part != null) {
      planByEvent(
          events -> IndicatorScan.matches(feed, events, target.label(), true),
          target.events(),
          part,
          position);
    }
  }

  /** Rules that have got equally far share a scan. */
  private void planRules(RuleSet rules, RuleSet defining) {
    Map<Position, List<RuleSet.Running>> byPosition = new LinkedHashMap<>();
    for (RuleSet.Running rule : defining.running()) {
      byPosition
          .computeIfAbsent(
              positionOf("rule " + rule.header().id(), rule.definition()), key -> new ArrayList<>())
          .add(rule);
    }
    byPosition.forEach((position, group) -> plan(rules, group, position));
  }

  private void plan(RuleSet rules, List<RuleSet.Running> group, Position position) {
    Source.Part part = source.after(position.version, context);
    if (part == null) {
      return;
    }
    // With nothing to leave out, correlations share the scan of the other rules.
    List<RuleSet.Running> correlations =
        group.stream().filter(rule -> rule.span() != null && !source.isAll(part)).toList();
    if (correlations.size() < group.size()) {
      Predicate<Rule.Header> others = among(group).and(among(correlations).negate());
      planByEvent(events -> rules.matches(others, events), rules.events(), part, position);
    }
    if (!correlations.isEmpty()) {
      planCorrelations(rules, correlations, part);
    }
  }

  /**
   * Where the matches are compared with the stored alerts, every event that equals one of the part
   * has to be counted. Those have its times.
   */
  private void planByEvent(
      Function<EventTable, Plan> matches, EventTable all, Source.Part part, Position position) {
    if (part.isExact() && position.isFurthest) {
      add(matches.apply(all.over(part.rows())), true);
      return;
    }
    Times times = source.isAll(part) ? null : Times.of(all.over(part.rows()), context);
    add(matches.apply(times != null && times.areOfAll() ? times.around(0, all) : all), false);
  }

  /** A new event counts at later ones too, for a span, and each of those needs a span before it. */
  private void planCorrelations(
      RuleSet rules, List<RuleSet.Running> correlations, Source.Part part) {
    Times times = Times.of(rules.events().over(part.rows()), context);
    if (times == null) {
      return;
    }
    long span =
        correlations.stream()
            .mapToLong(rule -> TimeUnit.MICROSECONDS.convert(requireNonNull(rule.span())))
            .max()
            .orElseThrow();
    EventTable around = times.around(span, rules.events());
    Plan matches = rules.matches(among(correlations), around);
    Expr first = new Expr.Literal(times.first(), DataType.Primitive.TIMESTAMPTZ);
    add(
        new Plan.Filter(
            matches, around.build().call(">=", AlertRows.column(matches, "time"), first)),
        false);
  }

  private static Predicate<Rule.Header> among(List<RuleSet.Running> rules) {
    return rules.stream().map(RuleSet.Running::header).collect(Collectors.toSet())::contains;
  }

  /** Unless the matches are sure to be new, those that are stored already are left out. */
  private void add(Plan matches, boolean areNew) {
    Plan alerts = AlertRows.of(matches, target.label(), detected, context);
    Snapshot stored = writer.base();
    scans.add(
        areNew || stored == null
            ? alerts
            : AlertRows.beyond(alerts, stored, target.label(), context));
  }
}
