package dev.skipstone.sql.bind;

import dev.skipstone.io.Context;
import dev.skipstone.io.memory.Reservation;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchBuilder;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.vector.BatchSource;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.scan.exec.Execution;
import dev.skipstone.scan.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Rows that are computed once, when first needed, and then read from memory by each use. */
final class KeptRows {
  private static final int GUESSED_ROWS = 1000;

  private final String name;
  private final List<Column> columns;
  private final BiFunction<Context, Reservation, List<Batch>> compute;
  private @Nullable List<Batch> batches;

  KeptRows(
      String name, List<Column> columns, BiFunction<Context, Reservation, List<Batch>> compute) {
    this.name = name;
    this.columns = columns;
    this.compute = compute;
  }

  /** Runs a plan to its end. */
  static List<Batch> run(Plan plan, Context context, Reservation memory) {
    List<DataType> types = plan.outputs().stream().map(Column::type).toList();
    List<Batch> kept = new ArrayList<>();
    try (Execution rows = Execution.start(plan, context)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        BatchBuilder copy = new BatchBuilder(types);
        copy.appendAll(batch);
        memory.grow(copy.retainedBytes());
        kept.add(copy.build());
      }
    }
    return kept;
  }

  /** Replaces the rows, as each round of a recursive query does. */
  synchronized void set(List<Batch> rows) {
    batches = rows;
  }

  /** One more use of the rows, with columns of its own. */
  Relation use() {
    List<Column> outputs = Queries.columns(columns.stream().map(Column::field).toList());
    return Relation.of(
        new Plan.External(
            name,
            outputs,
            GUESSED_ROWS,
            (needed, context) ->
                open(needed.stream().mapToInt(outputs::indexOf).toArray(), context)));
  }

  private synchronized BatchSource open(int[] positions, Context context) {
    Reservation memory = new Reservation(context.memory(), "the rows of " + name);
    try {
      batches = batches == null ? compute.apply(context, memory) : batches;
    } catch (RuntimeException e) {
      memory.close();
      throw e;
    }
    List<Batch> rows = batches.stream().map(batch -> batch.select(positions)).toList();
    return new BatchSource() {
      @Override
      public int parallelism() {
        return 1;
      }

      @Override
      public BatchReader newReader() {
        return BatchReader.of(rows);
      }

      @Override
      public void close() {
        memory.close();
      }
    };
  }
}
