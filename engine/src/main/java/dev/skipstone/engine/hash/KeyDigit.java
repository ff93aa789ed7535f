package dev.skipstone.engine.hash;

import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import org.jspecify.annotations.Nullable;

/** One key column as a small number: a dictionary id, or an integer's place in a narrow range. */
final class KeyDigit {
  static final int TOO_MANY = Integer.MAX_VALUE;

  private @Nullable FlatVector dictionary;
  private long least;

  /** A power of two, or 0 without a range. The digit after the range stands for null. */
  private int span;

  /** Adapts to the column, and returns how many values the digit then has. */
  int fit(Vector column, int count) {
    if (column instanceof DictionaryVector encoded) {
      dictionary = encoded.flat();
      span = 0;
      return dictionary.size();
    }
    dictionary = null;
    if (!(column instanceof LongVector longs)) {
      return TOO_MANY;
    }
    long low = span == 0 ? Long.MAX_VALUE : least;
    long high = span == 0 ? Long.MIN_VALUE : least + span - 1;
    for (int row = 0; row < count; row++) {
      if (!longs.isNull(row)) {
        low = Math.min(low, longs.values()[row]);
        high = Math.max(high, longs.values()[row]);
      }
    }
    if (low > high) {
      low = high = 0;
    }
    long width = high - low;
    if (width < 0 || width >= 1 << 29) {
      return TOO_MANY;
    }
    if (width >= span) {
      // Spare room lies on both sides, so that the range seldom has to grow again.
      span = width == 0 ? 1 : Integer.highestOneBit((int) width) << 1;
      least = low - (span - 1 - width) / 2;
    }
    return least > low || least + span - 1 < high ? TOO_MANY : span + 1;
  }

  void forget() {
    dictionary = null;
    span = 0;
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
  boolean hasDictionaryOf(DictionaryVector column) {
    return column.flat() == dictionary;
  }

  /** As {@link #append}, for the only digit, of integers without nulls. */
  boolean write(long[] values, int count, int[] numbers) {
    long first = least;
    long bits = 0;
    for (int row = 0; row < count; row++) {
      long digit = values[row] - first;
      bits |= digit;
      numbers[row] = (int) digit;
    }
    return bits >= 0 && bits < span;
  }

  /** Appends this digit to each row's number. Returns false if the column does not fit. */
  boolean append(Vector column, int count, long[] numbers) {
    if (column instanceof DictionaryVector encoded) {
      int radix = encoded.flat().size();
      int[] ids = encoded.ids();
      for (int row = 0; row < count; row++) {
        numbers[row] = numbers[row] * radix + ids[row];
      }
      return hasDictionaryOf(encoded);
    }
    if (span == 0 || !(column instanceof LongVector longs)) {
      return false;
    }
    long[] values = longs.values();
    boolean[] nulls = longs.nulls();
    int radix = span + 1;
    long bits = 0;
    if (nulls == null) {
      for (int row = 0; row < count; row++) {
        long digit = values[row] - least;
        bits |= digit;
        numbers[row] = numbers[row] * radix + digit;
      }
    } else {
      for (int row = 0; row < count; row++) {
        long digit = nulls[row] ? 0 : values[row] - least;
        bits |= digit;
        numbers[row] = numbers[row] * radix + (nulls[row] ? span : digit);
      }
    }
    return bits >= 0 && bits < span;
  }
}
