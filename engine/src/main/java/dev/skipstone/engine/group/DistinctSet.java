package dev.skipstone.engine.group;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.BatchGather;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.expr.Expr;
import dev.skipstone.scan.pool.Sink;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The DISTINCT calls that share their arguments and filter. Grouping by the keys and those
 * arguments removes the duplicates, in parallel and within the memory limit; the calls then see
 * what is left.
 */
final class DistinctSet {
  /** The keys, then the arguments. */
  final List<Expr.Column> columns;

  final Expr.@Nullable Column filter;
  final Grouping rows;

  /** The positions of the calls in their aggregate. */
  final List<Integer> calls = new ArrayList<>();

  DistinctSet(List<Expr.Column> columns, Expr.@Nullable Column filter, Context context) {
    this.columns = columns;
    this.filter = filter;
    this.rows = new Grouping(Columns.types(columns), List.of(), List::of, context);
  }

  /** Takes one worker's batches, whose columns are {@code inputs}. */
  Sink newSink(int worker, List<Expr.Column> inputs) {
    WorkerGroups groups = rows.ofWorker(worker);
    int[] positions = Columns.positions(columns, inputs);
    GroupInput input = new GroupInput(Columns.types(columns), columns.size(), List.of());
    if (filter == null) {
      return batch -> groups.add(batch.select(positions), input);
    }
    int condition = inputs.indexOf(filter);
    RowFlags flags = new RowFlags();
    BatchGather gather = new BatchGather(Columns.types(columns));
    return batch -> {
      int[] kept = new int[batch.size()];
      flags.setTrue(batch.column(condition), batch.size());
      int count = flags.positions(batch.size(), kept);
      groups.add(gather.rows(batch.select(positions), kept, count), input);
    };
  }
}
