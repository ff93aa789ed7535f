package dev.skipstone.scan.eval;

import dev.skipstone.io.Context;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.planner.expr.Expr;
import java.util.List;

/** A compiled expression. It owns its buffers, so each thread compiles its own. */
public interface Evaluator {
  /** Compiles for batches whose columns are {@code inputs}. Cheap enough to do per row group. */
  static Evaluator compile(Expr expression, List<Expr.Column> inputs, Context context) {
    Projection projection = Projection.compile(List.of(expression), inputs, context);
    return batch -> projection.evaluate(batch).column(0);
  }

  /** A value for each row, valid until the next call. Only the columns in use are touched. */
  Vector evaluate(Batch batch);
}
