package dev.skipstone.core.vector;

import dev.skipstone.io.type.DataType;

/** Picks rows of one column into a buffer that the next call reuses. */
public final class Gather {
  private final VectorBuilder builder;
  private int[] ids = new int[0];
  private int[] starts = new int[0];
  private int[] ends = new int[0];
  private boolean[] nulls = new boolean[0];

  public Gather(DataType type) {
    this.builder = VectorBuilder.of(type);
  }

  /**
   * The first {@code count} of {@code rows}, in their order. A dictionary is shared with the
   * source, and so are the bytes of strings that keep their order.
   */
  public Vector rows(Vector source, int[] rows, int count) {
    if (source instanceof DictionaryVector encoded) {
      if (encoded.flat().size() == 1) {
        return DictionaryVector.repeat(encoded.flat(), count);
      }
      if (ids.length < count) {
        ids = new int[Math.max(count, 2 * ids.length)];
      }
      pick(encoded.ids(), rows, count, ids);
      return new DictionaryVector(ids, encoded.flat(), count);
    }
    if (source instanceof BytesVector strings && ascend(rows, count)) {
      return view(strings, rows, count);
    }
    builder.clear();
    builder.append(source, rows, 0, count);
    return builder.build();
  }

  private static boolean ascend(int[] rows, int count) {
    int signs = 0;
    for (int i = 1; i < count; i++) {
      signs |= rows[i] - rows[i - 1] - 1;
    }
    return signs >= 0;
  }

  private Vector view(BytesVector strings, int[] rows, int count) {
    if (starts.length < count) {
      starts = new int[Math.max(count, 2 * starts.length)];
      ends = new int[starts.length];
      nulls = new boolean[starts.length];
    }
    pick(strings.starts(), rows, count, starts);
    pick(strings.ends(), rows, count, ends);
    boolean[] sourceNulls = strings.nulls();
    boolean anyNull = false;
    for (int i = 0; sourceNulls != null && i < count; i++) {
      nulls[i] = sourceNulls[rows[i]];
      anyNull |= nulls[i];
    }
    return new BytesVector(strings.data(), starts, ends, anyNull ? nulls : null, count);
  }

  /** Sets {@code into[i]} to {@code source[rows[i]]}. */
  public static void pick(int[] source, int[] rows, int count, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = source[rows[i]];
    }
  }

  public static void pick(long[] source, int[] rows, int count, long[] into) {
    LongBuilder.pick(source, rows, 0, count, into, 0);
  }

  /** Copies the first ints to longs, from {@code at} on. */
  public static void widen(int[] source, int count, long[] into, int at) {
    for (int i = 0; i < count; i++) {
      into[at + i] = source[i];
    }
  }

  /** The same values without a dictionary at the top. */
  public FlatVector flatten(Vector source) {
    if (source instanceof FlatVector flat) {
      return flat;
    }
    builder.clear();
    builder.appendAll(source);
    return builder.build();
  }
}
