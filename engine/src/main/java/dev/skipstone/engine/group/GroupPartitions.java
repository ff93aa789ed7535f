package dev.skipstone.engine.group;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.engine.hash.Hashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The groups of a table, split so that equal keys of all tables fall in the same partition. */
final class GroupPartitions {
  static final int MOST_BITS = 8;

  private static final int GROUPS_PER_SAMPLE = 256;

  /** The groups, partition after partition; null if that is their own order. */
  private final int @Nullable [] groups;

  private final int[] starts;

  private GroupPartitions(int @Nullable [] groups, int[] starts) {
    this.groups = groups;
    this.starts = starts;
  }

  /** By the top bits of the keys' hashes. */
  static GroupPartitions byHash(GroupTable table, int bits) {
    Batch keys = table.keys();
    if (bits == 0) {
      return new GroupPartitions(null, new int[] {0, keys.size()});
    }
    byte[] partitions = partitionOfEach(keys, table.hashes(), bits);
    int[] starts = new int[(1 << bits) + 1];
    for (byte partition : partitions) {
      starts[(partition & 0xFF) + 1]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    int[] next = starts.clone();
    int[] groups = new int[keys.size()];
    for (int group = 0; group < groups.length; group++) {
      groups[next[partitions[group] & 0xFF]++] = group;
    }
    return new GroupPartitions(groups, starts);
  }

  /** By ranges of about equal size, for tables whose keys ascend. None is empty. */
  static List<GroupPartitions> byRange(List<LongVector> tables, int bits) {
    long[] samples =
        tables.stream()
            .flatMapToLong(
                keys ->
                    IntStream.iterate(
                            0, group -> group < keys.size(), group -> group + GROUPS_PER_SAMPLE)
                        .mapToLong(group -> keys.values()[group]))
            .sorted()
            .toArray();
    List<GroupPartitions> all = new ArrayList<>();
    for (LongVector keys : tables) {
      int[] starts = new int[(1 << bits) + 1];
      for (int partition = 1; partition < 1 << bits; partition++) {
        int found =
            Arrays.binarySearch(
                keys.values(),
                0,
                keys.size(),
                samples[(int) (((long) samples.length * partition) >> bits)]);
        starts[partition] = found < 0 ? ~found : found;
      }
      starts[1 << bits] = keys.size();
      all.add(new GroupPartitions(null, starts));
    }
    return all;
  }

  /** A partition's groups, a batch's worth at a time. */
  List<int[]> pieces(int partition) {
    List<int[]> pieces = new ArrayList<>();
    int end = starts[partition + 1];
    for (int from = starts[partition]; from < end; from += Batch.MAX_ROWS) {
      int to = Math.min(end, from + Batch.MAX_ROWS);
      pieces.add(groups == null ? Batch.range(from, to) : Arrays.copyOfRange(groups, from, to));
    }
    return pieces;
  }

  private static byte[] partitionOfEach(Batch keys, long @Nullable [] known, int bits) {
    byte[] partitions = new byte[keys.size()];
    if (known != null) {
      topBits(known, bits, partitions, 0, partitions.length);
      return partitions;
    }
    Hashes hasher = new Hashes();
    for (int from = 0; from < keys.size(); from += Batch.MAX_ROWS) {
      int[] range = Batch.range(from, Math.min(keys.size(), from + Batch.MAX_ROWS));
      topBits(hasher.of(keys.view(range, range.length)), bits, partitions, from, range.length);
    }
    return partitions;
  }

  private static void topBits(long[] hashes, int bits, byte[] partitions, int at, int count) {
    for (int i = 0; i < count; i++) {
      partitions[at + i] = (byte) (hashes[i] >>> (Long.SIZE - bits));
    }
  }
}
