package dev.skipstone.planner.index.keys;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.expr.function.search.Words;
import dev.skipstone.expr.function.text.CaseFold;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * The keys of a search index: every word, and the runs of two and three words that make up
 * addresses, domains and paths, whose words alone are common.
 *
 * <p>A word that looks like an id is rare by itself, and joins no run. That depends on its own
 * bytes alone, so a term's keys are always among those of a text that has it. Not thread-safe.
 */
public final class SearchKeys {
  private static final Hasher64 XXH3 = Hashing.xxh3_64();
  private static final int HASH_BITS = 35;
  private static final int MOST_PART_BITS = 5;
  public static final long RANGE = 1L << (HASH_BITS + MOST_PART_BITS);

  /** Takes a key, and how rare it is likely to be. */
  public interface Sink {
    void accept(long key, int rarity);
  }

  private final int partBits;
  private final CaseFold fold = new CaseFold();

  /** A key ends in the number of the part that has it, so all parts' keys lie in one block. */
  public SearchKeys(int parts) {
    partBits = Math.min(MOST_PART_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(parts - 1));
  }

  public void find(byte[] text, int start, int end, int part, Sink keys) {
    int length = fold.fold(text, start, end);
    byte[] folded = fold.bytes();
    // Where the last word and the one before it start, as far as a run can go on from them.
    int last = -1;
    int beforeLast = -1;
    int previousEnd = 0;
    for (int from; (from = Words.start(folded, previousEnd, length)) < length; ) {
      int to = Words.end(folded, from, length);
      boolean isId = looksLikeId(folded, from, to);
      keys.accept(key(folded, from, to, part), (to - from) * (isId ? 2 : 1));
      if (isId || from != previousEnd + 1 || !joins(folded[previousEnd])) {
        last = -1;
        beforeLast = -1;
      }
      if (last >= 0) {
        keys.accept(key(folded, last, to, part), to - last);
      }
      if (beforeLast >= 0) {
        keys.accept(key(folded, beforeLast, to, part), to - beforeLast);
      }
      beforeLast = last;
      last = isId ? -1 : from;
      previousEnd = to;
    }
  }

  /** The keys of every text that has this term, from the rarest on. None if it has no word. */
  public long[] required(Bytes term, int part, int most) {
    Map<Long, Integer> rarities = new HashMap<>();
    find(term.array(), 0, term.length(), part, rarities::put);
    return rarities.keySet().stream()
        .sorted(
            Comparator.comparing((Long key) -> -rarities.getOrDefault(key, 0))
                .thenComparing(key -> key))
        .limit(most)
        .mapToLong(key -> key)
        .toArray();
  }

  private long key(byte[] text, int from, int to, int part) {
    long hash = XXH3.hashBytesToLong(text, from, to - from) >>> (Long.SIZE - HASH_BITS);
    return (hash << partBits) | (part & ((1 << partBits) - 1));
  }

  private static boolean joins(byte between) {
    return switch (between) {
      case '.', '-', '_', '/', '\\', ':', '@' -> true;
      default -> false;
    };
  }

  /** Four or more hexadecimal digits of both kinds, six decimal ones, or a long word with any. */
  private static boolean looksLikeId(byte[] word, int from, int to) {
    int digits = 0;
    int hexLetters = 0;
    for (int i = from; i < to; i++) {
      digits += word[i] >= '0' && word[i] <= '9' ? 1 : 0;
      hexLetters += word[i] >= 'a' && word[i] <= 'f' ? 1 : 0;
    }
    int length = to - from;
    boolean isMixedHex = length >= 4 && hexLetters > 0 && digits + hexLetters == length;
    return digits >= 6 || (digits > 0 && (isMixedHex || length >= 16));
  }
}
