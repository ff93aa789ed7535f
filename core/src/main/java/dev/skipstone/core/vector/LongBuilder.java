package dev.skipstone.core.vector;

import java.util.Arrays;

/** Builds a {@link LongVector}. */
public final class LongBuilder extends VectorBuilder {
  private long[] values = new long[0];

  public void appendLong(long value) {
    reserve(1);
    values[size++] = value;
  }

  @Override
  public LongVector build() {
    return new LongVector(values, nulls(), size);
  }

  @Override
  public long retainedBytes() {
    return 9L * values.length;
  }

  @Override
  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  void appendBoxed(Object value) {
    appendLong((Long) value);
  }

  @Override
  void appendFlat(FlatVector source, int row) {
    appendLong(((LongVector) source).values()[row]);
  }

  @Override
  void copy(FlatVector source, int[] rows, int from, int count) {
    pick(((LongVector) source).values(), rows, from, count, values, size);
  }

  static void pick(long[] source, int[] rows, int from, int count, long[] into, int at) {
    if (Batch.isEveryRow(rows)) {
      System.arraycopy(source, from, into, at, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      into[at + i] = source[rows[from + i]];
    }
  }
}
