package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.type.DataType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A state of a few doubles for each group, all 0 while it is empty. The first is its count. */
abstract class DoubleColumns implements Accumulator {
  final double[][] columns;

  DoubleColumns(int count) {
    this.columns = new double[count][0];
  }

  /** Adds a state that is not empty to a group. */
  abstract void combine(int group, double[] other);

  @Override
  public final void resize(int capacity) {
    for (int i = 0; i < columns.length; i++) {
      columns[i] = Arrays.copyOf(columns[i], capacity);
    }
  }

  @Override
  public final List<DataType> stateTypes() {
    return Collections.nCopies(columns.length, DataType.Primitive.DOUBLE);
  }

  @Override
  public final List<Vector> state(int groups) {
    return Arrays.stream(columns)
        .<Vector>map(values -> new DoubleVector(values, null, groups))
        .toList();
  }

  @Override
  public final void merge(Batch state, int[] rows, int[] groups, int count) {
    double[] other = new double[columns.length];
    double[][] others =
        state.columns().stream().map(OrderedLongs::doubles).toArray(double[][]::new);
    for (int i = 0; i < count; i++) {
      for (int column = 0; column < other.length; column++) {
        other[column] = others[column][rows[i]];
      }
      if (other[0] > 0) {
        combine(groups[i], other);
      }
    }
  }

  @Override
  public final long retainedBytes() {
    return 8L * columns.length * columns[0].length;
  }
}
