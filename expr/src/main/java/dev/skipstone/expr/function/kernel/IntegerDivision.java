package dev.skipstone.expr.function.kernel;

import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;

/** Quotients or remainders of integers. A batch with a divisor below 1 goes row by row. */
public final class IntegerDivision implements Kernel {
  private final boolean remainder;
  private final Kernel rowByRow;
  private final Flattener left;
  private final Flattener right;
  private final Buffers buffers = new Buffers();

  private IntegerDivision(DataType type, boolean remainder, Kernel rowByRow) {
    this.remainder = remainder;
    this.rowByRow = rowByRow;
    this.left = new Flattener(type);
    this.right = new Flattener(type);
  }

  /** For a call whose operands have the type of its result. */
  public static Kernel of(DataType type, boolean remainder, Kernel rowByRow) {
    return type.layout() == Layout.LONG ? new IntegerDivision(type, remainder, rowByRow) : rowByRow;
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    long[] out = buffers.longs(size);
    return divide(left.longs(arguments[0]), right.longs(arguments[1]), out, size)
        ? new LongVector(out, buffers.nullsOfAny(size, arguments), size)
        : rowByRow.apply(arguments, size);
  }

  private boolean divide(long[] dividends, long[] divisors, long[] out, int size) {
    for (int i = 0; i < size; i++) {
      if (divisors[i] <= 0) {
        return false;
      }
      out[i] = remainder ? dividends[i] % divisors[i] : dividends[i] / divisors[i];
    }
    return true;
  }
}
