package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Layout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/** SUM and AVG: a count, which is the first column of the state, and a total. */
public abstract class Sum implements Accumulator {
  final DataType result;
  final boolean averages;
  final Scatter scatter = new Scatter();

  /** Exact for an average. A sum only needs to know whether a group has rows. */
  long[] counts = new long[0];

  private int firstEmptyGroup;

  Sum(DataType result, boolean averages) {
    this.result = result;
    this.averages = averages;
  }

  public static Accumulator of(DataType input, DataType result, boolean averages) {
    if (input.layout() == Layout.LONG) {
      return new IntegerSum(input, result, averages);
    }
    if (input instanceof DataType.Decimal decimal) {
      return new WideSum(decimal, result, averages);
    }
    return input == Primitive.INTERVAL ? new IntervalSum(averages) : new DoubleSum(averages);
  }

  @Override
  public final void noteGroups(int count) {
    scatter.groupsInUse = count;
  }

  /** Counts the values that are not null. */
  final void count(Vector column, int[] groups) {
    if (!averages && firstEmptyGroup >= scatter.groupsInUse) {
      return;
    }
    boolean[] nulls = column.flat().nulls();
    if (nulls == null) {
      scatter.count(groups, column.size(), counts);
    } else {
      tally(nulls, column.flatRows(), groups, column.size(), counts);
    }
    while (firstEmptyGroup < counts.length && counts[firstEmptyGroup] > 0) {
      firstEmptyGroup++;
    }
  }

  private static void tally(boolean[] nulls, int[] rows, int[] groups, int size, long[] counts) {
    for (int i = 0; i < size; i++) {
      counts[groups[i]] += nulls[rows[i]] ? 0 : 1;
    }
  }

  /** Appends the result of a group that has rows. */
  abstract void total(int group, VectorBuilder out);

  @Override
  public final void result(int group, VectorBuilder out) {
    if (counts[group] == 0) {
      out.appendNull();
    } else {
      total(group, out);
    }
  }

  /** The result for an exact total, in which times are microseconds. */
  final Object finish(BigDecimal total, long count) {
    BigDecimal divisor = BigDecimal.valueOf(averages ? count : 1);
    if (result == Primitive.DOUBLE) {
      return total.divide(divisor, MathContext.DECIMAL128).doubleValue();
    }
    if (result instanceof DataType.Decimal decimal) {
      Object fitted = Numbers.fit(total, decimal);
      if (fitted != null) {
        return fitted;
      }
    } else {
      BigInteger whole = total.divide(divisor, 0, RoundingMode.HALF_UP).toBigInteger();
      if (whole.bitLength() < Long.SIZE) {
        return whole.longValue();
      }
    }
    throw ErrorCode.OVERFLOW.error(
        "The sum %s does not fit in %s. Cast the values to a wider type, such as DOUBLE.",
        total.toPlainString(), result);
  }
}
