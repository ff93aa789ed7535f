package dev.skipstone.sigma.plan;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.sigma.detect.EventTable;
import dev.skipstone.sigma.detect.SigmaExprs;
import dev.skipstone.sigma.rule.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of {@code sigma_scan}: one scan, then a {@link Stage} for each depth of correlation. */
final class Matches {
  /** What every match and every listed rule starts with. */
  static final List<Field> HEADER =
      List.of(
          new Field("rule_id", Primitive.VARCHAR),
          new Field("title", Primitive.VARCHAR),
          new Field("level", Primitive.VARCHAR),
          new Field("author", Primitive.VARCHAR),
          new Field("tags", new DataType.ListOf(Primitive.VARCHAR)));

  /** What helps to judge a match. */
  private static final List<Field> REMARKS =
      List.of(
          new Field("description", Primitive.VARCHAR),
          new Field("falsepositives", new DataType.ListOf(Primitive.VARCHAR)),
          new Field("references", new DataType.ListOf(Primitive.VARCHAR)));

  private Matches() {}

  static Plan of(List<Route> routes, EventTable events) {
    SigmaExprs build = events.build();
    Pipeline pipeline = new Pipeline(routes, events);
    Expr time = Objects.requireNonNullElse(events.time(), new Literal(null, Primitive.TIMESTAMPTZ));
    int stages = routes.stream().mapToInt(Route::stages).max().orElse(0);
    List<Column> measures = new ArrayList<>();
    if (stages > 0) {
      Column micros = pipeline.define("micros", build.call("epoch_us", time));
      for (int stage = 0; stage < stages; stage++) {
        measures.add(Stage.add(pipeline, stage, micros));
      }
    }
    Map<Column, Expr> outputs = new LinkedHashMap<>();
    BiConsumer<String, Expr> output =
        (name, value) -> outputs.put(Column.fresh(name, value.type()), value);
    List<Expr> header = byRule(pipeline, HEADER, Matches::describe);
    IntStream.range(0, HEADER.size())
        .forEach(i -> output.accept(HEADER.get(i).name(), header.get(i)));
    output.accept("event", events.event());
    output.accept("time", time);
    Expr group =
        pipeline.byRoute(route -> groupKey(route, build), new Literal(null, Primitive.VARCHAR));
    output.accept("group_key", group);
    output.accept(
        "measure",
        pipeline.byRoute(
            route -> route.stages() == 0 ? null : measures.get(route.stages() - 1),
            new Literal(null, Primitive.DOUBLE)));
    output.accept("alert_id", build.call("fingerprint", header.get(0), group, events.event()));
    List<Expr> remarks = byRule(pipeline, REMARKS, Matches::remarks);
    IntStream.range(0, REMARKS.size())
        .forEach(i -> output.accept(REMARKS.get(i).name(), remarks.get(i)));
    return new Plan.Project(pipeline.plan(), outputs);
  }

  private static List<Expr> byRule(
      Pipeline pipeline, List<Field> fields, Function<Rule.Header, List<@Nullable Object>> values) {
    return IntStream.range(0, fields.size())
        .mapToObj(
            i ->
                pipeline.byRoute(
                    route ->
                        new Literal(
                            values.apply(route.rule().header()).get(i), fields.get(i).type()),
                    new Literal(null, fields.get(i).type())))
        .toList();
  }

  private static List<@Nullable Object> remarks(Rule.Header header) {
    return Arrays.asList(
        boxed(header.description()),
        header.falsePositives().stream().map(Bytes::of).toList(),
        header.references().stream().map(Bytes::of).toList());
  }

  /** The values of {@link #HEADER}, as the engine boxes them. */
  static List<@Nullable Object> describe(Rule.Header header) {
    return Arrays.asList(
        boxed(header.id()),
        boxed(header.title()),
        boxed(header.level()),
        boxed(header.author()),
        header.tags().stream().map(Bytes::of).toList());
  }

  static @Nullable Object boxed(@Nullable String text) {
    return text == null ? null : Bytes.of(text);
  }

  private static @Nullable Expr groupKey(Route route, SigmaExprs build) {
    Route.Step last = route.stepAt(route.stages() - 1);
    if (last == null) {
      return null;
    }
    List<Expr> pairs = new ArrayList<>();
    for (int i = 0; i < last.keys().size(); i++) {
      pairs.add(SigmaExprs.text((i == 0 ? "" : ", ") + last.rule().groupBy().get(i) + "="));
      pairs.add(last.keys().get(i));
    }
    return pairs.isEmpty() ? SigmaExprs.text("") : build.call("concat", pairs);
  }
}
