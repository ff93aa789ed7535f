package dev.skipstone.sigma.compile;

import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.scan.plan.Plan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Small pieces of plans. */
final class Steps {
  private Steps() {}

  /** Defines a further column of a projection. */
  static Column add(Map<Column, Expr> projection, String name, Expr value) {
    Column column = Column.fresh(name, value.type());
    projection.put(column, value);
    return column;
  }

  /** The input's columns, and then these. */
  static Plan extend(Plan input, Map<Column, Expr> more) {
    Map<Column, Expr> all = new LinkedHashMap<>();
    input.outputs().forEach(column -> all.put(column, column));
    all.putAll(more);
    return new Plan.Project(input, all);
  }

  static Plan filter(Plan input, Expr condition) {
    return condition.equals(Expr.Literal.TRUE) ? input : new Plan.Filter(input, condition);
  }

  static Plan union(List<Plan> inputs) {
    return inputs.size() == 1
        ? inputs.get(0)
        : new Plan.Union(
            inputs,
            inputs.get(0).outputs().stream()
                .map(column -> Column.fresh(column.name(), column.type()))
                .toList());
  }
}
