package dev.skipstone.core.vector;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.value.Order;
import java.math.BigDecimal;

/**
 * Normalised keys: longs that order as the values do. A number is one word. A string is a word for
 * every seven bytes, whose last byte says how many are left, up to 8 for "more than these".
 */
public final class SortWords {
  public static final int BYTES_PER_WORD = Order.PREFIX_BYTES;

  private SortWords() {}

  /** The column, or longs in the same order if it has wide decimals that are all small enough. */
  public static Vector narrowed(Vector column) {
    if (!(column instanceof ObjectVector objects) || objects.words() != null) {
      return ObjectVector.wordsOf(column);
    }
    long[] unscaled = Heap.longs(column.size(), "a sort");

    for (int row = 0; row < unscaled.length; row++) {
      if (!objects.isNull(row)) {
        if (!(objects.values[row] instanceof BigDecimal number) || number.precision() > 18) {
          return column;
        }
        unscaled[row] = leadingWord(number);
      }
    }
    return new LongVector(unscaled, objects.nulls(), unscaled.length);
  }

  public static boolean existFor(Vector column) {
    FlatVector flat = column.flat();
    return flat instanceof LongVector
        || flat instanceof DoubleVector
        || flat instanceof BytesVector;
  }

  /** Sets {@code words[i]} for {@code rows[i]}, skipping {@code offset} bytes of a string. */
  public static void fill(
      Vector column, boolean descending, int offset, int[] rows, int from, int to, long[] words) {
    FlatVector flat = column.flat();
    long flip = descending ? -1 : 0;
    if (column instanceof LongVector longs) {
      long[] values = longs.values();
      for (int i = from; i < to; i++) {
        words[i] = values[rows[i]] ^ flip;
      }
    } else if (flat instanceof LongVector longs) {
      int[] ids = column.flatRows();
      for (int i = from; i < to; i++) {
        words[i] = longs.values()[ids[rows[i]]] ^ flip;
      }
    } else if (flat instanceof DoubleVector doubles) {
      for (int i = from; i < to; i++) {
        words[i] = Order.key(doubles.values()[column.flatRow(rows[i])]) ^ flip;
      }
    } else {
      BytesVector bytes = (BytesVector) flat;
      for (int i = from; i < to; i++) {
        int row = column.flatRow(rows[i]);
        words[i] = word(bytes.data(), bytes.starts()[row] + offset, bytes.ends()[row]) ^ flip;
      }
    }
  }

  /** Whether the string behind a word has more bytes. */
  public static boolean continues(long word, boolean descending) {
    return ((descending ? ~word : word) & 0xFF) > BYTES_PER_WORD;
  }

  /**
   * Gives each row a word such that a lesser word means an earlier row. Equal words say nothing.
   */
  public static void fillLeading(
      Vector column, int size, boolean descending, boolean nullsFirst, long[] words) {
    // Intervals get no words, as those of one batch may be packed and those of the next not.
    if (column.flat() instanceof ObjectVector objects && objects.packing().isDecimal()) {
      column = ObjectVector.wordsOf(column);
    }
    if (existFor(column)) {
      fill(column, descending, 0, Batch.everyRow(size), 0, size, words);
    } else {
      for (int row = 0; row < size; row++) {
        words[row] =
            column.flat() instanceof ObjectVector && column.get(row) instanceof BigDecimal number
                ? leadingWord(number) ^ (descending ? -1 : 0)
                : 0;
      }
    }
    if (column.mayHaveNulls()) {
      long nullWord = nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
      for (int row = 0; row < size; row++) {
        words[row] = column.isNull(row) ? nullWord : words[row];
      }
    }
  }

  /** The decimals of a column have one scale. Those too large for a long tie at its ends. */
  private static long leadingWord(BigDecimal number) {
    long word = Packing.unscaled(number);
    return word == Packing.NONE ? number.signum() * Long.MAX_VALUE : word;
  }

  private static long word(byte[] data, int start, int end) {
    long bytes = Order.prefix(data, start, end) << Byte.SIZE;
    return (bytes | Math.min(end - start, BYTES_PER_WORD + 1)) ^ Long.MIN_VALUE;
  }
}
