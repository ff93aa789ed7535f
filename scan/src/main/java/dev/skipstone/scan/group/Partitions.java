package dev.skipstone.scan.group;

import dev.skipstone.io.vector.Batch;
import dev.skipstone.scan.hash.Hashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rows of a batch, ordered by the top bits of their keys' hashes. */
final class Partitions {
  static final int MOST_BITS = 8;

  private final int[] rows;
  private final int[] starts;

  Partitions(Batch keys, int bits) {
    byte[] partitions = new byte[keys.size()];
    if (bits > 0) {
      assign(keys, bits, partitions);
    }
    starts = new int[(1 << bits) + 1];
    for (byte partition : partitions) {
      starts[(partition & 0xFF) + 1]++;
    }
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    int[] next = starts.clone();
    rows = new int[keys.size()];
    for (int row = 0; row < rows.length; row++) {
      rows[next[partitions[row] & 0xFF]++] = row;
    }
  }

  /** A partition's rows, a batch's worth at a time. */
  List<int[]> pieces(int partition) {
    List<int[]> pieces = new ArrayList<>();
    int end = starts[partition + 1];
    for (int from = starts[partition]; from < end; from += Batch.MAX_ROWS) {
      pieces.add(Arrays.copyOfRange(rows, from, Math.min(end, from + Batch.MAX_ROWS)));
    }
    return pieces;
  }

  private static void assign(Batch keys, int bits, byte[] partitions) {
    Hashes hasher = new Hashes();
    int[] range = new int[Batch.MAX_ROWS];
    for (int from = 0; from < keys.size(); from += range.length) {
      int count = Math.min(range.length, keys.size() - from);
      for (int i = 0; i < count; i++) {
        range[i] = from + i;
      }
      long[] hashes = hasher.of(keys.view(range, count));
      for (int i = 0; i < count; i++) {
        partitions[from + i] = (byte) (hashes[i] >>> (Long.SIZE - bits));
      }
    }
  }
}
