package dev.skipstone.planner.index.keys;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.expr.function.text.CaseFold;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The keys of a text index: every run of four bytes, and a sample of the runs of eight.
 *
 * <p>Short runs find rare words but soon occur in every granule. Long runs span word boundaries,
 * which tells phrases of common words apart, but are too many to keep. Each boundary lies in eight
 * of them, so only the two that have it just past their middle are kept; within a long word, their
 * hash picks some. Whether one is sampled depends on its own bytes alone, so a fragment's keys are
 * always among those of the whole text. Not thread-safe.
 */
public final class TextKeys {
  public static final int SHORTEST_FRAGMENT = 4;

  private static final int LONG_RUN = 8;
  private static final long SHORT_MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long LONG_MULTIPLIER = 0xD6E8FEB86659FD93L;

  /** 1 for each byte that ends a word: those of ASCII but letters and digits. */
  private static final byte[] IS_BOUNDARY = new byte[256];

  /**
   * Of 256 long runs, how many are kept, by which of their bytes are boundaries. The last byte is
   * the lowest bit.
   */
  private static final int[] SAMPLED = new int[256];

  static {
    for (int i = 0; i < 256; i++) {
      IS_BOUNDARY[i] = (byte) (i < 128 && !Character.isLetterOrDigit(i) ? 1 : 0);
      SAMPLED[i] = i == 0 ? 120 : (i & 0b0000_1100) != 0 ? 256 : 0;
    }
  }

  /** A few keys of each length rule out nearly as much as all of them. */
  private static final int MOST_KEYS_LOOKED_UP = 24;

  private final long range;
  private final CaseFold fold = new CaseFold();

  /** Keys fall below {@code range}, which is at most 2^31. */
  public TextKeys(long range) {
    this.range = range;
  }

  /** Sets the bit of each key of a text. The loop has no branch that depends on the text. */
  public void mark(byte[] text, int start, int end, long[] bits) {
    int length = fold.fold(text, start, end);
    byte[] folded = fold.bytes();
    long run = 0;
    int boundaries = 0;
    for (int i = 0; i < length; i++) {
      run = (run << 8) | (folded[i] & 0xFF);
      boundaries = (boundaries << 1) | IS_BOUNDARY[folded[i] & 0xFF];
      if (i >= SHORTEST_FRAGMENT - 1) {
        int key = shortKey(run);
        bits[key >>> 6] |= 1L << key;
      }
      if (i >= LONG_RUN - 1) {
        long hash = longHash(run);
        int key = reduce(hash);
        bits[key >>> 6] |= sampled(hash, boundaries) << key;
      }
    }
  }

  /** Keys that every text with all these fragments has; none if they are too short. */
  public long[] required(List<Bytes> fragments) {
    Set<Long> longKeys = new LinkedHashSet<>();
    Set<Long> shortKeys = new LinkedHashSet<>();
    for (Bytes fragment : fragments) {
      // A fragment cut inside a character would fold unlike the whole.
      if (!Bytes.of(fragment.toString()).equals(fragment)) {
        continue;
      }
      int length = fold.fold(fragment.array(), 0, fragment.length());
      long run = 0;
      int boundaries = 0;
      for (int i = 0; i < length; i++) {
        run = (run << 8) | (fold.bytes()[i] & 0xFF);
        boundaries = (boundaries << 1) | IS_BOUNDARY[fold.bytes()[i] & 0xFF];
        if (i >= SHORTEST_FRAGMENT - 1) {
          shortKeys.add((long) shortKey(run));
        }
        if (i >= LONG_RUN - 1 && sampled(longHash(run), boundaries) == 1) {
          longKeys.add((long) reduce(longHash(run)));
        }
      }
    }
    return LongStream.concat(spread(longKeys), spread(shortKeys)).toArray();
  }

  private static LongStream spread(Set<Long> keys) {
    List<Long> all = List.copyOf(keys);
    int count = Math.min(all.size(), MOST_KEYS_LOOKED_UP);
    return IntStream.range(0, count).mapToLong(i -> all.get((int) ((long) i * all.size() / count)));
  }

  private int shortKey(long run) {
    return reduce((run & 0xFFFF_FFFFL) * SHORT_MULTIPLIER);
  }

  private static long longHash(long run) {
    return (run ^ (run >>> 32)) * LONG_MULTIPLIER;
  }

  private static long sampled(long hash, int boundaries) {
    return (((hash >>> 24) & 0xFF) - SAMPLED[boundaries & 0xFF]) >>> 63;
  }

  private int reduce(long hash) {
    return (int) (((hash >>> 32) * range) >>> 32);
  }
}
