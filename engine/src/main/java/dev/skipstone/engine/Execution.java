package dev.skipstone.engine;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.core.vector.FlatMappedSource;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.optimize.Optimizer;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.scan.pool.BatchStream;
import dev.skipstone.scan.pool.Workers;
import dev.skipstone.scan.table.ScanReport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A plan being run. One thread pulls its batches; closing it stops the workers. */
public final class Execution implements BatchReader {
  private final Plan plan;
  private final Operators operators;
  private final BatchSource source;
  private final BatchStream rows;

  private Execution(Plan plan, Context context) {
    this.plan = plan;
    this.operators = new Operators(context);
    operators.keepOrder(plan);
    this.source = FlatMappedSource.inPieces(operators.open(plan));
    this.rows = new BatchStream(source, Columns.types(plan.outputs()), context, operators::close);
  }

  /** Optimises the plan. No row is read before the first {@link #next}. */
  public static Execution start(Plan plan, Context context) {
    return new Execution(Optimizer.optimize(plan, context), context);
  }

  /** Runs a plan up to its first row, and gives that boxed; null if it has none. */
  public static @Nullable List<@Nullable Object> firstRow(Plan plan, Context context) {
    try (Execution rows = start(plan, context)) {
      Batch batch;
      do {
        batch = rows.next();
      } while (batch != null && batch.size() == 0);
      return batch == null ? null : batch.row(0);
    }
  }

  /** The optimised plan; its outputs match the given plan's in position and type. */
  public Plan plan() {
    return plan;
  }

  /** The locations and ids of the tables that the plan scans. */
  public Set<String> tables() {
    Set<String> tables = new HashSet<>();
    Set<Long> sharedQueries = new HashSet<>();
    Deque<Plan> pending = new ArrayDeque<>(List.of(plan));
    while (!pending.isEmpty()) {
      Plan node = pending.remove();
      pending.addAll(node.inputs());
      if (node instanceof Plan.Scan scan) {
        tables.add(scan.table().location());
        tables.add(scan.table().id());
      } else if (node instanceof Plan.Shared use && sharedQueries.add(use.query().id())) {
        pending.addAll(use.query().parts());
      }
    }
    return tables;
  }

  /** The rows for {@link Workers#drain}, instead of {@link #next}. Closed with this execution. */
  public BatchSource source() {
    return source;
  }

  /** The funnel of each {@link Plan.Scan} in {@link #plan}, by identity. */
  public Map<Plan.Scan, ScanReport> reports() {
    return operators.reports();
  }

  @Override
  public @Nullable Batch next() {
    return rows.next();
  }

  @Override
  public void close() {
    rows.close();
  }
}
