package dev.skipstone.engine.hash;

import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.Vector;
import java.util.Arrays;

/** Checks the columns of a batch against the stored keys that its hashes led to. For one thread. */
final class KeyEquality {
  private static final int CACHED_STRING_BYTES = 1 << 20;
  private static final int PREFETCHED_ROWS = 128;
  private static final int LINE_BYTES = 64;

  /** For each row that is checked: its key, its place in the current column, and the verdict. */
  private int[] keyRows = new int[0];

  private int[] places = new int[0];
  private boolean[] differs = new boolean[0];

  @SuppressWarnings("UnusedVariable") // Written so that the JIT keeps the loads that feed it.
  private int prefetched;

  /** Keeps those of the first rows that are not the key that {@code ids} gives them. */
  int keepDifferent(Batch batch, int[] rows, int count, Batch keys, int[] ids) {
    if (keyRows.length < count) {
      keyRows = new int[Batch.capacityFor(count)];
      places = new int[keyRows.length];
      differs = new boolean[keyRows.length];
    }
    Gather.pick(ids, rows, count, keyRows);
    Arrays.fill(differs, 0, count, false);
    for (int i = 0; count > 0 && i < keys.columns().size(); i++) {
      Vector column = batch.column(i);
      if (column instanceof DictionaryVector encoded) {
        Gather.pick(encoded.ids(), rows, count, places);
      }
      mark(
          column.flat(),
          column instanceof DictionaryVector ? places : rows,
          count,
          keys.column(i).flat());
    }
    return keepMarked(rows, count);
  }

  private int keepMarked(int[] rows, int count) {
    int left = 0;
    for (int i = 0; i < count; i++) {
      if (differs[i]) {
        rows[left++] = rows[i];
      }
    }
    return left;
  }

  private void mark(FlatVector values, int[] rows, int count, FlatVector keys) {
    if (ObjectVector.wordsOf(values) instanceof LongVector words
        && ObjectVector.wordsOf(keys) instanceof LongVector keyWords) {
      values = words;
      keys = keyWords;
    }
    if (values instanceof BytesVector strings) {
      BytesVector stored = (BytesVector) keys;
      int step = stored.data().length > CACHED_STRING_BYTES ? PREFETCHED_ROWS : count;
      for (int from = 0; from < count; from += step) {
        int to = Math.min(count, from + step);
        if (step < count) {
          prefetch(stored, from, to);
        }
        markStrings(strings, rows, from, to, stored);
      }
    } else if (!(values instanceof LongVector longs)) {
      markOthers(values, rows, count, keys);
    } else if (values.mayHaveNulls() || keys.mayHaveNulls()) {
      markNullable(longs, rows, count, (LongVector) keys);
    } else {
      markLongs(longs.values(), rows, count, ((LongVector) keys).values());
    }
  }

  private void markLongs(long[] values, int[] rows, int count, long[] keys) {
    for (int i = 0; i < count; i++) {
      if (values[rows[i]] != keys[keyRows[i]]) {
        differs[i] = true;
      }
    }
  }

  private void markNullable(LongVector values, int[] rows, int count, LongVector keys) {
    boolean[] nulls = values.nulls();
    boolean[] keyNulls = keys.nulls();
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int key = keyRows[i];
      boolean isNull = nulls != null && nulls[row];
      if (isNull != (keyNulls != null && keyNulls[key])
          || (values.values()[row] != keys.values()[key] && !isNull)) {
        differs[i] = true;
      }
    }
  }

  /** A comparison waits for its string, whereas these loads all overlap. */
  private void prefetch(BytesVector keys, int from, int to) {
    byte[] data = keys.data();
    int last = data.length - 1;
    int touched = 0;
    for (int i = from; i < to; i++) {
      int start = keys.starts()[keyRows[i]];
      int end = Math.min(keys.ends()[keyRows[i]], last);
      touched += data[Math.min(start, end)] + data[Math.min(start, end - LINE_BYTES) + LINE_BYTES];
    }
    prefetched = touched;
  }

  private void markStrings(BytesVector values, int[] rows, int from, int to, BytesVector keys) {
    boolean[] nulls = values.nulls();
    boolean[] keyNulls = keys.nulls();
    for (int i = from; i < to; i++) {
      int row = rows[i];
      int key = keyRows[i];
      boolean isNull = nulls != null && nulls[row];
      if (isNull != (keyNulls != null && keyNulls[key])
          || (!isNull
              && !LittleEndian.equal(
                  values.data(),
                  values.starts()[row],
                  values.ends()[row],
                  keys.data(),
                  keys.starts()[key],
                  keys.ends()[key]))) {
        differs[i] = true;
      }
    }
  }

  private void markOthers(FlatVector values, int[] rows, int count, FlatVector keys) {
    for (int i = 0; i < count; i++) {
      differs[i] |= Rows.compare(values, rows[i], keys, keyRows[i]) != 0;
    }
  }
}
