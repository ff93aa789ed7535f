package dev.skipstone.scan.optimize;

import dev.skipstone.io.Context;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.scan.plan.Plan;
import java.util.List;

/** The passes that turn a bound plan into the one that runs. */
public final class Optimizer {
  private Optimizer() {}

  /** An equivalent plan without correlation, whose outputs match in position and type. */
  public static Plan optimize(Plan plan, Context context) {
    List<Expr.Column> outputs = plan.outputs();
    FilterPushdown pushdown = new FilterPushdown(context);
    if (!hasJoin(plan)) {
      return ColumnPruning.prune(ListingPushdown.apply(pushdown.apply(plan), context), outputs);
    }
    Plan flat = new Decorrelation(context).apply(plan);
    // Pruning first takes the views' projections out from between the joins.
    Plan pruned =
        ColumnPruning.prune(ListingPushdown.apply(pushdown.apply(flat), context), outputs);
    return ColumnPruning.prune(new JoinOrder(context).apply(pruned), outputs);
  }

  private static boolean hasJoin(Plan plan) {
    for (Plan input : plan.inputs()) {
      if (hasJoin(input)) {
        return true;
      }
    }
    return plan instanceof Plan.Join;
  }
}
