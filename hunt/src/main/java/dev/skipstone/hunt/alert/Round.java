package dev.skipstone.hunt.alert;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.engine.Execution;
import dev.skipstone.engine.operator.ChainedReader;
import dev.skipstone.engine.plan.AggregateCall;
import dev.skipstone.engine.plan.Exprs;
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
import java.util.Optional;
import java.util.concurrent.TimeUnit;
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

  private final Target target;
  private final Source source;
  private final Instant detected;
  private final Context context;
  private final TableWriter writer;
  private final Watermarks watermarks;
  private final List<String> definitions = new ArrayList<>();

  /** They run one after another, since they share the source's columns. */
  private final List<Plan> scans = new ArrayList<>();

  private boolean isBehind;

  private boolean goesBack;
  private long raised;

  /** The alerts go to the Delta table at {@code location}, which is made if need be. */
  public Round(
      TableTransform.Input table,
      HuntOptions options,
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
    this.watermarks =
        new Watermarks(
            stored == null ? Map.of() : Committer.of("delta").markers(stored, context),
            source.identity() + " " + options.choiceOfEvents(),
            location);
    this.target = Target.of(table.label(), source.rows, options, () -> mappingOf(options), context);
    if (target.rules() != null) {
      planRules(target.rules());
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
    return source.hasVersions() ? source.identity() + " " + source.version() : null;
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
            commit -> watermarks.advance(definitions, source.version(), commit));
    return raised;
  }

  public long raised() {
    return raised;
  }

  private void planFeed(Feed feed) {
    String definition =
        "indicators "
            + feed.indicators().stream()
                .sorted()
                .map(Object::toString)
                .collect(Collectors.joining(" "));
    definitions.add(definition);
    Source.Part part = unseen(watermarks.of(definition));
    if (part != null) {
      add(
          IndicatorScan.matches(feed, target.events().over(part.rows()), target.label(), true),
          part.isExact());
    }
  }

  /** Rules that have got equally far share a scan. */
  private void planRules(RuleSet rules) {
    Map<Optional<Long>, List<RuleSet.Running>> byWatermark = new LinkedHashMap<>();
    for (RuleSet.Running rule : rules.running()) {
      definitions.add(rule.definition());
      byWatermark
          .computeIfAbsent(
              Optional.ofNullable(watermarks.of(rule.definition())), key -> new ArrayList<>())
          .add(rule);
    }
    byWatermark.forEach(
        (watermark, group) -> {
          Source.Part part = unseen(watermark.orElse(null));
          if (part != null) {
            plan(rules, group, part);
          }
        });
  }

  @SuppressWarnings("ReferenceEquality") // Plans are large, and the whole source is one object.
  private void plan(RuleSet rules, List<RuleSet.Running> group, Source.Part part) {
    EventTable unseen = rules.events().over(part.rows());
    if (part.rows() == source.rows) {
      add(rules.matches(among(group), unseen), false);
      return;
    }
    List<RuleSet.Running> correlations =
        group.stream().filter(rule -> rule.span() != null).toList();
    if (correlations.size() < group.size()) {
      add(rules.matches(among(group).and(among(correlations).negate()), unseen), part.isExact());
    }
    long[] times = correlations.isEmpty() ? null : timesOf(unseen);
    if (times != null) {
      // A new event counts at later ones too, for a span, and each of those needs a span before it.
      long span =
          correlations.stream()
              .mapToLong(rule -> TimeUnit.MICROSECONDS.convert(requireNonNull(rule.span())))
              .max()
              .orElseThrow();
      EventTable around =
          rules
              .events()
              .between(
                  LongMath.saturatedSubtract(times[0], span),
                  LongMath.saturatedAdd(times[1], span + 1));
      Plan matches = rules.matches(among(correlations), around);
      Expr first = new Expr.Literal(times[0], DataType.Primitive.TIMESTAMPTZ);
      add(
          new Plan.Filter(
              matches, around.build().call(">=", AlertRows.column(matches, "time"), first)),
          false);
    }
  }

  private static Predicate<Rule.Header> among(List<RuleSet.Running> rules) {
    return rules.stream().map(RuleSet.Running::header).collect(Collectors.toSet())::contains;
  }

  /** The first and the last, or null if no event has a time. */
  private long @Nullable [] timesOf(EventTable events) {
    Expr.Column time = Expr.Column.fresh("time", DataType.Primitive.TIMESTAMPTZ);
    List<AggregateCall> ends =
        Stream.of("min", "max")
            .map(
                end ->
                    new AggregateCall(
                        end, List.of(time), false, null, List.of(), Exprs.copyOf(time)))
            .toList();
    Plan timed =
        new Plan.Project(
            events.where(Expr.Literal.TRUE), Map.of(time, requireNonNull(events.time())));
    List<@Nullable Object> row =
        requireNonNull(Execution.firstRow(new Plan.Aggregate(timed, List.of(), ends), context));
    return row.get(0) instanceof Long first && row.get(1) instanceof Long last
        ? new long[] {first, last}
        : null;
  }

  private Source.@Nullable Part unseen(@Nullable Long watermark) {
    isBehind |= !source.hasVersions() || watermark == null || watermark != source.version();
    goesBack |= !source.hasVersions() || watermark == null;
    return source.after(watermark, context);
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
