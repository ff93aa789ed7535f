package dev.skipstone.hunt.indicator;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.sigma.HuntOptions;
import dev.skipstone.sigma.detect.EventTable;
import dev.skipstone.sigma.detect.SigmaExprs;
import dev.skipstone.sigma.mapping.Mapping;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;

/** {@code indicator_scan}: a row for each event, field and indicator of a feed. */
public final class IndicatorScan implements TableTransform {
  private static final List<String> OPTIONS =
      Plans.concat(List.of("indicators"), HuntOptions.OF_TIME);

  private static final int MOST_PROBLEMS_SHOWN = 10;

  @Override
  public Set<String> names() {
    return Set.of("indicator_scan");
  }

  @Override
  public Plan bind(
      String name, List<Input> tables, Map<String, Expr.Literal> named, Context context) {
    HuntOptions options = new HuntOptions(name, named, OPTIONS, context);
    Feed feed = feedOf(options, context);
    warnOf(feed, context);
    List<Plan> sweeps =
        tables.stream()
            .map(
                table ->
                    matches(
                        feed, eventsOf(table.rows(), options), table.label(), tables.size() > 1))
            .toList();
    return Plans.unionAll(sweeps);
  }

  public static Feed feedOf(HuntOptions options, Context context) {
    return Feed.load(options.paths("indicators", "a file of indicators", "feed.txt"), context);
  }

  public static void warnOf(Feed feed, Context context) {
    List<String> problems = Plans.map(feed.problems(), Object::toString);
    if (!problems.isEmpty()) {
      context.warn(
          "Not looked for: "
              + String.join(
                  " ", problems.subList(0, Math.min(MOST_PROBLEMS_SHOWN, problems.size())))
              + (problems.size() > MOST_PROBLEMS_SHOWN
                  ? " skipstone hunt lists all " + problems.size() + "."
                  : ""));
    }
  }

  /** With the time wherever any built-in mapping would find it. */
  public static EventTable eventsOf(Plan table, HuntOptions options) {
    Mapping timed =
        Mapping.BUILT_IN.stream()
            .map(Mapping::builtIn)
            .filter(mapping -> options.findsTime(table, mapping))
            .findFirst()
            .orElse(Mapping.builtIn("none"));
    return options.eventsOf(table, timed);
  }

  /** The events of tables that have other columns can stand together only {@code asVariant}. */
  public static Plan matches(Feed feed, EventTable events, String table, boolean asVariant) {
    SigmaExprs build = events.build();
    Expr event = events.event();
    Expr found = build.call("find_indicators", event, feed.literal());
    Column list = Column.fresh("matches", found.type());
    Column match = Column.fresh("match", found.type().children().get(0).type());
    Plan passing = events.where(build.call("has_indicator", event, feed.literal()));
    Plan each =
        new Plan.Unnest(
            Plans.extend(passing, Map.of(list, found)), Map.of(match, list), null, false);
    Map<Column, Expr> outputs = new LinkedHashMap<>();
    BiConsumer<String, Expr> output =
        (name, value) -> outputs.put(Column.fresh(name, value.type()), value);
    output.accept("table", SigmaExprs.text(table));
    for (int i = 0; i < match.type().children().size(); i++) {
      output.accept(match.type().children().get(i).name(), new Expr.FieldOf(match, i));
    }
    output.accept(
        "time",
        Objects.requireNonNullElse(events.time(), new Expr.Literal(null, Primitive.TIMESTAMPTZ)));
    output.accept("event", asVariant ? build.tryCast(event, Primitive.VARIANT) : event);
    return new Plan.Project(each, outputs);
  }
}
