package dev.skipstone.scan.block;

import dev.skipstone.core.vector.FlatVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which rows of a block are null, a bit each. */
final class NullBits {
  private static final NullBits NONE = new NullBits(new long[0], 0, 0);

  private final long[] bits;
  private final int size;
  final int count;

  private NullBits(long[] bits, int size, int count) {
    this.bits = bits;
    this.size = size;
    this.count = count;
  }

  static NullBits of(FlatVector values, int size) {
    boolean[] nulls = values.nulls();
    if (nulls == null) {
      return NONE;
    }
    long[] bits = new long[(size + Long.SIZE - 1) / Long.SIZE];
    for (int word = 0; word < bits.length; word++) {
      bits[word] = wordOf(nulls, word * Long.SIZE, Math.min(size, (word + 1) * Long.SIZE));
    }
    int count = Runs.count(bits);
    return count == 0 ? NONE : new NullBits(count == size ? NONE.bits : bits, size, count);
  }

  private static long wordOf(boolean[] nulls, int from, int to) {
    long word = 0;
    for (int row = from; row < to; row++) {
      word |= (nulls[row] ? 1L : 0L) << row;
    }
    return word;
  }

  long retainedBytes() {
    return count == 0 ? 0 : 40 + (long) Long.BYTES * bits.length;
  }

  /** Gives each null a neighbour's value, so that it widens no range and breaks no run. */
  void cover(long[] values) {
    if (count == size) {
      Arrays.fill(values, 0, size, 0);
      return;
    }
    int present = 0;
    while ((bits[present >>> 6] >>> present & 1) != 0) {
      present++;
    }
    for (int word = 0; word < bits.length; word++) {
      for (long left = bits[word]; left != 0; left &= left - 1) {
        int row = word * Long.SIZE + Long.numberOfTrailingZeros(left);
        values[row] = values[row == 0 ? present : row - 1];
      }
    }
  }

  /** Clears the bit of each row that is null. */
  void clear(long[] rows) {
    if (count > 0 && count == size) {
      Arrays.fill(rows, 0);
    }
    for (int word = 0; word < bits.length; word++) {
      rows[word] &= ~bits[word];
    }
  }

  /** As {@link FlatVector#nulls}, for some of the rows. */
  boolean @Nullable [] read(int[] rows, int wanted, BlockBuffers buffers) {
    if (count == 0) {
      return null;
    }
    boolean[] nulls = buffers.nulls(wanted);
    if (count == size || wanted == size) {
      Arrays.fill(nulls, 0, wanted, count == size);
      spread(bits, nulls);
      return nulls;
    }
    return pick(bits, rows, wanted, nulls) ? nulls : null;
  }

  private static void spread(long[] bits, boolean[] nulls) {
    for (int word = 0; word < bits.length; word++) {
      for (long left = bits[word]; left != 0; left &= left - 1) {
        nulls[word * Long.SIZE + Long.numberOfTrailingZeros(left)] = true;
      }
    }
  }

  private static boolean pick(long[] bits, int[] rows, int count, boolean[] nulls) {
    long any = 0;
    for (int i = 0; i < count; i++) {
      long bit = bits[rows[i] >>> 6] >>> rows[i] & 1;
      nulls[i] = bit != 0;
      any |= bit;
    }
    return any != 0;
  }
}
