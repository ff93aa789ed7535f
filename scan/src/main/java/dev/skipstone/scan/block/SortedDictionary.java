package dev.skipstone.scan.block;

import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary of numbers put in order, with its nulls last, so that a range of values is a range
 * of ids.
 *
 * @param ids where each of the original entries went
 */
@SuppressWarnings("ArrayRecordComponent")
record SortedDictionary(FlatVector entries, int[] ids) {
  /** Null unless the entries are integers or floating-point numbers. */
  static @Nullable SortedDictionary of(FlatVector original) {
    if (!(original instanceof LongVector || original instanceof DoubleVector)) {
      return null;
    }
    int size = original.size();
    long[] keys = new long[size];
    int present = 0;
    for (int entry = 0; entry < size; entry++) {
      if (!original.isNull(entry)) {
        keys[present++] = keyOf(original, entry);
      }
    }
    Arrays.sort(keys, 0, present);
    int[] ids = new int[size];
    for (int entry = 0; entry < size; entry++) {
      ids[entry] =
          original.isNull(entry)
              ? present
              : Arrays.binarySearch(keys, 0, present, keyOf(original, entry));
    }
    boolean[] nulls = present == size ? null : new boolean[size];
    if (nulls != null) {
      Arrays.fill(nulls, present, size, true);
    }
    if (original instanceof LongVector) {
      return new SortedDictionary(new LongVector(keys, nulls, size), ids);
    }
    double[] values = new double[size];
    for (int entry = 0; entry < size; entry++) {
      values[entry] = Double.longBitsToDouble(flipNegative(keys[entry]));
    }
    return new SortedDictionary(new DoubleVector(values, nulls, size), ids);
  }

  /** Unlike {@code Order.key}, this keeps every bit of -0.0 and of a NaN. */
  private static long keyOf(FlatVector numbers, int entry) {
    return numbers instanceof LongVector longs
        ? longs.values()[entry]
        : flipNegative(Double.doubleToRawLongBits(((DoubleVector) numbers).values()[entry]));
  }

  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
