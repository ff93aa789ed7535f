package dev.skipstone.scan.cache;

import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.scan.block.Block;
import dev.skipstone.scan.block.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that are held of one column in one row group, in order. There may be gaps. Immutable.
 */
final class CachedChunk {
  static final CachedChunk EMPTY = new CachedChunk(new PlacedBlock[0], List.of(), 0, null);

  /** Itself, and its entry and key in the cache. */
  private static final int OWN_BYTES = 320;

  final PlacedBlock[] blocks;
  final List<Block> dictionaries;
  final long retainedBytes;

  /** Why some of its values were not kept, so that nobody tries again. */
  final @Nullable Refusal refusal;

  /** Remembered by {@link BlockEvidence}. */
  volatile BlockEvidence.@Nullable Zones zones;

  private CachedChunk(
      PlacedBlock[] blocks,
      List<Block> dictionaries,
      long retainedBytes,
      @Nullable Refusal refusal) {
    this.refusal = refusal;
    this.blocks = blocks;
    this.dictionaries = dictionaries;
    this.retainedBytes = retainedBytes;
  }

  /** The first block that ends after a row, or the number of blocks if none does. */
  int indexFrom(long row) {
    int low = 0;
    for (int high = blocks.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (blocks[middle].end <= row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The rows around one that no block holds, up to the blocks on either side. */
  RowRanges gapAround(long row) {
    int next = indexFrom(row);
    return RowRanges.of(
        next == 0 ? 0 : blocks[next - 1].end,
        next == blocks.length ? Long.MAX_VALUE : blocks[next].start);
  }

  boolean holds(long row) {
    int index = indexFrom(row);
    return index < blocks.length && blocks[index].start <= row;
  }

  RowRanges rows() {
    RowRanges.Builder rows = new RowRanges.Builder();
    for (PlacedBlock block : blocks) {
      rows.add(block.start, block.end);
    }
    return rows.build();
  }

  /** With a block in place of those that it covers, unless it cuts across one. */
  CachedChunk with(PlacedBlock added) {
    int from = indexFrom(added.start);
    int to = indexFrom(added.end);
    if ((from < blocks.length && blocks[from].start < added.start)
        || (to < blocks.length && blocks[to].start < added.end)) {
      return this;
    }
    PlacedBlock[] merged = Arrays.copyOf(blocks, blocks.length - (to - from) + 1);
    merged[from] = added;
    System.arraycopy(blocks, to, merged, from + 1, blocks.length - to);
    long bytes = Math.max(OWN_BYTES, retainedBytes) + added.retainedBytes();
    for (int i = from; i < to; i++) {
      bytes -= blocks[i].retainedBytes();
    }
    return new CachedChunk(merged, dictionaries, bytes, refusal);
  }

  CachedChunk refused(Refusal why) {
    return new CachedChunk(blocks, dictionaries, Math.max(OWN_BYTES, retainedBytes), why);
  }

  CachedChunk with(List<Block> moreDictionaries) {
    CachedChunk chunk = this;
    for (Block dictionary : moreDictionaries) {
      if (!chunk.dictionaries.contains(dictionary)) {
        List<Block> all = new ArrayList<>(chunk.dictionaries);
        all.add(dictionary);
        chunk =
            new CachedChunk(
                blocks,
                all,
                Math.max(OWN_BYTES, chunk.retainedBytes) + dictionary.retainedBytes(),
                refusal);
      }
    }
    return chunk;
  }
}
