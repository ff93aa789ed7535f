package dev.skipstone.sigma.plan;

import dev.skipstone.engine.plan.Exprs;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.SortKey;
import dev.skipstone.engine.plan.WindowCall;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.sigma.detect.EventTable;
import dev.skipstone.sigma.detect.SigmaExprs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A plan that grows step by step from one scan. It has a row for each route and event on that
 * route, and every row keeps the table's columns.
 */
final class Pipeline {
  /** Up to this size, rules are tested one by one, and so also on a row group's dictionaries. */
  private static final int MOST_SEPARATE_NODES = 2000;

  /** The optimiser moves no larger condition through a projection. */
  private static final int MOST_INLINED_NODES = 1000;

  final List<Route> routes;
  final SigmaExprs build;

  /** The position of a row's route, from 1. */
  final Column route = Column.fresh("route", Primitive.BIGINT);

  private @Nullable Column mayCount;
  private @Nullable Column eventId;
  private Plan plan;

  Pipeline(List<Route> routes, EventTable events) {
    this.routes = routes;
    this.build = events.build();
    if (routes.size() <= 1) {
      plan = events.where(routes.isEmpty() ? Literal.FALSE : routes.get(0).condition());
      return;
    }
    Expr which = SigmaExprs.which(routes.stream().map(Route::condition).toList());
    plan = events.where(scanFilter(which));
    List<Route> correlated = routes.stream().filter(each -> each.stages() > 0).toList();
    if (!correlated.isEmpty() && correlated.size() < routes.size()) {
      Expr exact = SigmaExprs.any(correlated.stream().map(Route::condition).toList());
      mayCount =
          define(
              "may_count",
              Exprs.size(exact) <= MOST_INLINED_NODES
                  ? exact
                  : SigmaExprs.any(correlated.stream().map(Route::source).toList()));
    }
    if (routes.stream().flatMap(each -> each.steps().stream()).anyMatch(Route.Step::merges)) {
      eventId = define("event_id", build.call("uuid"));
    }
    Column positions = define("routes", which);
    plan = new Plan.Unnest(plan, Map.of(route, positions), null, false);
  }

  Plan plan() {
    return plan;
  }

  /** Adds a column. */
  Column define(String name, Expr value) {
    Map<Column, Expr> all = new LinkedHashMap<>();
    plan.outputs().forEach(column -> all.put(column, column));
    Column column = Column.fresh(name, value.type());
    all.put(column, value);
    plan = new Plan.Project(plan, all);
    return column;
  }

  void keep(Expr condition) {
    plan = condition.equals(Literal.TRUE) ? plan : new Plan.Filter(plan, condition);
  }

  void window(List<Column> partition, Column time, List<WindowCall> calls) {
    plan = new Plan.Window(plan, partition, List.of(new SortKey(time, false, false)), calls);
  }

  /**
   * True for at least the events that any correlation counts. As the filter of every window's call,
   * it tells the optimiser that a WHERE above may drop all other events in the scan.
   */
  @Nullable Column mayCount() {
    return mayCount;
  }

  /** The same in all rows of one event. There is one only if a step merges. */
  Column eventId() {
    return Objects.requireNonNull(eventId);
  }

  /** For each row, the value that its route gives. All have the type of {@code otherwise}. */
  Expr byRoute(Function<Route, @Nullable Expr> valueOf, Literal otherwise) {
    List<Expr> values =
        routes.stream()
            .map(each -> Objects.requireNonNullElse(valueOf.apply(each), otherwise))
            .toList();
    Map<Expr, List<Expr>> positions = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      positions
          .computeIfAbsent(values.get(i), value -> new ArrayList<>())
          .add(SigmaExprs.number(i + 1));
    }
    if (positions.size() <= 1) {
      return values.isEmpty() ? otherwise : values.get(0);
    }
    if (values.stream().allMatch(Literal.class::isInstance)) {
      List<@Nullable Object> constants = new ArrayList<>();
      values.forEach(value -> constants.add(((Literal) value).value()));
      return build.call(
          "list_extract", new Literal(constants, new DataType.ListOf(otherwise.type())), route);
    }
    positions.remove(otherwise);
    List<Expr> branches = new ArrayList<>();
    positions.forEach((value, taking) -> branches.addAll(List.of(build.in(route, taking), value)));
    branches.add(otherwise);
    return build.call(Expr.Call.CASE, branches);
  }

  /** Passes just the events on some route, so that only their other columns are decoded. */
  private Expr scanFilter(Expr which) {
    Map<Expr, List<Expr>> bySource = new LinkedHashMap<>();
    routes.forEach(
        each ->
            bySource
                .computeIfAbsent(each.source(), source -> new ArrayList<>())
                .add(each.detection()));
    List<Expr> sources = List.copyOf(bySource.keySet());
    boolean hasLists = sources.stream().anyMatch(Pipeline::hasLambda);
    if (!hasLists
        && routes.stream().mapToLong(each -> Exprs.size(each.detection())).sum()
            <= MOST_SEPARATE_NODES) {
      return SigmaExprs.any(
          bySource.entrySet().stream()
              .map(
                  group ->
                      SigmaExprs.all(List.of(group.getKey(), SigmaExprs.any(group.getValue()))))
              .toList());
    }
    // Only which tests lists without a pass over them for each test.
    Expr inSource =
        hasLists ? SigmaExprs.isNotEmpty(SigmaExprs.which(sources)) : SigmaExprs.any(sources);
    return SigmaExprs.all(List.of(inSource, SigmaExprs.isNotEmpty(which)));
  }

  private static boolean hasLambda(Expr test) {
    return test instanceof Expr.Lambda || test.children().stream().anyMatch(Pipeline::hasLambda);
  }
}
