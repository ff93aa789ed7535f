package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.DoubleBuilder;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectBuilder;
import dev.skipstone.core.vector.Packing;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.function.kernel.Arithmetic;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Layout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Sums longs in 128 bits: a total that may wrap around, and how often it has. */
class IntegerSum extends Sum {
  static final double SAFE_REACH = 0x1p62;

  private final OrderedLongs words = new OrderedLongs();
  private final int scale;
  private final boolean packs;
  private long[] totals = new long[0];

  /** Empty until a total wraps. */
  private long[] wraps = new long[0];

  /** No total is further from 0 than this. While it is in range, additions need no check. */
  private double reach;

  IntegerSum(DataType input, DataType result, boolean averages) {
    super(result, averages);
    this.scale = input instanceof DataType.Decimal decimal ? decimal.scale() : 0;
    this.packs =
        result.layout() == Layout.OBJECT
            && result instanceof DataType.Decimal wide
            && wide.scale() == scale
            && !wide.unsigned();
  }

  @Override
  public void resize(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    totals = Arrays.copyOf(totals, capacity);
    wraps = Arrays.copyOf(wraps, wraps.length == 0 ? 0 : capacity);
  }

  @Override
  public boolean skipsNulls() {
    return true;
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    int size = arguments.size();
    Vector column = arguments.column(0);
    long[] values = words.readOrZero(column);
    int added = reach < SAFE_REACH ? size & ~3 : 0;
    double magnitude = added == 0 ? 0 : Arithmetic.magnitude(values, added);
    reach += added * magnitude;
    added = reach < SAFE_REACH ? added : 0;
    if (averages
        && !column.mayHaveNulls()
        && scatter.addAndCount(values, magnitude, groups, added, totals, counts)) {
      for (int i = added; i < size; i++) {
        counts[groups[i]]++;
      }
    } else {
      count(column, groups);
      scatter.add(values, groups, added, totals);
    }
    for (int i = added; i < size; i++) {
      add(groups[i], values[i]);
      reach += Math.abs((double) values[i]);
    }
  }

  @Override
  public void addAll(Batch arguments) {
    Vector column = arguments.column(0);
    int size = column.size();
    long[] values = words.readOrZero(column);
    if (size * Arithmetic.magnitude(values, size) >= SAFE_REACH) {
      add(arguments, Batch.zeros(size));
    } else {
      addTotal(0, size - nullsIn(column), sum(values, size));
    }
  }

  private static long sum(long[] values, int size) {
    long sum = 0;
    int i = 0;
    for (; i < size - 3; i += 4) {
      sum += (values[i] + values[i + 1]) + (values[i + 2] + values[i + 3]);
    }
    for (; i < size; i++) {
      sum += values[i];
    }
    return sum;
  }

  private static int nullsIn(Vector column) {
    boolean[] nulls = column.flat().nulls();
    int[] rows = column.flatRows();
    int count = 0;
    for (int i = 0, size = column.size(); nulls != null && i < size; i++) {
      count += nulls[rows[i]] ? 1 : 0;
    }
    return count;
  }

  private void add(int group, long value) {
    long before = totals[group];
    long after = before + value;
    totals[group] = after;
    if (((before ^ after) & (value ^ after)) < 0) {
      wrap(group, Long.signum(value));
    }
  }

  final void addTotal(int group, long count, long total) {
    counts[group] += count;
    add(group, total);
    reach = SAFE_REACH;
  }

  private void wrap(int group, long times) {
    if (times != 0) {
      wraps = wraps.length == 0 ? new long[totals.length] : wraps;
      wraps[group] += times;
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
        wraps.length == 0
            ? DictionaryVector.constant(Primitive.BIGINT, 0L, groups)
            : new LongVector(wraps, null, groups));
  }

  @Override
  public void merge(Batch state, int[] rows, int[] groups, int count) {
    long[] otherCounts = OrderedLongs.longs(state.column(0));
    long[] otherTotals = OrderedLongs.longs(state.column(1));
    Vector wrapColumn = state.column(2);
    long[] otherWraps = OrderedLongs.longs(wrapColumn);
    reach = SAFE_REACH;
    for (int i = 0; i < count; i++) {
      counts[groups[i]] += otherCounts[rows[i]];
      wrap(groups[i], otherWraps[wrapColumn.flatRow(rows[i])]);
      add(groups[i], otherTotals[rows[i]]);
    }
  }

  @Override
  void total(int group, VectorBuilder out) {
    long wrapped = wraps.length == 0 ? 0 : wraps[group];
    if (wrapped == 0 && result == Primitive.BIGINT) {
      ((LongBuilder) out).appendLong(totals[group]);
    } else if (wrapped == 0
        && result == Primitive.DOUBLE
        && scale <= DataType.Decimal.MAX_LONG_PRECISION) {
      ((DoubleBuilder) out)
          .appendDouble(
              (double) totals[group]
                  / ((double) counts[group] * (double) Numbers.powerOfTen(scale)));
    } else if (wrapped == 0 && packs && Packing.holds(totals[group])) {
      ((ObjectBuilder) out).appendWord(totals[group]);
    } else {
      out.appendValue(finish(exactTotal(group), counts[group]));
    }
  }

  final BigDecimal exactTotal(int group) {
    BigDecimal total = BigDecimal.valueOf(totals[group], scale);
    return wraps.length == 0 || wraps[group] == 0
        ? total
        : total.add(new BigDecimal(BigInteger.valueOf(wraps[group]).shiftLeft(Long.SIZE), scale));
  }

  @Override
  public long retainedBytes() {
    return 16L * counts.length + 8L * wraps.length;
  }
}
