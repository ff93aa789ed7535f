package dev.skipstone.expr.eval;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.io.type.DataType;

/** Puts one vector together from the values that several branches give for their rows. */
final class BranchMerger {
  private final VectorBuilder parts;
  private final VectorBuilder merged;

  /** For each row of the batch, where in {@link #parts} its latest value is. */
  private int[] positions = new int[0];

  private int[] order = new int[0];

  BranchMerger(DataType type) {
    parts = VectorBuilder.of(type);
    merged = VectorBuilder.of(type);
  }

  void start(Batch batch, int count) {
    parts.clear();
    Buffers.limit(parts, count);
    positions = Buffers.atLeast(positions, batch.size());
  }

  void put(Vector values, int[] rows, int count) {
    numberFrom(parts.size(), rows, count);
    parts.append(values, Batch.everyRow(count), 0, count);
  }

  private void numberFrom(int first, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      positions[rows[i]] = first + i;
    }
  }

  Vector finish(int[] rows, int count) {
    order = Buffers.atLeast(order, count);
    Gather.pick(positions, rows, count, order);
    merged.clear();
    merged.append(parts.build(), order, 0, count);
    return merged.build();
  }
}
