package dev.skipstone.engine.window;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchBuilder;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.engine.operator.BlockingSource;
import dev.skipstone.engine.operator.ChainedReader;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.operator.LazyColumns;
import dev.skipstone.engine.operator.Sources;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.WindowCall;
import dev.skipstone.engine.spill.HashPartitions;
import dev.skipstone.io.type.DataType;
import dev.skipstone.scan.pool.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Plan.Window}. The rows are split by the hash of their partition, and each reader
 * then sorts and computes one share of whole partitions at a time.
 */
final class WindowSource extends BlockingSource {
  static final String PURPOSE = "a window function";

  /** The order, the partitions, the peers and a frame's ends. */
  private static final int WORKING_BYTES_PER_ROW = 40;

  /** A rank, or the place of a result that is counted apart. */
  private static final int BYTES_PER_RESULT = 8;

  private final Plan.Window window;
  private final Context context;
  private final BatchSource input;
  private final List<DataType> types;
  private final HashPartitions partitions;

  WindowSource(Plan.Window window, BatchSource input, Context context) {
    this.window = window;
    this.context = context;
    this.input = input;
    this.types = Columns.types(window.input().outputs());
    this.partitions =
        new HashPartitions(
            types,
            Columns.positions(window.partition(), window.input().outputs()),
            0,
            context,
            PURPOSE);
  }

  @Override
  protected BatchSource prepare() {
    Workers.drain(input, context, partitions::newWriter);
    partitions.seal();
    Queue<List<Integer>> shares = new ConcurrentLinkedQueue<>(shares());
    // The rows were spilled, so only one share fits in memory at a time.
    int parallelism = partitions.hasSpilled() ? 1 : Math.max(1, shares.size());
    return Sources.parallel(
        parallelism,
        () ->
            new ChainedReader(
                () -> {
                  List<Integer> share = shares.poll();
                  return share == null ? null : new ShareReader(share);
                }));
  }

  @Override
  protected void release() {
    partitions.close();
  }

  /** Small hash partitions go together, so that setting up the functions does not dominate. */
  private List<List<Integer>> shares() {
    List<List<Integer>> shares = new ArrayList<>();
    long rows = Long.MAX_VALUE;
    for (int part = 0; part < HashPartitions.COUNT; part++) {
      if (partitions.rowCount(part) > 0) {
        if (rows >= Batch.MAX_ROWS) {
          shares.add(new ArrayList<>());
          rows = 0;
        }
        shares.get(shares.size() - 1).add(part);
        rows += partitions.rowCount(part);
      }
    }
    return shares;
  }

  private final class ShareReader implements BatchReader {
    private final List<Integer> share;
    private final Reservation memory = new Reservation(context.memory(), PURPOSE);
    private final List<Vector> results = new ArrayList<>();
    private final List<VectorBuilder> outputs =
        window.outputs().stream().map(column -> VectorBuilder.of(column.type())).toList();
    private @Nullable OrderedRows rows;
    private int position;

    ShareReader(List<Integer> share) {
      this.share = share;
    }

    @Override
    public @Nullable Batch next() {
      OrderedRows ordered = rows == null ? compute() : rows;
      rows = ordered;
      int from = position;
      int count = Math.min(Batch.MAX_ROWS, ordered.size() - from);
      position += count;
      return count == 0
          ? null
          : LazyColumns.batch(
              outputs.size(),
              count,
              column -> {
                VectorBuilder output = outputs.get(column);
                output.clear();
                if (column < types.size()) {
                  output.append(ordered.unsorted.column(column), ordered.order, from, count);
                } else {
                  output.append(results.get(column - types.size()), ordered.positions, from, count);
                }
                return output.build();
              });
    }

    private OrderedRows compute() {
      List<Batch> all = new ArrayList<>();
      for (int part : share) {
        BatchReader pieces = partitions.read(part);
        for (Batch piece = pieces.next(); piece != null; piece = pieces.next()) {
          all.add(piece);
          // Rows that stayed in memory had room for their copy set aside.
          memory.grow(
              (partitions.hasSpilled() ? 2 * BatchBuilder.usedBytes(piece) : 0)
                  + (long) WORKING_BYTES_PER_ROW * piece.size());
        }
      }
      Batch joined = BatchBuilder.of(types, all).build();
      all.clear();
      OrderedRows ordered = new OrderedRows(window, joined, context, memory);
      for (WindowCall call : window.calls()) {
        context.checkCancelled();
        memory.grow((long) BYTES_PER_RESULT * ordered.size());
        WindowFunction function = WindowFunction.named(call.call().function());
        results.add(
            function == null
                ? new FrameAggregation(call, ordered).compute()
                : function.picksValue()
                    ? new ValueFunctions(call, ordered).compute(function)
                    : Ranking.compute(function, call, ordered));
      }
      return ordered;
    }

    @Override
    public void close() {
      memory.close();
    }
  }
}
