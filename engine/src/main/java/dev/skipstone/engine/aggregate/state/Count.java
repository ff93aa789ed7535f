package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import java.util.Arrays;
import java.util.List;

/** The number of rows in each group. */
public final class Count implements Accumulator {
  private final Scatter scatter = new Scatter();
  private long[] counts = new long[0];

  @Override
  public void noteGroups(int count) {
    scatter.groupsInUse = count;
  }

  @Override
  public void resize(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    scatter.count(groups, arguments.size(), counts);
  }

  void add(int group, long count) {
    counts[group] += count;
  }

  @Override
  public void addAll(Batch arguments) {
    counts[0] += arguments.size();
  }

  @Override
  public List<DataType> stateTypes() {
    return List.of(DataType.Primitive.BIGINT);
  }

  @Override
  public List<Vector> state(int groups) {
    return List.of(new LongVector(counts, null, groups));
  }

  @Override
  public void merge(Batch state, int[] rows, int[] groups, int count) {
    long[] others = OrderedLongs.longs(state.column(0));
    for (int i = 0; i < count; i++) {
      counts[groups[i]] += others[rows[i]];
    }
  }

  @Override
  public void result(int group, VectorBuilder out) {
    ((LongBuilder) out).appendLong(counts[group]);
  }

  @Override
  public long retainedBytes() {
    return 8L * counts.length;
  }
}
