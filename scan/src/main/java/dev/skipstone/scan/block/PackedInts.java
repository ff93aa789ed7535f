package dev.skipstone.scan.block;

import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.io.parquet.decode.BitUnpacker;
import dev.skipstone.scan.block.BlockBuffers.Use;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Integers as their distance from a base, in as few bits as the largest needs. Where neighbours
 * repeat, each run is stored once, and a bit for each row marks where runs start.
 */
final class PackedInts {
  /** The widest code that an int holds, and the widest that one load gives from any bit. */
  private static final int NARROW_BITS = 31;

  private static final int LOADABLE_BITS = 56;
  private static final int OWN_BYTES = 80;

  final long min;
  final long max;
  private final long base;
  private final int size;
  private final int width;
  private final byte[] data;
  private final int codeCount;
  private final long @Nullable [] runStarts;

  /** Packs the first values, and leaves them as they are. */
  PackedInts(long[] values, int size) {
    long[] range = rangeOf(values, size);
    this.size = size;
    min = range[0];
    max = range[1];
    int needed = bitsFor(max - min);
    width = needed > LOADABLE_BITS ? Long.SIZE : needed;
    // A base of zero spares readers an addition.
    base = min >= 0 && bitsFor(max) == width ? 0 : min;
    runStarts = width > 1 ? Runs.ifFew(values, size, width) : null;
    codeCount = runStarts == null ? size : Runs.count(runStarts);
    data = new byte[Math.toIntExact(((long) codeCount * width + 7) / Byte.SIZE) + Long.BYTES];
    if (width > 0) {
      pack(runStarts == null ? values : Runs.firsts(values, runStarts, codeCount));
    }
  }

  static int bitsFor(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }

  /** The least and the greatest of the first values. */
  static long[] rangeOf(long[] values, int size) {
    long min = size == 0 ? 0 : values[0];
    long max = min;
    for (int i = 0; i < size; i++) {
      long value = values[i];
      if (value < min || value > max) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    return new long[] {min, max};
  }

  private void pack(long[] values) {
    int fours = width <= LOADABLE_BITS / 4 ? codeCount & ~7 : 0;
    packFours(values, fours, base, width, data);
    packOnes(values, fours, codeCount, base, width, data);
  }

  private static void packFours(long[] values, int count, long base, int width, byte[] data) {
    long pending = 0;
    for (int i = 0, at = 0, bits = 0; i < count; i += 4) {
      long low = (values[i] - base) | (values[i + 1] - base) << width;
      long high = (values[i + 2] - base) | (values[i + 3] - base) << width;
      pending |= (low | high << (2 * width)) << bits;
      LittleEndian.putLong(data, at, pending);
      bits += 4 * width;
      at += bits >>> 3;
      pending >>>= bits & ~7;
      bits &= 7;
    }
  }

  /** {@code from} is a multiple of eight, and so starts a byte. */
  private static void packOnes(long[] values, int from, int to, long base, int width, byte[] data) {
    long carries = width == Long.SIZE ? 0 : -1;
    long pending = 0;
    for (int i = from, at = from / Byte.SIZE * width, bits = 0; i < to; i++) {
      pending |= (values[i] - base) << bits;
      LittleEndian.putLong(data, at, pending);
      bits += width;
      at += bits >>> 3;
      pending = (pending >>> (bits & ~7)) & carries;
      bits &= 7;
    }
  }

  long retainedBytes() {
    return OWN_BYTES + data.length + (runStarts == null ? 0 : (long) Long.BYTES * runStarts.length);
  }

  /** No fewer than the distinct values. */
  int mostDistinct() {
    return width < NARROW_BITS ? Math.min(codeCount, 1 << width) : codeCount;
  }

  /** Reads values that are known to fit an int. */
  void read(int[] rows, int count, int[] into, BlockBuffers buffers) {
    readCodes(rows, count, into, buffers);
    if (base != 0) {
      add((int) base, count, into);
    }
  }

  void read(int[] rows, int count, long[] into, BlockBuffers buffers) {
    if (width <= NARROW_BITS) {
      int[] codes = buffers.ints(Use.CODES, count);
      readCodes(rows, count, codes, buffers);
      widen(codes, count, base, into);
    } else {
      pickWide(data, width, codesOf(rows, count, buffers), count, base, into);
    }
  }

  private void readCodes(int[] rows, int count, int[] into, BlockBuffers buffers) {
    if (width == 0) {
      Arrays.fill(into, 0, count, 0);
    } else if (2 * count < size) {
      pick(data, width, codesOf(rows, count, buffers), count, into);
    } else if (runStarts == null && count == size) {
      BitUnpacker.unpack(data, 0, width, Integer.MAX_VALUE, 0, size, into, 0);
    } else {
      // Unpacking a word at a time and then choosing beats picking most of the codes.
      int[] all = buffers.ints(Use.ROWS, codeCount);
      BitUnpacker.unpack(data, 0, width, Integer.MAX_VALUE, 0, codeCount, all, 0);
      Gather.pick(all, codesOf(rows, count, buffers), count, into);
    }
  }

  /** Which code each of the rows has. */
  private int[] codesOf(int[] rows, int count, BlockBuffers buffers) {
    return runStarts == null ? rows : Runs.of(runStarts, rows, count, count == size, buffers);
  }

  private static void pick(byte[] data, int width, int[] indexes, int count, int[] into) {
    long mask = -1L >>> -width;
    for (int i = 0; i < count; i++) {
      long bit = (long) indexes[i] * width;
      into[i] = (int) (LittleEndian.getLong(data, (int) (bit >>> 3)) >>> (bit & 7) & mask);
    }
  }

  private static void pickWide(
      byte[] data, int width, int[] indexes, int count, long base, long[] into) {
    long mask = -1L >>> -width;
    for (int i = 0; i < count; i++) {
      long bit = (long) indexes[i] * width;
      into[i] = base + (LittleEndian.getLong(data, (int) (bit >>> 3)) >>> (bit & 7) & mask);
    }
  }

  private static void widen(int[] codes, int count, long base, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = base + codes[i];
    }
  }

  private static void add(int base, int count, int[] values) {
    for (int i = 0; i < count; i++) {
      values[i] += base;
    }
  }
}
