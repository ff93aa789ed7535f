package dev.skipstone.expr.eval;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.type.DataType;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A vector that is at hand for the whole batch: a column, a field of one, or a shared result. */
final class SourceNode implements ExprNode {
  private final Function<Batch, Vector> whole;
  private final DataType type;
  private @Nullable Gather gather;

  SourceNode(Function<Batch, Vector> whole, DataType type) {
    this.whole = whole;
    this.type = type;
  }

  @Override
  public Vector evaluate(Batch batch, int[] rows, int count) {
    Vector vector = whole.apply(batch);
    if (count == batch.size()) {
      return vector;
    }

    gather = gather == null ? new Gather(type) : gather;
    return gather.rows(vector, rows, count);
  }
}
