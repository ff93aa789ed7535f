package dev.skipstone.expr.function.kernel;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Packing;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The four operations on numbers, as loops that the JIT vectorises. */
public final class Arithmetic implements Kernel {
  private final Expr.Call call;
  private final Context context;
  private final char operator;
  private final long leftFactor;
  private final long rightFactor;
  private final double most;
  private final Flattener left;
  private final Flattener right;
  private final Buffers buffers = new Buffers();
  private @Nullable Kernel checked;

  private Arithmetic(Expr.Call call, Context context) {
    this.call = call;
    this.context = context;

    this.operator = call.function().charAt(0);
    this.left = new Flattener(call.children().get(0).type());
    this.right = new Flattener(call.children().get(1).type());
    this.leftFactor = factorOf(0);
    this.rightFactor = factorOf(1);
    this.most = leftFactor == 0 || rightFactor == 0 ? -1 : mostOf(call.type());
  }

  /** Unless the result is a wide decimal, the operands have its layout and, in a sum, its scale. */
  public static Kernel of(Expr.Call call, Context context) {
    return new Arithmetic(call, context);
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    boolean[] nulls = buffers.nullsOfAny(size, arguments);
    if (call.type().layout() == Layout.DOUBLE) {
      double[] out = buffers.doubles(size);
      compute(left.doubles(arguments[0]), right.doubles(arguments[1]), out, size);
      if (call.type() == DataType.Primitive.FLOAT) {
        for (int i = 0; i < size; i++) {
          out[i] = (float) out[i];
        }
      }
      return new DoubleVector(out, nulls, size);
    }
    long[] a = left.words(arguments[0]);
    long[] b = right.words(arguments[1]);
    if (a == null || b == null || !cannotOverflow(magnitude(a, size), magnitude(b, size))) {
      return checked().apply(arguments, size);
    }
    long[] out = buffers.longs(size);
    if (leftFactor == 1 && rightFactor == 1) {
      compute(a, b, out, size);
    } else {
      addScaled(a, leftFactor, b, operator == '-' ? -rightFactor : rightFactor, out, size);
    }
    LongVector results = new LongVector(out, nulls, size);
    return isWide() ? new ObjectVector(results, Packing.of(call.type())) : results;
  }

  /** What brings an operand to the scale of the result, or 0 if nothing that a long holds does. */
  private long factorOf(int operand) {
    if (!isWide()) {
      return 1;
    }
    int missing = scaleOf(call) - scaleOf(call.children().get(operand));
    if (operator == '*') {
      return missing == scaleOf(call.children().get(1 - operand)) ? 1 : 0;
    }
    return missing < 0 || missing > DataType.Decimal.MAX_LONG_PRECISION
        ? 0
        : Numbers.powerOfTen(missing);
  }

  private static int scaleOf(Expr number) {
    return Casts.asDecimal(number.type()).scale();
  }

  /** If the largest operands cannot overflow, no row needs a check of its own. */
  private boolean cannotOverflow(double x, double y) {
    return (operator == '*' ? x * y : x * (double) leftFactor + y * (double) rightFactor) * 1.001
        <= most;
  }

  private boolean isWide() {
    return call.type().layout() == Layout.OBJECT;
  }

  private Kernel checked() {
    if (checked == null) {
      checked =
          isWide()
              ? RowKernel.ofBoxed(call, context, false, this::wideDecimal)
              : RowKernel.ofLongs(call, context, false, this::exact);
    }
    return checked;
  }

  /** The greatest result that a loop over longs may give; 0 for a wide type that has no sign. */
  static double mostOf(DataType type) {
    if (type.layout() == Layout.LONG) {
      return (double) Numbers.max(type);
    }
    return type instanceof DataType.Decimal decimal && !decimal.unsigned()
        ? (double) Packing.LIMIT
        : 0;
  }

  /** A bound on the absolute values. */
  public static double magnitude(long[] values, int size) {
    // Four at a time, as the JIT neither unrolls nor usefully vectorises such a loop.
    long bits = 0;
    int i = 0;
    for (; i < size - 3; i += 4) {
      bits |= (values[i] | values[i + 1]) | (values[i + 2] | values[i + 3]);
    }
    if (bits < 0) {
      bits = 0;
      i = 0;
    }
    for (; i < size; i++) {
      bits |= values[i] ^ (values[i] >> 63);
    }
    return bits + 1.0;
  }

  private static void addScaled(long[] a, long x, long[] b, long y, long[] out, int size) {
    for (int i = 0; i < size; i++) {
      out[i] = a[i] * x + b[i] * y;
    }
  }

  private void compute(long[] a, long[] b, long[] out, int size) {
    switch (operator) {
      case '+' -> {
        for (int i = 0; i < size; i++) {
          out[i] = a[i] + b[i];
        }
      }
      case '-' -> {
        for (int i = 0; i < size; i++) {
          out[i] = a[i] - b[i];
        }
      }
      default -> {
        for (int i = 0; i < size; i++) {
          out[i] = a[i] * b[i];
        }
      }
    }
  }

  private void compute(double[] a, double[] b, double[] out, int size) {
    switch (operator) {
      case '+' -> {
        for (int i = 0; i < size; i++) {
          out[i] = a[i] + b[i];
        }
      }
      case '-' -> {
        for (int i = 0; i < size; i++) {
          out[i] = a[i] - b[i];
        }
      }
      case '*' -> {
        for (int i = 0; i < size; i++) {
          out[i] = a[i] * b[i];
        }
      }
      default -> {
        for (int i = 0; i < size; i++) {
          out[i] = a[i] / b[i];
        }
      }
    }
  }

  private long exact(ArgumentRow row) {
    return switch (operator) {
      case '+' -> Math.addExact(row.integer(0), row.integer(1));
      case '-' -> Math.subtractExact(row.integer(0), row.integer(1));
      default -> Math.multiplyExact(row.integer(0), row.integer(1));
    };
  }

  private Object wideDecimal(ArgumentRow row) {
    return fit(
        switch (operator) {
          case '+' -> row.number(0).add(row.number(1));
          case '-' -> row.number(0).subtract(row.number(1));
          default -> row.number(0).multiply(row.number(1));
        },
        call.type());
  }

  /** The number as a value of an integer or decimal type, or an {@link ArithmeticException}. */
  public static Object fit(BigDecimal number, DataType type) {
    Object value = Casts.fromNumber(number, type);
    if (value == null) {
      throw new ArithmeticException();
    }
    return value;
  }
}
