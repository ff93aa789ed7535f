package dev.skipstone.expr.function.kernel;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a rule for one row over a batch. A null argument gives null without asking the rule, unless
 * the function sees nulls. A rule reports overflow with an {@link ArithmeticException}.
 */
public abstract class RowKernel implements Kernel {

  private static final int ROWS_BETWEEN_CHECKS = 8;

  final ArgumentRow row;
  final Buffers buffers = new Buffers();
  private final boolean seesNulls;

  private RowKernel(Expr.Call call, Context context, boolean seesNulls) {
    this.row = new ArgumentRow(call, context);
    this.seesNulls = seesNulls;
  }

  /** A rule that appends exactly one value. */
  public interface Writer<B extends VectorBuilder> {
    void write(ArgumentRow row, B out);
  }

  /** A rule that gives a boxed value; a String, Boolean or Integer will do, in lists too. */
  public interface Boxed {
    @Nullable Object compute(ArgumentRow row);
  }

  @Override
  public final Vector apply(Vector[] arguments, int size) {
    row.load(arguments, size);
    try {
      return run(seesNulls ? null : buffers.nullsOfAny(size, arguments), size);
    } catch (ArithmeticException | DateTimeException e) {
      throw ErrorCode.OVERFLOW
          .error(
              "The result of %s is out of range for %s. %s",
              row,
              row.resultType(),
              row.resultType().isNumeric()
                  ? "Cast to a wider type first, such as DOUBLE."
                  : "Check the values, or wrap the call in TRY().")
          .causedBy(e);
    }
  }

  abstract Vector run(boolean @Nullable [] nulls, int size);

  /** For a result held in a long, which must lie in the range of the call's type. */
  public static Kernel ofLongs(
      Expr.Call call, Context context, boolean seesNulls, ToLongFunction<ArgumentRow> rule) {
    long min = Numbers.min(call.type());
    long max = Numbers.max(call.type());
    return new RowKernel(call, context, seesNulls) {
      @Override
      Vector run(boolean @Nullable [] nulls, int size) {
        long[] out = buffers.longs(size);
        for (int i = 0; i < size; i++) {
          if (nulls == null || !nulls[i]) {
            row.at = i;
            out[i] = rule.applyAsLong(row);
            if (out[i] < min || out[i] > max) {
              throw new ArithmeticException();
            }
          }
        }
        return new LongVector(out, nulls, size);
      }
    };
  }

  public static Kernel ofDoubles(
      Expr.Call call, Context context, ToDoubleFunction<ArgumentRow> rule) {
    boolean single = call.type() == DataType.Primitive.FLOAT;
    return new RowKernel(call, context, false) {
      @Override
      Vector run(boolean @Nullable [] nulls, int size) {
        double[] out = buffers.doubles(size);
        for (int i = 0; i < size; i++) {
          if (nulls == null || !nulls[i]) {
            row.at = i;
            double value = rule.applyAsDouble(row);
            out[i] = single ? (float) value : value;
          }
        }
        return new DoubleVector(out, nulls, size);
      }
    };
  }

  @SuppressWarnings("unchecked") // The declared result type decides the builder's class.
  public static <B extends VectorBuilder> Kernel writing(
      Expr.Call call, Context context, boolean seesNulls, Writer<B> rule) {
    B out = (B) VectorBuilder.of(call.type());
    String purpose = "the results of " + call.function();
    return new RowKernel(call, context, seesNulls) {
      @Override
      Vector run(boolean @Nullable [] nulls, int size) {
        out.clear();
        out.limitTo(Buffers.mostResultBytes(size, context), purpose);
        for (int i = 0; i < size; i++) {
          if ((i & (ROWS_BETWEEN_CHECKS - 1)) == 0) {
            context.checkCancelled();
          }
          if (nulls == null || !nulls[i]) {
            row.at = i;
            rule.write(row, out);
          } else {
            out.appendNull();
          }
        }
        return out.build();
      }
    };
  }

  public static Kernel ofBoxed(Expr.Call call, Context context, boolean seesNulls, Boxed rule) {
    return writing(
        call, context, seesNulls, (row, out) -> out.appendValue(toLayout(rule.compute(row))));
  }

  private static @Nullable Object toLayout(@Nullable Object value) {
    if (value instanceof String text) {
      return Bytes.of(text);
    }
    if (value instanceof byte[] bytes) {
      return new Bytes(bytes);
    }
    if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    if (value instanceof Integer number) {
      return number.longValue();
    }
    if (value instanceof List<?> items) {
      List<@Nullable Object> converted = new ArrayList<>(items.size());
      for (Object item : items) {
        converted.add(toLayout(item));
      }
      return converted;
    }
    return value;
  }
}
