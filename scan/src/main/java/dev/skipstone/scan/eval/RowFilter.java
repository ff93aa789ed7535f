package dev.skipstone.scan.eval;

import dev.skipstone.io.Context;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.planner.expr.Expr;
import java.util.List;

/** A compiled condition. It owns its buffers, so each thread compiles its own. */
public interface RowFilter {
  static RowFilter compile(Expr condition, List<Expr.Column> inputs, Context context) {
    throw new UnsupportedOperationException();
  }

  /** Writes the rows for which the condition is true into {@code kept}, and returns how many. */
  int select(Batch batch, int[] kept);
}
