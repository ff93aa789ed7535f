package dev.skipstone.planner.index.segment;

import java.util.function.Consumer;

/**
 * Packs ascending keys, each with its ascending granules, into blocks of a few kilobytes.
 *
 * <p>A block is a stream of {@link Bits} codes. For each key: the number of its granules, the gap
 * from the key before, and the gaps between the granules. A count of zero ends the block. Gaps are
 * coded around their expected size, so a rare key costs a few bytes and a common one a bit per
 * granule.
 */
public final class PostingWriter {
  /** Small enough to search in microseconds, large enough that the contents stay tiny. */
  private static final int BLOCK_BYTES = 1536;

  private final int granuleCount;
  private final Consumer<Block> blocks;
  private final Bits.Writer bits = new Bits.Writer();
  private long firstKey = -1;
  private long lastKey;
  private long meanGap;

  /** An encoded block. */
  public record Block(long firstKey, byte[] bytes) {}

  public PostingWriter(int granuleCount, Consumer<Block> blocks) {
    this.granuleCount = granuleCount;
    this.blocks = blocks;
  }

  /** Adds a key with the first {@code count} of {@code granules}, which may be none. */
  public void add(long key, int[] granules, int count) {
    if (count == 0) {
      return;
    }
    bits.write(count, 1);
    if (firstKey < 0) {
      firstKey = key;
      meanGap = 0;
    } else {
      long gap = key - lastKey - 1;
      bits.write(gap, Bits.parameterFor(meanGap));
      meanGap = nextMean(meanGap, gap);
    }
    lastKey = key;
    int k = granuleParameter(granuleCount, count);
    for (int i = 0, previous = -1; i < count; previous = granules[i++]) {
      bits.write(granules[i] - previous - 1, k);
    }
    if (bits.size() >= BLOCK_BYTES) {
      flush();
    }
  }

  /** Ends the current block. Call it last. */
  public void flush() {
    if (firstKey >= 0) {
      bits.write(0, 1);
      blocks.accept(new Block(firstKey, bits.take()));
      firstKey = -1;
    }
  }

  static long nextMean(long mean, long gap) {
    return mean == 0 ? gap : (7 * mean + gap + 4) / 8;
  }

  static int granuleParameter(int granuleCount, int count) {
    return Bits.parameterFor(3L * (granuleCount - count) / (4L * count));
  }
}
