package dev.skipstone.engine.window;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.engine.hash.KeyTable;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.operator.LazyColumns;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.SortKey;
import dev.skipstone.engine.sort.RowOrder;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whole partitions of a window, one after another and each in order. Rows count in that order. */
final class OrderedRows {
  final Plan.Window window;
  final List<Column> columns;
  final Context context;
  final Reservation memory;
  final Batch unsorted;

  /** Each row's place in {@link #unsorted}. */
  final int[] order;

  /** 0, 1, 2 and so on. */
  final int[] positions;

  /** The rows in order. A column is rearranged only if a function asks for it. */
  final Batch sorted;

  final Runs partitions;
  private @Nullable Runs peers;

  /**
   * Stretches of rows that agree in some columns.
   *
   * @param starts the first row of each run, and last the number of rows
   * @param runOf each row's run
   */
  record Runs(int[] starts, int[] runOf) {
    int start(int row) {
      return starts[runOf[row]];
    }

    int end(int row) {
      return starts[runOf[row] + 1];
    }
  }

  OrderedRows(Plan.Window window, Batch rows, Context context, Reservation memory) {
    this.window = window;
    this.columns = window.input().outputs();
    this.context = context;
    this.memory = memory;
    this.unsorted = rows;
    this.positions = Batch.everyRow(rows.size());
    long[] partitionIds =
        partitionIds(
            rows.select(Columns.positions(window.partition(), columns)),
            Columns.types(window.partition()));
    List<Vector> withIds = new ArrayList<>(rows.columns());
    withIds.add(new LongVector(partitionIds, null, rows.size()));
    List<RowOrder.Key> keys = new ArrayList<>(RowOrder.of(window.order(), columns).keys());
    keys.add(0, new RowOrder.Key(columns.size(), false, false));
    int[] permutation = new RowOrder(keys).sort(new Batch(withIds, rows.size()));
    this.order = permutation;
    List<DataType> types = Columns.types(columns);
    this.sorted =
        LazyColumns.batch(
            columns.size(),
            rows.size(),
            column ->
                new Gather(types.get(column)).rows(rows.column(column), permutation, rows.size()));
    byte[] isFirst = new byte[rows.size()];
    markChanges(partitionIds, permutation, isFirst);
    this.partitions = runs(isFirst);
  }

  /** Partitions need only lie together, and numbers are quicker to sort than their keys. */
  private static long[] partitionIds(Batch keys, List<DataType> types) {
    if (types.size() == 1 && keys.column(0) instanceof LongVector longs && !longs.mayHaveNulls()) {
      return longs.values();
    }
    long[] partitionIds = new long[keys.size()];
    KeyTable table = new KeyTable(types);

    int[] ids = new int[Math.min(Batch.MAX_ROWS, keys.size())];
    for (int from = 0; from < keys.size() && !types.isEmpty(); from += ids.length) {
      int count = Math.min(ids.length, keys.size() - from);
      table.insertScattered(keys.view(Batch.range(from, from + count), count), ids);
      Gather.widen(ids, count, partitionIds, from);
    }
    return partitionIds;
  }

  int size() {
    return unsorted.size();
  }

  /** The rows of a partition that tie in its order. */
  Runs peers() {
    if (peers == null) {
      byte[] isFirst = new byte[size()];
      for (int run = 0; partitions.starts[run] < size(); run++) {
        isFirst[partitions.starts[run]] = 1;
      }
      for (SortKey key : window.order()) {
        markChanges(unsorted.column(columns.indexOf(key.column())), isFirst);
      }
      peers = runs(isFirst);
    }
    return peers;
  }

  /** An argument of a call, for each row. */
  Vector valuesOf(Expr argument) {
    return argument instanceof Expr.Literal literal
        ? DictionaryVector.constant(literal.type(), literal.value(), size())
        : sorted.column(columns.indexOf(argument));
  }

  private void markChanges(Vector column, byte[] isFirst) {
    if (ObjectVector.wordsOf(column) instanceof LongVector longs && !longs.mayHaveNulls()) {
      markChanges(longs.values(), order, isFirst);
      return;
    }
    for (int row = 1; row < isFirst.length; row++) {
      if (isFirst[row] == 0 && Rows.compare(column, order[row - 1], column, order[row]) != 0) {
        isFirst[row] = 1;
      }
    }
  }

  private static void markChanges(long[] values, int[] order, byte[] isFirst) {
    for (int row = 1; row < isFirst.length; row++) {
      long change = values[order[row - 1]] ^ values[order[row]];
      isFirst[row] |= (byte) ((change | -change) >>> 63);
    }
  }

  /** The first row starts a run whether or not it is marked. */
  private static Runs runs(byte[] isFirst) {
    int[] starts = new int[isFirst.length + 1];
    int[] runOf = new int[isFirst.length];
    int count = Math.min(1, isFirst.length);
    for (int row = 1; row < isFirst.length; row++) {
      starts[count] = row;
      count += isFirst[row];
      runOf[row] = count - 1;
    }
    starts[count] = isFirst.length;
    return new Runs(starts, runOf);
  }
}
