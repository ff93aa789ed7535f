package dev.skipstone.io.parquet.decode;

import dev.skipstone.core.memory.LittleEndian;

/**
 * Unpacks integers of up to 32 bits, stored lowest bit first. Whole words are loaded, so the array
 * must go on for {@link PageBuffer#PADDING} bytes past the last value.
 */
final class BitUnpacker {
  private BitUnpacker() {}

  static int get(byte[] data, int offset, int width, int index) {
    long bit = (long) index * width;
    return (int)
        ((LittleEndian.getLong(data, offset + (int) (bit >>> 3)) >>> (bit & 7))
            & ((1L << width) - 1));
  }

  /**
   * Values {@code first..first + count} of those that start at {@code offset}. Returns whether all
   * are below the bound.
   */
  static boolean unpack(
      byte[] data, int offset, int width, int bound, int first, int count, int[] out, int at) {
    int most = (int) Math.min(bound - 1L, (1L << width) - 1);
    int head = Math.min(count, -first & 7);
    // Eight values fill a whole number of bytes, and as many as fit are cut from each load.
    int whole = width > PackedLanes.MOST_WIDTH ? 0 : (count - head) & ~7;
    int start = offset + ((first + head) >>> 3) * width;
    int from = at + head;
    long above =
        whole == 0
            ? 0
            : width <= Byte.SIZE
                ? unpackEights(data, start, width, most, out, from, from + whole)
                : width <= Short.SIZE
                    ? unpackFours(data, start, width, most, out, from, from + whole)
                    : unpackTwos(data, start, width, most, out, from, from + whole);
    int signs =
        unpackOnes(data, offset, width, most, first, out, at, from)
            | unpackOnes(
                data, offset, width, most, first + head + whole, out, from + whole, at + count);
    return above == 0 && (signs | most) >= 0;
  }

  private static int unpackOnes(
      byte[] data, int offset, int width, int most, int first, int[] out, int from, int to) {
    int signs = 0;
    for (int i = from; i < to; i++) {
      int value = get(data, offset, width, first + i - from);
      out[i] = value;
      signs |= value | (most - value);
    }
    return signs;
  }

  private static long unpackEights(
      byte[] data, int offset, int width, int most, int[] out, int from, int to) {
    PackedLanes lanes = PackedLanes.of(width);
    int mask = (1 << width) - 1;
    long above = 0;
    for (int i = from; i < to; i += 8, offset += width) {
      long word = LittleEndian.getLong(data, offset);
      above |= lanes.above(word, most);
      cutFour(word, width, mask, out, i);
      cutFour(word >>> (4 * width), width, mask, out, i + 4);
    }
    return above;
  }

  private static long unpackFours(
      byte[] data, int offset, int width, int most, int[] out, int from, int to) {
    PackedLanes lanes = PackedLanes.of(width);
    int mask = (1 << width) - 1;
    long above = 0;
    long bit = 0;
    for (int i = from; i < to; i += 4, bit += 4L * width) {
      long word = LittleEndian.getLong(data, offset + (int) (bit >>> 3)) >>> (bit & 7);
      above |= lanes.above(word, most);
      cutFour(word, width, mask, out, i);
    }
    return above;
  }

  private static long unpackTwos(
      byte[] data, int offset, int width, int most, int[] out, int from, int to) {
    PackedLanes lanes = PackedLanes.of(width);
    int mask = (1 << width) - 1;
    long above = 0;
    long bit = 0;
    for (int i = from; i < to; i += 2, bit += 2L * width) {
      long word = LittleEndian.getLong(data, offset + (int) (bit >>> 3)) >>> (bit & 7);
      above |= lanes.above(word, most);
      out[i] = (int) word & mask;
      out[i + 1] = (int) (word >>> width) & mask;
    }
    return above;
  }

  private static void cutFour(long word, int width, int mask, int[] out, int at) {
    out[at] = (int) word & mask;
    out[at + 1] = (int) (word >>>= width) & mask;
    out[at + 2] = (int) (word >>>= width) & mask;
    out[at + 3] = (int) (word >>> width) & mask;
  }
}
