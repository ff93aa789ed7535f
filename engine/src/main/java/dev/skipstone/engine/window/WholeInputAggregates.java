package dev.skipstone.engine.window;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.MappedSource;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.engine.aggregate.Aggregator;
import dev.skipstone.engine.operator.BlockingSource;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.WindowCall;
import dev.skipstone.engine.spill.Spool;
import dev.skipstone.scan.pool.Sink;
import dev.skipstone.scan.pool.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * Aggregates over all rows, as in {@code sum(x) OVER ()}. Nothing is sorted, so the workers compute
 * them side by side, and the rows can wait on disk.
 */
final class WholeInputAggregates extends BlockingSource {
  private final Plan.Window window;
  private final BatchSource input;
  private final Context context;
  private final Spool rows;
  private final List<Worker> workers = new CopyOnWriteArrayList<>();

  WholeInputAggregates(Plan.Window window, BatchSource input, Context context) {
    this.window = window;
    this.input = input;
    this.context = context;
    this.rows = new Spool(Columns.types(window.input().outputs()), context);
  }

  static boolean suits(Plan.Window window) {
    return window.partition().isEmpty()
        && window.order().isEmpty()
        && window.calls().stream()
            .allMatch(
                call ->
                    WindowFunction.named(call.call().function()) == null
                        && coversAll(call.frame()));
  }

  /** Without an order all rows are peers, so only a frame of ROWS ends at the current row. */
  private static boolean coversAll(WindowCall.Frame frame) {
    return frame.exclusion() == WindowCall.Exclusion.NO_OTHERS
        && Stream.of(frame.start(), frame.end())
            .allMatch(
                edge ->
                    edge.offset() == null
                        && (edge.side() != WindowCall.Side.CURRENT
                            || frame.unit() != WindowCall.Unit.ROWS));
  }

  @Override
  protected BatchSource prepare() {
    Workers.drain(input, context, Worker::new);
    Worker all = workers.get(0);
    workers.subList(1, workers.size()).forEach(all::absorb);
    List<FlatVector> results = new ArrayList<>();
    for (WindowCall call : window.calls()) {
      VectorBuilder result = VectorBuilder.of(call.call().output().type());
      all.aggregators.get(results.size()).result(0, result);
      results.add(result.build());
    }
    return new MappedSource(
        rows.read(input.parallelism() == 1),
        () ->
            batch -> {
              List<Vector> columns = new ArrayList<>(batch.columns());
              results.forEach(result -> columns.add(DictionaryVector.repeat(result, batch.size())));
              return new Batch(columns, batch.size());
            });
  }

  @Override
  protected void release() {
    workers.forEach(worker -> worker.memory.close());
    rows.close();
  }

  private final class Worker implements Sink {
    final List<Aggregator> aggregators = new ArrayList<>();
    final Reservation memory = new Reservation(context.memory(), WindowSource.PURPOSE);
    private final Sink writer = rows.newWriter();

    Worker() {
      workers.add(this);
      for (WindowCall call : window.calls()) {
        Aggregator aggregator = Aggregator.of(call.call(), window.input().outputs());
        aggregator.resize(1);
        aggregators.add(aggregator);
      }
    }

    @Override
    public void accept(Batch batch) {
      writer.accept(batch);
      aggregators.forEach(aggregator -> aggregator.addAll(batch));
      account();
    }

    @Override
    public void finish() {
      writer.finish();
    }

    void absorb(Worker other) {
      int[] onlyGroup = {0};
      for (int i = 0; i < aggregators.size(); i++) {
        aggregators.get(i).merge(other.aggregators.get(i).state(), onlyGroup, onlyGroup, 1);
      }
      account();
      other.aggregators.clear();
      other.memory.close();
    }

    private void account() {
      memory.resize(aggregators.stream().mapToLong(Aggregator::retainedBytes).sum());
    }
  }
}
