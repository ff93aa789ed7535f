package dev.skipstone.engine.join;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.engine.hash.BatchPartitioner;
import dev.skipstone.engine.hash.Hashes;
import dev.skipstone.engine.hash.KeyTable;
import dev.skipstone.io.type.DataType;
import dev.skipstone.scan.pool.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Keys of any types in {@link KeyTable}s: one, or for a large side one per thread to build it. */
final class HashIndex implements KeyIndex {
  private static final int ROWS_PER_TABLE = 1 << 17;
  private static final int ROWS_PER_HASHING_TASK = 16 * Batch.MAX_ROWS;

  /** Below the bits that spilling partitions by, and above those that a table uses. */
  private static final int SHIFT = 40;

  private final KeyTable[] tables;

  /** The id of each table's first key, and last the total. */
  private final int[] firstIds;

  HashIndex(Batch keys, List<DataType> types, int[] rows, int count, int[] ids, Context context) {
    int parts =
        Integer.highestOneBit(
            Math.max(
                1,
                Math.min(Workers.threads(context), types.isEmpty() ? 1 : count / ROWS_PER_TABLE)));
    this.tables = new KeyTable[parts];
    this.firstIds = new int[parts + 1];
    Arrays.setAll(tables, part -> new KeyTable(types));
    long[] hashes = hashes(keys, rows, count, context);
    int[][] idsOfParts = new int[parts][];
    Workers.forEach(
        parts, context, part -> idsOfParts[part] = fill(part, keys, rows, hashes, context));
    for (int part = 0; part < parts; part++) {
      firstIds[part + 1] = firstIds[part] + tables[part].size();
    }
    interleave(idsOfParts, hashes, ids);
  }

  private void interleave(int[][] idsOfParts, long[] hashes, int[] ids) {
    int[] taken = new int[idsOfParts.length];
    for (int i = 0; i < hashes.length; i++) {
      int part = partOf(hashes[i]);
      ids[i] = firstIds[part] + idsOfParts[part][taken[part]++];
    }
  }

  private static long[] hashes(Batch keys, int[] rows, int count, Context context) {
    long[] hashes = new long[count];
    Workers.forEach(
        1 + count / ROWS_PER_HASHING_TASK,
        context,
        task -> {
          int from = task * ROWS_PER_HASHING_TASK;
          int[] slice =
              Arrays.copyOfRange(rows, from, Math.min(count, from + ROWS_PER_HASHING_TASK));
          System.arraycopy(
              new Hashes().of(keys.view(slice, slice.length)), 0, hashes, from, slice.length);
        });
    return hashes;
  }

  private int partOf(long hash) {
    return (int) (hash >>> SHIFT) & (tables.length - 1);
  }

  /** 1 or 0, with no branch: the parts of rows defeat prediction. */
  private int isIn(int part, long hash) {
    return ((partOf(hash) ^ part) - 1) >>> 31;
  }

  private int countIn(int part, long[] hashes) {
    int count = 0;
    for (long hash : hashes) {
      count += isIn(part, hash);
    }
    return count;
  }

  /** Takes the next rows of a part, and returns where to go on. */
  private int pick(
      int part, int[] rows, long[] hashes, int next, int count, int[] picked, long[] pickedHashes) {
    for (int found = 0; found < count; next++) {
      picked[found] = rows[next];
      pickedHashes[found] = hashes[next];
      found += isIn(part, hashes[next]);
    }
    return next;
  }

  /** Puts a part's rows into its table, and returns their ids there in the order of the rows. */
  private int[] fill(int part, Batch keys, int[] rows, long[] hashes, Context context) {
    KeyTable table = tables[part];
    int[] ids = new int[countIn(part, hashes)];
    int[] picked = new int[Math.min(Batch.MAX_ROWS, ids.length)];
    long[] pickedHashes = new long[picked.length];
    int[] found = new int[picked.length];
    for (int done = 0, next = 0, expected = 0; done < ids.length; ) {
      context.checkCancelled();
      int count = Math.min(picked.length, ids.length - done);
      next = pick(part, rows, hashes, next, count, picked, pickedHashes);
      // While keys are unique, growing in a few large steps avoids repeated rehashing.
      if (table.size() == done && done >= expected) {
        expected = (int) Math.min(ids.length, 8L * done);
        table.expect(expected - done);
      }
      table.insert(keys.view(picked, count), pickedHashes, found);
      System.arraycopy(found, 0, ids, done, count);
      done += count;
    }
    return ids;
  }

  @Override
  public int size() {
    return firstIds[tables.length];
  }

  @Override
  public long retainedBytes() {
    return Arrays.stream(tables).mapToLong(KeyTable::retainedBytes).sum();
  }

  @Override
  public Finder newFinder() {
    BiConsumer<Batch, int[]> lookUp =
        tables.length == 1 ? tables[0].newFinder()::find : new SplitLookup();
    RowFlags flags = new RowFlags();
    return (keys, rows, ids) -> {
      lookUp.accept(keys, ids);
      markFound(ids, keys.size(), flags.forRows(keys.size()));
      flags.keep(ids, keys.size(), ids);
      return flags.positions(keys.size(), rows);
    };
  }

  private static void markFound(int[] ids, int count, byte[] found) {
    for (int row = 0; row < count; row++) {
      found[row] = (byte) (~ids[row] >>> 31);
    }
  }

  /** Asks each table for the rows that hash to it. */
  private final class SplitLookup implements BiConsumer<Batch, int[]> {
    private final List<KeyTable.Finder> finders =
        Arrays.stream(tables).map(KeyTable::newFinder).toList();
    private final BatchPartitioner scatter = new BatchPartitioner(tables.length, SHIFT);

    @Override
    public void accept(Batch keys, int[] ids) {
      long[] hashes = scatter.split(keys);
      for (int part = 0; part < tables.length; part++) {
        finders
            .get(part)
            .find(keys, hashes, scatter.rows(), scatter.start(part), scatter.count(part), ids);
      }
      addFirstIds(hashes, keys.size(), ids);
    }

    private void addFirstIds(long[] hashes, int count, int[] ids) {
      for (int row = 0; row < count; row++) {
        ids[row] += firstIds[partOf(hashes[row])] & (~ids[row] >> 31);
      }
    }
  }
}
