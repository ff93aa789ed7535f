package dev.skipstone.scan.join;

import dev.skipstone.io.Context;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchGather;
import dev.skipstone.scan.hash.KeyTable;
import dev.skipstone.scan.hash.Scatter;
import dev.skipstone.scan.pool.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;

/** Keys of any types in {@link KeyTable}s: one, or for a large side one per thread to build it. */
final class HashIndex implements KeyIndex {
  private static final int ROWS_PER_TABLE = 1 << 17;

  /** Below the bits that spilling partitions by, and above those that a table uses. */
  private static final int SHIFT = 40;

  private final List<DataType> types;
  private final KeyTable[] tables;

  /** The id of each table's first key, and last the total. */
  private final int[] firstIds;

  HashIndex(Batch keys, List<DataType> types, int[] rows, int count, int[] ids, Context context) {
    int parts =
        Integer.highestOneBit(
            Math.max(
                1,
                Math.min(Workers.threads(context), types.isEmpty() ? 1 : count / ROWS_PER_TABLE)));
    this.types = types;
    this.tables = new KeyTable[parts];
    this.firstIds = new int[parts + 1];
    Scatter scatter = new Scatter(parts, SHIFT);
    if (parts > 1) {
      scatter.split(count == keys.size() ? keys : new BatchGather(types).rows(keys, rows, count));
    }
    int[] order = parts > 1 ? scatter.rows() : Batch.everyRow(count);
    IntUnaryOperator startOf = part -> parts > 1 ? scatter.start(part) : part * count;
    Workers.forEach(
        parts,
        context,
        part ->
            tables[part] =
                fill(
                    keys,
                    rows,
                    order,
                    startOf.applyAsInt(part),
                    startOf.applyAsInt(part + 1),
                    ids,
                    context));
    for (int part = 0; part < parts; part++) {
      firstIds[part + 1] = firstIds[part] + tables[part].size();
      for (int i = startOf.applyAsInt(part); part > 0 && i < startOf.applyAsInt(part + 1); i++) {
        ids[order[i]] += firstIds[part];
      }
    }
  }

  /** A table of the rows whose places in {@code rows} are {@code order[from..to)}. */
  private KeyTable fill(
      Batch keys, int[] rows, int[] order, int from, int to, int[] ids, Context context) {
    KeyTable table = new KeyTable(types);
    BatchGather gather = new BatchGather(types);
    int[] picked = new int[Math.min(Batch.MAX_ROWS, to - from)];
    int[] found = new int[picked.length];
    for (int start = from; start < to; start += Batch.MAX_ROWS) {
      context.checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, to - start);
      for (int i = 0; i < count; i++) {
        picked[i] = rows[order[start + i]];
      }
      table.insert(gather.rows(keys, picked, count), found);
      for (int i = 0; i < count; i++) {
        ids[order[start + i]] = found[i];
      }
    }
    return table;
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
    return (keys, rows, ids) -> {
      lookUp.accept(keys, ids);
      int count = 0;
      for (int row = 0; row < keys.size(); row++) {
        int id = ids[row];
        rows[count] = row;
        ids[count] = id;
        count += ~id >>> 31;
      }
      return count;
    };
  }

  /** Asks each table for the rows that hash to it. */
  private final class SplitLookup implements BiConsumer<Batch, int[]> {
    private final List<KeyTable.Finder> finders =
        Arrays.stream(tables).map(KeyTable::newFinder).toList();
    private final Scatter scatter = new Scatter(tables.length, SHIFT);
    private final BatchGather gather = new BatchGather(types);
    private final int[] picked = new int[Batch.MAX_ROWS];
    private final int[] found = new int[Batch.MAX_ROWS];

    @Override
    public void accept(Batch keys, int[] ids) {
      scatter.split(keys);
      for (int part = 0; part < tables.length; part++) {
        int count = scatter.count(part);
        System.arraycopy(scatter.rows(), scatter.start(part), picked, 0, count);
        finders.get(part).find(gather.rows(keys, picked, count), found);
        for (int i = 0; i < count; i++) {
          ids[picked[i]] = found[i] < 0 ? -1 : found[i] + firstIds[part];
        }
      }
    }
  }
}
