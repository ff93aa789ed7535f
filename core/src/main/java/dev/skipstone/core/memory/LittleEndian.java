package dev.skipstone.core.memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Words at any offset of a byte array. */
public final class LittleEndian {
  /** A run of up to so many bytes is handled as two words. */
  public static final int SHORT_BYTES = 2 * Long.BYTES;

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private LittleEndian() {}

  public static int getInt(byte[] data, int offset) {
    return (int) INTS.get(data, offset);
  }

  public static long getLong(byte[] data, int offset) {
    return (long) LONGS.get(data, offset);
  }

  /** The first {@code length} bytes, from 0 to 16, have these bits of two words. */
  private static final long[] FIRST_WORD = masks(0);

  private static final long[] SECOND_WORD = masks(Long.BYTES);

  private static long[] masks(int skipped) {
    long[] masks = new long[SHORT_BYTES + 1];
    for (int length = skipped; length < masks.length; length++) {
      masks[length] =
          length - skipped < Long.BYTES ? (1L << (Byte.SIZE * (length - skipped))) - 1 : -1;
    }
    return masks;
  }

  /** The first eight bytes of a short run, padded with zeros. The array must go on for 16. */
  public static long firstWord(byte[] data, int start, int length) {
    return getLong(data, start) & FIRST_WORD[length];
  }

  /** As {@link #firstWord}, for the next eight. */
  public static long secondWord(byte[] data, int start, int length) {
    return getLong(data, start + Long.BYTES) & SECOND_WORD[length];
  }

  /** Whether two runs of bytes are equal. Most are short, and need two loads and no loop. */
  public static boolean equal(byte[] a, int aStart, int aEnd, byte[] b, int bStart, int bEnd) {
    int length = aEnd - aStart;
    if (length > SHORT_BYTES
        || aStart > a.length - SHORT_BYTES
        || bStart > b.length - SHORT_BYTES) {
      return Arrays.equals(a, aStart, aEnd, b, bStart, bEnd);
    }
    return ((length ^ (bEnd - bStart))
            | (firstWord(a, aStart, length) ^ firstWord(b, bStart, length))
            | (secondWord(a, aStart, length) ^ secondWord(b, bStart, length)))
        == 0;
  }

  public static void putInt(byte[] data, int offset, int value) {
    INTS.set(data, offset, value);
  }

  public static void putLong(byte[] data, int offset, long value) {
    LONGS.set(data, offset, value);
  }
}
