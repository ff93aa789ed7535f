package dev.skipstone.planner.table;

import dev.skipstone.io.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** Paths packed into one array, with a hash table that finds the rows of a path. */
final class PathColumn {
  private static final int MAX_BYTES = Integer.MAX_VALUE - 16;

  private byte[] data = new byte[0];
  private int[] offsets = new int[2];

  /** Chains of rows with the same hash bucket. A link is a row plus one, so zero ends a chain. */
  private int[] heads = new int[1];

  private int[] links = new int[1];
  private int[] hashes = new int[1];
  private int count;

  static int hash(String path) {
    int hash = path.hashCode();
    return hash ^ (hash >>> 16);
  }

  void add(String path) {
    byte[] bytes = path.getBytes(StandardCharsets.UTF_8);
    if (count == links.length) {
      grow();
    }
    long end = (long) offsets[count] + bytes.length;
    if (end > MAX_BYTES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The paths of a table's files pass 2 GB at %s. Compact the table into fewer files.",
          path);
    }
    if (end > data.length) {
      data = Arrays.copyOf(data, (int) Math.min(MAX_BYTES, end + end / 2));
    }
    System.arraycopy(bytes, 0, data, offsets[count], bytes.length);
    offsets[count + 1] = (int) end;
    hashes[count] = hash(path);
    link(count++);
  }

  String get(int row) {
    return new String(data, offsets[row], offsets[row + 1] - offsets[row], StandardCharsets.UTF_8);
  }

  void forEachRowOf(String path, IntConsumer action) {
    int hash = hash(path);
    for (int row = heads[hash & (heads.length - 1)] - 1; row >= 0; row = links[row] - 1) {
      if (hashes[row] == hash && get(row).equals(path)) {
        action.accept(row);
      }
    }
  }

  /** Frees the spare room, once every path is added. */
  PathColumn trimmed() {
    data = Arrays.copyOf(data, offsets[count]);
    return this;
  }

  long retainedBytes() {
    return data.length + 16L * links.length;
  }

  private void grow() {
    int capacity = 2 * count;
    offsets = Arrays.copyOf(offsets, capacity + 1);
    hashes = Arrays.copyOf(hashes, capacity);
    links = new int[capacity];
    heads = new int[capacity];
    for (int row = 0; row < count; row++) {
      link(row);
    }
  }

  private void link(int row) {
    int bucket = hashes[row] & (heads.length - 1);
    links[row] = heads[bucket];
    heads[bucket] = row + 1;
  }
}
