package dev.skipstone.planner.index.segment;

import dev.skipstone.planner.index.segment.PostingWriter.Block;
import java.util.BitSet;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks the keys of some blocks that a {@link PostingWriter} wrote. */
public final class Postings {
  private final int granuleCount;
  private final Iterator<Block> blocks;
  private Bits.@Nullable Reader bits;
  private int[] granules = new int[16];
  private int count;
  private long key;
  private long meanGap;

  public Postings(int granuleCount, Iterator<Block> blocks) {
    this.granuleCount = granuleCount;
    this.blocks = blocks;
  }

  /** Moves to the next key, or returns false at the end. */
  public boolean next() {
    Bits.Reader in = bits;
    count = in == null ? 0 : (int) in.read(1);
    if (in != null && count != 0) {
      long gap = in.read(Bits.parameterFor(meanGap));
      key += gap + 1;
      meanGap = PostingWriter.nextMean(meanGap, gap);
    } else if (blocks.hasNext()) {
      Block block = blocks.next();
      in = new Bits.Reader(block.bytes());
      bits = in;
      key = block.firstKey();
      meanGap = 0;
      count = (int) in.read(1);
    } else {
      bits = null;
      return false;
    }
    if (granules.length <= Objects.checkIndex(count - 1, granuleCount)) {
      granules = new int[Math.max(count, 2 * granules.length)];
    }
    int k = PostingWriter.granuleParameter(granuleCount, count);
    for (int i = 0, granule = -1; i < count; i++) {
      granule += 1 + (int) in.read(k);
      granules[i] = granule;
    }
    return true;
  }

  public long key() {
    return key;
  }

  public int count() {
    return count;
  }

  public int granule(int index) {
    return Objects.checkIndex(granules[index], granuleCount);
  }

  void addTo(BitSet set) {
    for (int i = 0; i < count; i++) {
      set.set(granule(i));
    }
  }
}
