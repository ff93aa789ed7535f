package dev.skipstone.expr.function.search;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Positions in a list by their hashes, behind a filter of bits that turns away nearly every other
 * hash. It is two arrays, so a long list costs little to index. Read-only once it is sorted.
 */
final class HashedPositions {
  private static final int BITS_PER_KEY = 32;
  private static final long POSITION_BITS = Integer.MAX_VALUE;

  private final long[] filter;

  /** The top bits of a hash, and then a position. */
  private long[] entries;

  private int size;

  HashedPositions(int expected) {
    filter = new long[Integer.highestOneBit(Math.max(64, expected)) * 2 / Long.SIZE * BITS_PER_KEY];
    entries = new long[expected + 1];
  }

  void add(long hash, int position) {
    filter[wordOf(hash)] |= bitsOf(hash);
    entries = size < entries.length ? entries : Arrays.copyOf(entries, 2 * size);
    entries[size++] = (hash & ~POSITION_BITS) | position;
  }

  void sort() {
    Arrays.sort(entries, 0, size);
  }

  boolean mayHave(long hash) {
    return (bitsOf(hash) & ~filter[wordOf(hash)]) == 0 && isOf(firstOf(hash), hash);
  }

  /** In order. A few may be those of another hash. */
  IntStream of(long hash) {
    return IntStream.iterate(firstOf(hash), entry -> isOf(entry, hash), entry -> entry + 1)
        .map(entry -> (int) (entries[entry] & POSITION_BITS))
        .distinct();
  }

  private int firstOf(long hash) {
    int found = Arrays.binarySearch(entries, 0, size, hash & ~POSITION_BITS);
    return found < 0 ? ~found : found;
  }

  private boolean isOf(int entry, long hash) {
    return entry < size && ((entries[entry] ^ hash) & ~POSITION_BITS) == 0;
  }

  private int wordOf(long hash) {
    return (int) (hash >>> Integer.SIZE) & (filter.length - 1);
  }

  private static long bitsOf(long hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12);
  }
}
