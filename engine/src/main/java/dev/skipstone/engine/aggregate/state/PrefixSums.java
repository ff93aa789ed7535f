package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.function.kernel.Arithmetic;
import org.jspecify.annotations.Nullable;

/** The count and total of the rows before each, so that any range of rows costs a subtraction. */
public final class PrefixSums {
  private final int[] counts;

  /** Empty for a count. */
  private final long[] totals;

  private PrefixSums(Batch arguments, long @Nullable [] values) {
    int size = arguments.size();
    counts = Heap.ints(size + 1, "a window function");
    totals = Heap.longs(values == null ? 0 : size + 1, "a window function");
    Vector column = arguments.columns().isEmpty() ? null : arguments.column(0);
    for (int row = 0; row < size; row++) {
      counts[row + 1] = counts[row] + (column != null && column.isNull(row) ? 0 : 1);
    }
    for (int row = 0; values != null && row < size; row++) {
      totals[row + 1] = totals[row] + values[row];
    }
  }

  /** Null unless the accumulator counts, or sums integers that cannot overflow together. */
  public static @Nullable PrefixSums of(Accumulator accumulator, Batch arguments) {
    if (accumulator instanceof Count) {
      return arguments.columns().size() <= 1 ? new PrefixSums(arguments, null) : null;
    }
    Vector column =
        accumulator instanceof IntegerSum ? ObjectVector.wordsOf(arguments.column(0)) : null;
    if (column == null || !(column.flat() instanceof LongVector)) {
      return null;
    }
    long[] values = new OrderedLongs().readOrZero(column);
    return column.size() * Arithmetic.magnitude(values, column.size()) < IntegerSum.SAFE_REACH
        ? new PrefixSums(arguments, values)
        : null;
  }

  /** Adds the rows from {@code from[i]} up to {@code to[i]} to group {@code i}. */
  public void addTo(Accumulator accumulator, int[] from, int[] to) {
    for (int group = 0; group < from.length; group++) {
      int count = counts[to[group]] - counts[from[group]];
      if (accumulator instanceof IntegerSum sum) {
        sum.addTotal(group, count, totals[to[group]] - totals[from[group]]);
      } else {
        ((Count) accumulator).add(group, count);
      }
    }
  }
}
