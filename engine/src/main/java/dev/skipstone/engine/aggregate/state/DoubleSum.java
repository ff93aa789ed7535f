package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DoubleBuilder;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import java.util.Arrays;
import java.util.List;

/** Sums doubles. The order of additions, and so the last digits, may differ between runs. */
final class DoubleSum extends Sum {
  private double[] totals = new double[0];

  DoubleSum(boolean averages) {
    super(Primitive.DOUBLE, averages);
  }

  @Override
  public void resize(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    totals = Arrays.copyOf(totals, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    double[] values = OrderedLongs.doubles(arguments.column(0));
    int[] rows = arguments.column(0).flatRows();
    count(arguments.column(0), groups);
    for (int i = 0, size = arguments.size(); i < size; i++) {
      totals[groups[i]] += values[rows[i]];
    }
  }

  @Override
  public void addAll(Batch arguments) {
    double[] values = OrderedLongs.doubles(arguments.column(0));
    int[] rows = arguments.column(0).flatRows();
    double total = totals[0];
    for (int i = 0, size = arguments.size(); i < size; i++) {
      total += values[rows[i]];
    }
    totals[0] = total;
    counts[0] += arguments.size();
  }

  @Override
  public List<DataType> stateTypes() {
    return List.of(Primitive.BIGINT, Primitive.DOUBLE);
  }

  @Override
  public List<Vector> state(int groups) {
    return List.of(new LongVector(counts, null, groups), new DoubleVector(totals, null, groups));
  }

  @Override
  public void merge(Batch state, int[] rows, int[] groups, int count) {
    long[] otherCounts = OrderedLongs.longs(state.column(0));
    double[] otherTotals = OrderedLongs.doubles(state.column(1));
    for (int i = 0; i < count; i++) {
      counts[groups[i]] += otherCounts[rows[i]];
      totals[groups[i]] += otherTotals[rows[i]];
    }
  }

  @Override
  void total(int group, VectorBuilder out) {
    ((DoubleBuilder) out)
        .appendDouble(averages ? totals[group] / (double) counts[group] : totals[group]);
  }

  @Override
  public long retainedBytes() {
    return 16L * counts.length;
  }
}
