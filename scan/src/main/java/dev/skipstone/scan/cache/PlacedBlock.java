package dev.skipstone.scan.cache;

import dev.skipstone.io.parquet.bloom.BloomFilter;
import dev.skipstone.scan.block.Block;
import dev.skipstone.scan.block.BlockStatistics;
import org.jspecify.annotations.Nullable;

/** A block and its place in a file. Its statistics are worked out when a filter first asks. */
final class PlacedBlock {
  /** Itself, its block's header and its bounds. */
  private static final int OWN_BYTES = 128;

  final long start;
  final long end;
  final Block block;

  /** The number of the statement that decoded it. */
  final long filledBy;

  volatile BlockStatistics.@Nullable Zone zone;
  volatile @Nullable BloomFilter filter;
  volatile boolean hasTriedFilter;

  PlacedBlock(long start, Block block, long filledBy) {
    this.start = start;
    this.end = start + block.size();
    this.block = block;
    this.filledBy = filledBy;
  }

  long retainedBytes() {
    return OWN_BYTES + block.retainedBytes();
  }
}
