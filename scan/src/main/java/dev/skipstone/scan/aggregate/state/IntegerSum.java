package dev.skipstone.scan.aggregate.state;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Numbers;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.DoubleBuilder;
import dev.skipstone.io.vector.LongBuilder;
import dev.skipstone.io.vector.LongVector;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.io.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Sums longs in 128 bits: a total that may wrap around, and how often it has. */
final class IntegerSum extends Sum {
  private final int scale;
  private long[] totals = new long[0];
  private long[] wraps = new long[0];

  IntegerSum(DataType input, DataType result, boolean averages) {
    super(result, averages);
    this.scale = input instanceof DataType.Decimal decimal ? decimal.scale() : 0;
  }

  @Override
  public void resize(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    totals = Arrays.copyOf(totals, capacity);
    wraps = Arrays.copyOf(wraps, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    long[] values = Words.longs(arguments.column(0));
    int[] rows = arguments.column(0).flatRows();
    long[] counted = counts;
    for (int i = 0, size = arguments.size(); i < size; i++) {
      counted[groups[i]]++;
      add(groups[i], values[rows[i]]);
    }
  }

  @Override
  public void addAll(Batch arguments) {
    long[] values = Words.longs(arguments.column(0));
    int[] rows = arguments.column(0).flatRows();
    // Neither half can overflow, so the loop needs no check.
    long low = 0;
    long high = 0;
    for (int i = 0, size = arguments.size(); i < size; i++) {
      long value = values[rows[i]];
      low += value & 0xFFFFFFFFL;
      high += value >> 32;
    }
    counts[0] += arguments.size();
    add(0, low);
    add(0, high << 32);
    wraps[0] += (high >> 32) + ((high << 32) < 0 ? 1 : 0);
  }

  private void add(int group, long value) {
    long before = totals[group];
    long after = before + value;
    totals[group] = after;
    if (((before ^ after) & (value ^ after)) < 0) {
      wraps[group] += Long.signum(value);
    }
  }

  @Override
  public List<DataType> stateTypes() {
    return Collections.nCopies(3, Primitive.BIGINT);
  }

  @Override
  public List<Vector> state(int groups) {
    return List.of(
        new LongVector(counts, null, groups),
        new LongVector(totals, null, groups),
        new LongVector(wraps, null, groups));
  }

  @Override
  public void merge(Batch state, int[] rows, int[] groups, int count) {
    long[] otherCounts = Words.longs(state.column(0));
    long[] otherTotals = Words.longs(state.column(1));
    long[] otherWraps = Words.longs(state.column(2));
    for (int i = 0; i < count; i++) {
      counts[groups[i]] += otherCounts[rows[i]];
      wraps[groups[i]] += otherWraps[rows[i]];
      add(groups[i], otherTotals[rows[i]]);
    }
  }

  @Override
  void total(int group, VectorBuilder out) {
    if (wraps[group] == 0 && result == Primitive.BIGINT) {
      ((LongBuilder) out).appendLong(totals[group]);
    } else if (wraps[group] == 0 && result == Primitive.DOUBLE) {
      ((DoubleBuilder) out)
          .appendDouble(
              (double) totals[group]
                  / ((double) counts[group] * (double) Numbers.powerOfTen(scale)));
    } else {
      BigDecimal total = BigDecimal.valueOf(totals[group], scale);
      if (wraps[group] != 0) {
        total =
            total.add(new BigDecimal(BigInteger.valueOf(wraps[group]).shiftLeft(Long.SIZE), scale));
      }
      out.appendValue(finish(total, counts[group]));
    }
  }

  @Override
  public long retainedBytes() {
    return 24L * counts.length;
  }
}
