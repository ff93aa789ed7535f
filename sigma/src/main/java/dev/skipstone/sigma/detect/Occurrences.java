package dev.skipstone.sigma.detect;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.engine.Execution;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds out which of some conditions hold for any event, and reads no further than that needs. */
public final class Occurrences {
  /** So many events that meet a condition show all that are common. */
  private static final int FIRST_EVENTS = 4 * Batch.MAX_ROWS;

  private Occurrences() {}

  /** Those that hold for some event. */
  public static Set<Expr> inAll(Collection<Expr> conditions, EventTable events, Context context) {
    Set<Expr> found = new HashSet<>();
    if (!look(conditions, events, FIRST_EVENTS, found, context)) {
      // This pass is over the rare ones, and so need not read the columns of the others.
      look(conditions, events, Long.MAX_VALUE, found, context);
    }
    return found;
  }

  /** Those that hold for one of the first events that meet any. */
  static Set<Expr> inFirst(Collection<Expr> conditions, EventTable events, Context context) {
    Set<Expr> found = new HashSet<>();
    look(conditions, events, 1, found, context);
    return found;
  }

  /** Returns false if it stopped at the limit. */
  private static boolean look(
      Collection<Expr> conditions,
      EventTable events,
      long mostEvents,
      Set<Expr> found,
      Context context) {
    List<Expr> open =
        conditions.stream()
            .distinct()
            .filter(each -> !found.contains(each) && !each.equals(Expr.Literal.FALSE))
            .toList();
    if (open.isEmpty()) {
      return true;
    }
    Expr which = SigmaExprs.which(open);
    Plan plan =
        new Plan.Project(
            events.where(SigmaExprs.isNotEmpty(which)),
            Map.of(Expr.Column.fresh("holding", which.type()), which));
    BitSet seen = new BitSet();
    long count = 0;
    try (Execution rows = Execution.start(plan, context)) {
      for (Batch batch;
          count < mostEvents
              && seen.cardinality() < open.size()
              && (batch = rows.next()) != null; ) {
        count += batch.size();
        for (int row = 0; row < batch.size(); row++) {
          ListVector lists = (ListVector) batch.column(0).flat();
          int list = batch.column(0).flatRow(row);
          Vector positions = lists.elements();
          for (int i = lists.offsets()[list]; i < lists.offsets()[list + 1]; i++) {
            seen.set((int) ((LongVector) positions.flat()).values()[positions.flatRow(i)] - 1);
          }
        }
      }
    }
    seen.stream().mapToObj(open::get).forEach(found::add);
    return count < mostEvents;
  }
}
