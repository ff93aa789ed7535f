package dev.skipstone.core.vector;

import dev.skipstone.core.memory.LittleEndian;
import java.util.Arrays;

/**
 * Selects rows in two passes: a test writes a byte of 0 or 1 for each, and this lists those with 1.
 * For one thread.
 *
 * <p>The usual single pass, {@code kept[n] = row; n += passes}, stores to an address that depends
 * on the test. Processors that do not speculate past such stores, as on many cloud machines, then
 * test one row at a time, and take four times as long.
 */
public final class RowFlags {
  /** Moves the lowest bit of each of a word's bytes into its top byte. */
  private static final long GATHER_BITS = 0x0102040810204080L;

  private byte[] flags = new byte[0];

  /** Room for the flags of so many rows. Growing it loses the flags. */
  public byte[] forRows(int count) {
    if (flags.length - Long.SIZE < count) {
      flags = new byte[Batch.capacityFor(count) + Long.SIZE];
    }
    return flags;
  }

  /** Sets the flag of each of so many rows to one value. */
  public byte[] fill(int count, boolean value) {
    Arrays.fill(forRows(count), 0, count, (byte) (value ? 1 : 0));
    return flags;
  }

  public void invert(int count) {
    byte[] bytes = flags;
    for (int i = 0; i < count; i++) {
      bytes[i] ^= 1;
    }
  }

  /** Clears the flag of each of a column's first rows that is null. */
  public void clearNulls(Vector column, int count) {
    boolean[] nulls = column.flat().nulls();
    if (nulls != null) {
      int[] rows = column.flatRows();
      byte[] bytes = flags;
      for (int i = 0; i < count; i++) {
        bytes[i] = nulls[rows[i]] ? 0 : bytes[i];
      }
    }
  }

  /** Sets the flag of each of a condition's first rows to whether it is true. */
  public void setTrue(Vector condition, int count) {
    long[] values = ((LongVector) condition.flat()).values();
    boolean[] nulls = condition.flat().nulls();
    int[] rows = condition.flatRows();
    byte[] bytes = forRows(count);
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      bytes[i] = nulls != null && nulls[row] ? 0 : (byte) (values[row] & 1);
    }
  }

  /** Writes the position of each flag that is set among the first, and returns how many. */
  public int positions(int count, int[] kept) {
    return keep(Batch.everyRow(count), count, kept);
  }

  /** Writes {@code rows[i]} for each flag {@code i} that is set. The arrays may be the same. */
  public int keep(int[] rows, int count, int[] kept) {
    int found = 0;
    for (int first = 0; first < count; first += Long.SIZE) {
      long wanted = count - first < Long.SIZE ? (1L << (count - first)) - 1 : -1;
      found = keep(bitsFrom(first) & wanted, rows, first, kept, found);
    }
    return found;
  }

  /** Writes the position of each set bit in so many words, and returns how many. */
  public static int positions(long[] bits, int words, int[] kept) {
    int[] rows = Batch.everyRow(words * Long.SIZE);
    int found = 0;
    for (int word = 0; word < words; word++) {
      found = keep(bits[word], rows, word * Long.SIZE, kept, found);
    }
    return found;
  }

  private static int keep(long bits, int[] rows, int first, int[] kept, int found) {
    int set = Long.bitCount(bits);
    if (set == Long.SIZE) {
      System.arraycopy(rows, first, kept, found, Long.SIZE);
    } else if (set > Long.SIZE / 2) {
      keepMost(bits, rows, first, kept, found);
    } else {
      keepFew(bits, rows, first, kept, found, found + set);
    }
    return found + set;
  }

  /**
   * Writes every row, and the next overwrites it unless its bit is set. No address waits for a
   * load.
   */
  private static void keepMost(long bits, int[] rows, int first, int[] kept, int at) {
    for (int i = first, end = first + Long.SIZE - Long.numberOfLeadingZeros(bits);
        i < end;
        i++, bits >>>= 1) {
      kept[at] = rows[i];
      at += (int) bits & 1;
    }
  }

  private static void keepFew(long bits, int[] rows, int first, int[] kept, int from, int to) {
    for (int i = from; i < to; i++, bits &= bits - 1) {
      kept[i] = rows[first + Long.numberOfTrailingZeros(bits)];
    }
  }

  /** Writes the rows that are not among {@code taken}, and returns how many. Both ascend. */
  public int subtract(int[] rows, int count, int[] taken, int takenCount, int[] rest) {
    int end = count == 0 ? 0 : rows[count - 1] + 1;
    byte[] bytes = fill(end, end == count);
    set(bytes, rows, end > count ? count : 0, (byte) 1);
    set(bytes, taken, takenCount, (byte) 0);
    return positions(end, rest);
  }

  private static void set(byte[] flags, int[] rows, int count, byte value) {
    for (int i = 0; i < count; i++) {
      flags[rows[i]] = value;
    }
  }

  private long bitsFrom(int first) {
    long bits = 0;
    for (int i = 0; i < Long.SIZE; i += Byte.SIZE) {
      bits |= ((LittleEndian.getLong(flags, first + i) * GATHER_BITS) >>> 56) << i;
    }
    return bits;
  }
}
