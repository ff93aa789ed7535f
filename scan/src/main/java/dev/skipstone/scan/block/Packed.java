package dev.skipstone.scan.block;

import org.jspecify.annotations.Nullable;

/**
 * Integers as their distance from the least, in as few bits as the greatest needs. Where neighbours
 * repeat, each run is stored once.
 *
 * <p>A word holds one code from each of several equal stretches: with three to a word, the first
 * third lies in the low bits of all words, and so on. One shift then serves a whole stretch, in a
 * loop that the JIT turns into vector instructions. It does that only within one element type, so a
 * template gives one subclass for longs and one for ints, which must not be negative.
 */
abstract sealed class Packed permits PackedLongs, PackedInts {
  /** Picking a code costs about as much as unpacking this many. */
  private static final int PICKING_COST = 8;

  /** From this mean length on, runs are quicker to fill one by one than to follow row by row. */
  static final int LONG_RUN = 16;

  private static final int RECIPROCAL_BITS = 56;

  final int size;
  final int width;
  final int codeCount;

  /** The length of a stretch. */
  final int wordCount;

  final long @Nullable [] runStarts;
  private final long reciprocal;

  Packed(int size, int width, int wordBits, long @Nullable [] runStarts) {
    this.size = size;
    this.width = width;
    this.runStarts = runStarts;
    codeCount = runStarts == null ? size : Runs.count(runStarts);
    wordCount = width == 0 ? 0 : (codeCount - 1) / (wordBits / width) + 1;
    reciprocal = (1L << RECIPROCAL_BITS) / Math.max(1, wordCount) + 1;
  }

  static int bitsFor(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }

  final long retainedBytes(int wordBytes) {
    return 80
        + (long) wordBytes * wordCount
        + (runStarts == null ? 0 : (long) Long.BYTES * runStarts.length);
  }

  final boolean isBestPicked(int count) {
    return (long) count * PICKING_COST < codeCount;
  }

  /** Which code each of the rows has. */
  final int[] codesOf(int[] rows, int count, BlockBuffers buffers) {
    return runStarts == null ? rows : Runs.of(runStarts, rows, count, buffers);
  }

  /** The stretch that holds a code, without a division. */
  final int stretchOf(int code) {
    return (int) ((code * reciprocal) >>> RECIPROCAL_BITS);
  }

  final int lengthOf(int stretch) {
    return Math.min(wordCount, codeCount - stretch * wordCount);
  }
}
