package dev.skipstone.sigma.plan;

import dev.skipstone.engine.aggregate.Aggregates;
import dev.skipstone.engine.plan.AggregateCall;
import dev.skipstone.engine.plan.WindowCall;
import dev.skipstone.engine.plan.WindowCall.Edge;
import dev.skipstone.engine.plan.WindowCall.Side;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.sigma.detect.SigmaExprs;
import dev.skipstone.sigma.plan.Route.Step;
import dev.skipstone.sigma.rule.CorrelationType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges all correlations of one depth together, by window functions. Each is judged at each of its
 * events, over those of the same group from one timespan earlier to that instant. The rows of other
 * routes pass through.
 */
final class Stage {
  private static final Literal NO_TEXT = new Literal(null, Primitive.VARCHAR);
  private static final Literal NO_WHOLE = new Literal(null, Primitive.BIGINT);
  private static final Literal NO_NUMBER = new Literal(null, Primitive.DOUBLE);

  private final Pipeline pipeline;
  private final SigmaExprs build;
  private final int stage;
  private final Column micros;
  private final List<Step> steps;
  private final List<Column> group = new ArrayList<>();
  private final Column text;
  private final Column number;
  private final Column matched;

  /** The calls of the next window. Correlations that ask the same of the same span share one. */
  private final Map<Measure, WindowCall> pending = new LinkedHashMap<>();

  /** An aggregate over the span up to each row's instant, or if strict to just before it. */
  private record Measure(
      String function, boolean distinct, List<Expr> arguments, long span, boolean isStrict) {}

  private Stage(Pipeline pipeline, int stage, Column micros) {
    this.pipeline = pipeline;
    this.build = pipeline.build;
    this.stage = stage;
    this.micros = micros;
    this.steps =
        pipeline.routes.stream()
            .map(route -> route.stepAt(stage))
            .filter(Objects::nonNull)
            .toList();
    pipeline.keep(byStep(this::isCounted, Literal.TRUE));
    // Numbered anew, so that the same rules give the same plan.
    List<Long> ids = steps.stream().map(Step::id).distinct().toList();
    // Rows that pass through have no key, and are spread by time so that no partition is large.
    group.add(
        pipeline.define(
            "correlation",
            build.call(
                Expr.Call.COALESCE,
                byStep(step -> SigmaExprs.number(ids.indexOf(step.id())), NO_WHOLE),
                micros)));
    int keys = steps.stream().mapToInt(step -> step.keys().size()).max().orElse(0);
    for (int i = 0; i < Math.max(1, keys); i++) {
      int key = i;
      group.add(
          pipeline.define(
              "key",
              byStep(
                  step -> key < step.keys().size() ? step.keys().get(key) : SigmaExprs.text(""),
                  NO_TEXT)));
    }
    this.text = pipeline.define("text", byStep(this::textOf, NO_TEXT));
    this.number = pipeline.define("number", byStep(this::numberOf, NO_NUMBER));
    Column ofRoute =
        pipeline.define(
            "matched",
            byStep(step -> step.rule().type().isTemporal() ? step.matched() : null, NO_WHOLE));
    this.matched = steps.stream().anyMatch(Step::merges) ? merge(ofRoute) : ofRoute;
  }

  /**
   * Keeps one row of an event that brings the same values to a group by several routes, and gives
   * the rules that any of them matched.
   */
  private Column merge(Column ofRoute) {
    Column first = call(new Measure("min", false, List.of(pipeline.route), 0, false));
    Column ofEvent = call(new Measure("bit_or", false, List.of(ofRoute), 0, false));
    addWindow(Stream.concat(group.stream(), Stream.of(pipeline.eventId(), text, number)).toList());
    Expr isFirst = build.call(Expr.Call.EQUAL, pipeline.route, first);
    pipeline.keep(byStep(step -> step.merges() ? isFirst : null, Literal.TRUE));
    return pipeline.define("matched", byStep(step -> step.merges() ? ofEvent : ofRoute, NO_WHOLE));
  }

  /** Drops the rows at which their correlation does not hold, and gives the measure of the rest. */
  static Column add(Pipeline pipeline, int stage, Column micros) {
    return new Stage(pipeline, stage, micros).judge();
  }

  private Column judge() {
    IdentityHashMap<Step, Expr> measures = new IdentityHashMap<>();
    List<Step> ordered = new ArrayList<>();
    IdentityHashMap<Step, Expr> alike = new IdentityHashMap<>();
    steps.stream()
        .filter(Stage::measuresShare)
        .forEach(step -> alike.put(step, inSpan(step, "count", false)));
    addWindow(Stream.concat(group.stream(), Stream.of(text)).toList());
    for (Step step : steps) {
      Expr measure =
          alike.containsKey(step) ? percentOfAll(alike.get(step), step) : measureOf(step);
      if (measure == null) {
        ordered.add(step);
      } else {
        measures.put(step, measure);
      }
    }
    if (!ordered.isEmpty()) {
      Expr elapsed = build.call("-", micros, latestStart(ordered));
      for (Step step : ordered) {
        measures.put(
            step,
            build.choose(
                build.call("<=", elapsed, SigmaExprs.number(spanOf(step))),
                SigmaExprs.number(step.rule().rules().size()),
                NO_WHOLE));
      }
    }
    addWindow(group);
    Column measure =
        pipeline.define(
            "measure",
            byStep(
                step -> build.tryCast(Objects.requireNonNull(measures.get(step)), Primitive.DOUBLE),
                NO_NUMBER));
    pipeline.keep(byStep(step -> meetsLimits(measure, step), Literal.TRUE));
    return measure;
  }

  private static boolean measuresShare(Step step) {
    return step.rule().fraction() == null;
  }

  private static boolean comparesTexts(Step step) {
    return step.rule().type() == CorrelationType.VALUE_COUNT || measuresShare(step);
  }

  private Expr percentOfAll(Expr count, Step step) {
    return build.call(
        "/", build.call("*", count, SigmaExprs.number(100.0)), inSpan(step, "count", false));
  }

  /** Null for an ordered correlation, which takes a window for each of its rules but the first. */
  private @Nullable Expr measureOf(Step step) {
    return switch (step.rule().type()) {
      case EVENT_COUNT -> inSpan(step, "count", false);
      case VALUE_COUNT -> inSpan(step, "count", true, text);
      case VALUE_SUM -> inSpan(step, "sum", false, number);
      case VALUE_AVG -> inSpan(step, "avg", false, number);
      case VALUE_MEDIAN, VALUE_PERCENTILE ->
          inSpan(
              step,
              "quantile_cont",
              false,
              number,
              SigmaExprs.number(Objects.requireNonNull(step.rule().fraction())));
      case TEMPORAL -> build.call("bit_count", inSpan(step, "bit_or", false, matched));
      case TEMPORAL_ORDERED -> null;
    };
  }

  /** At each event of a correlation's last rule: the latest start of a run through all in order. */
  private Column latestStart(List<Step> ordered) {
    long span = ordered.stream().mapToLong(Stage::spanOf).max().orElseThrow();
    int longest = ordered.stream().mapToInt(step -> step.rule().rules().size()).max().orElseThrow();
    Column start = pipeline.define("start", ifMatched(0, micros));
    for (int i = 1; i < longest; i++) {
      int position = i;
      Column finished = start;
      Expr continued =
          ifMatched(
              position, call(new Measure("max", false, List.of(start), Math.max(1, span), true)));
      addWindow(group);
      start =
          pipeline.define(
              "start",
              byStep(
                  step -> position < step.rule().rules().size() ? continued : finished, NO_WHOLE));
    }
    return start;
  }

  private Expr ifMatched(int position, Expr value) {
    return build.choose(
        build.call(
            "<>", build.call("&", matched, Correlations.bit(position)), SigmaExprs.number(0)),
        value,
        NO_WHOLE);
  }

  private Expr isCounted(Step step) {
    List<Expr> needed = new ArrayList<>(List.of(SigmaExprs.isPresent(micros)));
    Stream.concat(step.keys().stream(), step.values().stream())
        .map(SigmaExprs::isPresent)
        .forEach(needed::add);
    Expr value = numberOf(step);
    if (value != null) {
      needed.add(build.call("isfinite", value));
    }
    return SigmaExprs.all(needed);
  }

  /** Several fields become one text that differs whenever any of them does. */
  private @Nullable Expr textOf(Step step) {
    if (!comparesTexts(step)) {
      return null;
    }
    return step.values().stream()
        .reduce(
            (first, second) ->
                build.call(
                    "concat", build.call("length", first), SigmaExprs.text(":"), first, second))
        .orElseThrow();
  }

  private @Nullable Expr numberOf(Step step) {
    return step.values().isEmpty() || comparesTexts(step)
        ? null
        : build.tryCast(step.values().get(0), Primitive.DOUBLE);
  }

  private Expr meetsLimits(Column measure, Step step) {
    return SigmaExprs.all(
        step.rule().limits().entrySet().stream()
            .map(limit -> build.call(limit.getKey(), measure, SigmaExprs.number(limit.getValue())))
            .toList());
  }

  private Column inSpan(Step step, String function, boolean distinct, Expr... arguments) {
    return call(new Measure(function, distinct, List.of(arguments), spanOf(step), false));
  }

  private Column call(Measure measure) {
    return pending.computeIfAbsent(measure, this::bind).call().output();
  }

  private WindowCall bind(Measure measure) {
    Aggregates.Bound bound =
        Aggregates.resolve(measure.function, measure.arguments, build.context());
    return new WindowCall(
        new AggregateCall(
            bound.function(),
            bound.arguments(),
            measure.distinct,
            pipeline.mayCount(),
            List.of(),
            Column.fresh(measure.function, bound.type())),
        new WindowCall.Frame(
            WindowCall.Unit.RANGE,
            new Edge(Side.PRECEDING, SigmaExprs.number(measure.span)),
            measure.isStrict
                ? new Edge(Side.PRECEDING, SigmaExprs.number(1))
                : new Edge(Side.CURRENT, null),
            WindowCall.Exclusion.NO_OTHERS),
        false);
  }

  private void addWindow(List<Column> partition) {
    if (!pending.isEmpty()) {
      pipeline.window(partition, micros, List.copyOf(pending.values()));
      pending.clear();
    }
  }

  private Expr byStep(Function<Step, @Nullable Expr> valueOf, Literal otherwise) {
    return pipeline.byRoute(
        route -> {
          Step step = route.stepAt(stage);
          return step == null ? null : valueOf.apply(step);
        },
        otherwise);
  }

  private static long spanOf(Step step) {
    return TimeUnit.MICROSECONDS.convert(step.rule().timespan());
  }
}
