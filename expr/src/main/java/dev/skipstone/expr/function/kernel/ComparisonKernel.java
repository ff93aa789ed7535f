package dev.skipstone.expr.function.kernel;

import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;

/** Compares two operands of one type. */
public final class ComparisonKernel implements Kernel {
  /** Bits 0, 1 and 2 give the answer when the left operand is less, equal and greater. */
  private final int answers;

  private final boolean nullsAreValues;
  private final Layout layout;
  private final Flattener left;
  private final Flattener right;
  private final Buffers buffers = new Buffers();

  public ComparisonKernel(Expr.Call call, int answers, boolean nullsAreValues) {
    DataType type = call.children().get(0).type();
    this.layout = type.layout();
    this.left = new Flattener(type);
    this.right = new Flattener(type);
    this.nullsAreValues = nullsAreValues;
    this.answers = answers;
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    long[] out = buffers.longs(size);
    long[] a = nullsAreValues ? null : left.words(arguments[0]);
    long[] b = a == null ? null : right.words(arguments[1]);
    if (a != null && b != null) {
      for (int i = 0; i < size; i++) {
        out[i] = (answers >> (1 + isLess(b[i], a[i]) - isLess(a[i], b[i]))) & 1;
      }
    } else if (layout == Layout.DOUBLE && !nullsAreValues) {
      double[] first = left.doubles(arguments[0]);
      double[] second = right.doubles(arguments[1]);
      for (int i = 0; i < size; i++) {
        long x = Order.key(first[i]);
        long y = Order.key(second[i]);
        out[i] = (answers >> (1 + isLess(y, x) - isLess(x, y))) & 1;
      }
    } else {
      for (int i = 0; i < size; i++) {
        out[i] =
            (answers >> (1 + Integer.signum(Rows.compare(arguments[0], i, arguments[1], i)))) & 1;
      }
    }
    return new LongVector(out, nullsAreValues ? null : buffers.nullsOfAny(size, arguments), size);
  }

  /** 1 or 0, without a branch: the sign of the difference, corrected for overflow. */
  private static int isLess(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }
}
