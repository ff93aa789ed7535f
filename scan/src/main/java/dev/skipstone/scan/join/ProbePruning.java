package dev.skipstone.scan.join;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.FlatVector;
import dev.skipstone.io.vector.Rows;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Call;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.planner.expr.ValueSet;
import dev.skipstone.scan.exec.Operators;
import dev.skipstone.scan.function.Functions;
import dev.skipstone.scan.optimize.Exprs;
import dev.skipstone.scan.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Tells the scans under a probe side which values can find a partner, so that they skip the rest.
 */
final class ProbePruning {
  /** Beyond this many keys, only their range is passed on. */
  private static final int MOST_LISTED_KEYS = 100_000;

  /** An expression over a scan's outputs. */
  private record Target(Plan.Scan scan, Expr value) {}

  private final JoinTable table;
  private final JoinShape shape;
  private final Operators operators;

  ProbePruning(JoinTable table, Operators operators) {
    this.table = table;
    this.shape = table.shape;
    this.operators = operators;
  }

  void apply() {
    if (!shape.ignoresUnmatchedProbe()) {
      return;
    }
    shape.equalities.forEach(
        key -> restrict(key, key.matchesNulls() && buildValues(key).mayHaveNulls()));
    shape.inequalities.forEach(key -> restrict(key, false));
    // NULL IN (...) depends on whether the subquery has any row, and x IN (...) on its nulls.
    if (shape.membership != null && !buildValues(shape.membership).mayHaveNulls()) {
      restrict(shape.membership, true);
    }
  }

  private void restrict(JoinShape.Key key, boolean keepsNulls) {
    DataType type = key.probe().type();
    List<Target> targets = new ArrayList<>();
    if (!type.isNested() && type != DataType.Primitive.INTERVAL) {
      findTargets(shape.probe, key.probe(), targets);
    }
    if (targets.isEmpty()) {
      return;
    }
    ValueSet values = allowedBy(key);
    for (Target target : targets) {
      operators.scan(target.scan).restrict(target.value, values, keepsNulls);
    }
  }

  private ValueSet allowedBy(JoinShape.Key key) {
    FlatVector values = buildValues(key);
    RowChains chains = table.chains.get(0);
    boolean isKey = chains.search.keys().contains(key);
    // A mark's further keys may have kept rows out of the index that still bear on the result.
    int[] rows =
        isKey && (shape.searches.size() == 1 || chains.search.keys().size() == 1)
            ? chains.heads
            : Batch.everyRow(values.size());
    int count = rows == chains.heads ? rows.length : values.size();
    if (isKey && count <= MOST_LISTED_KEYS) {
      List<Object> listed = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        Object value = values.get(rows[i]);
        if (value != null) {
          listed.add(value);
        }
      }
      return ValueSet.of(listed);
    }
    int least = -1;
    int greatest = -1;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (!values.isNull(row)) {
        least = least < 0 || Rows.compare(values, row, values, least) < 0 ? row : least;
        greatest = greatest < 0 || Rows.compare(values, row, values, greatest) > 0 ? row : greatest;
      }
    }
    return least < 0
        ? ValueSet.NONE
        : range(
            key.operator(),
            Objects.requireNonNull(values.get(least)),
            Objects.requireNonNull(values.get(greatest)));
  }

  private static ValueSet range(String operator, Object least, Object greatest) {
    return switch (operator) {
      case Call.LESS -> ValueSet.below(greatest);
      case Call.AT_MOST -> ValueSet.atMost(greatest);
      case Call.GREATER -> ValueSet.above(least);
      case Call.AT_LEAST -> ValueSet.atLeast(least);
      default -> ValueSet.atLeast(least).intersect(ValueSet.atMost(greatest));
    };
  }

  private FlatVector buildValues(JoinShape.Key key) {
    return table.rows.column(shape.buildColumns.indexOf(key.build())).flat();
  }

  /** Finds where dropping the rows with some value drops only the plan's rows with that value. */
  private static void findTargets(Plan plan, Expr value, List<Target> targets) {
    Set<Column> used = value.columns();
    if (used.isEmpty()
        || !plan.outputs().containsAll(used)
        || Functions.isVolatile(value)
        || Exprs.needsGuard(value)) {
      return;
    }
    if (plan instanceof Plan.Scan scan) {
      targets.add(new Target(scan, value));
    } else if (plan instanceof Plan.Project project) {
      findTargets(project.input(), Exprs.substitute(value, project.expressions()), targets);
    } else if (plan instanceof Plan.Union union) {
      for (Plan input : union.inputs()) {
        findTargets(
            input,
            value.rewrite(
                node ->
                    node instanceof Column column && used.contains(column)
                        ? input.outputs().get(union.outputs().indexOf(column))
                        : node),
            targets);
      }
    } else if (plan instanceof Plan.Join join) {
      findJoinTargets(join, value, targets);
    } else if (plan instanceof Plan.Window window
        ? window.partition().containsAll(used)
        : plan instanceof Plan.Unary && !(plan instanceof Plan.Limit)) {
      findTargets(plan.inputs().get(0), value, targets);
    }
  }

  private static void findJoinTargets(Plan.Join join, Expr value, List<Target> targets) {
    Set<Expr> equals = new LinkedHashSet<>(List.of(value));
    for (Expr condition :
        join.kind() == Plan.JoinKind.INNER ? join.condition().conjuncts() : List.<Expr>of()) {
      if (condition instanceof Call call
          && call.function().equals(Call.EQUAL)
          && call.children().contains(value)) {
        equals.addAll(call.children());
      }
    }
    for (Expr equal : equals) {
      if (join.kind().ignoresUnmatchedRight()) {
        findTargets(join.left(), equal, targets);
      }
      if (join.kind().ignoresUnmatchedLeft()) {
        findTargets(join.right(), equal, targets);
      }
    }
  }
}
