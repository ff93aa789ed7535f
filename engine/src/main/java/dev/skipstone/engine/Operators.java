package dev.skipstone.engine;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.core.vector.FlatMappedSource;
import dev.skipstone.core.vector.MappedSource;
import dev.skipstone.engine.aggregate.Aggregates;
import dev.skipstone.engine.group.AggregateSource;
import dev.skipstone.engine.group.CodedKeys;
import dev.skipstone.engine.join.JoinShape;
import dev.skipstone.engine.join.JoinSource;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.operator.DynamicFilters;
import dev.skipstone.engine.operator.Sources;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.SharedQuery;
import dev.skipstone.engine.reshape.ExpandStep;
import dev.skipstone.engine.reshape.UnionSource;
import dev.skipstone.engine.reshape.UnnestStep;
import dev.skipstone.engine.reuse.RetainedRows;
import dev.skipstone.engine.reuse.SharedRows;
import dev.skipstone.engine.sort.RowOrder;
import dev.skipstone.engine.sort.SortSource;
import dev.skipstone.engine.sort.TopKSource;
import dev.skipstone.engine.window.FirstRowAggregation;
import dev.skipstone.engine.window.WindowOperators;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.ScanOrder;
import dev.skipstone.planner.ScanRequest;
import dev.skipstone.planner.SummaryRequest;
import dev.skipstone.scan.table.LimitSource;
import dev.skipstone.scan.table.ScanReport;
import dev.skipstone.scan.table.TableScan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds the operator for each node of one plan. It closes every operator that it has built, so
 * none closes its inputs.
 */
final class Operators implements AutoCloseable {
  private final Context context;
  private final IdentityHashMap<Plan.Scan, TableScan> scans = new IdentityHashMap<>();
  private final IdentityHashMap<Plan.Scan, ScanOrder> scanOrders = new IdentityHashMap<>();
  private final DynamicFilters filters = new DynamicFilters();
  private final Map<Long, Supplier<BatchSource>> replays = new HashMap<>();
  private final Map<Long, SharedRows> shared = new HashMap<>();
  private final Set<Plan> ordered = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Plan.Scan, ScanReport> pastRounds = new IdentityHashMap<>();

  /** The statement's own operators, if these run a round of a recursive query. */
  private final @Nullable Operators statement;

  private final Deque<BatchSource> opened = new ConcurrentLinkedDeque<>();

  Operators(Context context) {
    this(context, null);
  }

  private Operators(Context context, @Nullable Operators statement) {
    this.context = context;
    this.statement = statement;
  }

  /** The rows of a node, whose columns are its outputs. Nothing is read yet. */
  BatchSource open(Plan plan) {
    return own(build(plan));
  }

  /** Asks a file or table whose rows flow straight to this node to keep their order. */
  void keepOrder(Plan plan) {
    if (plan instanceof Plan.External || plan instanceof Plan.Scan) {
      ordered.add(plan);
    } else if (plan instanceof Plan.Project
        || plan instanceof Plan.Filter
        || plan instanceof Plan.Unnest) {
      keepOrder(plan.inputs().get(0));
    }
  }

  @Override
  public void close() {
    closeSources();
    if (statement != null) {
      statement.addRound(reports());
    }
  }

  private void closeSources() {
    for (BatchSource source = opened.poll(); source != null; source = opened.poll()) {
      try {
        source.close();
      } catch (RuntimeException e) {
        closeSources();
        throw e;
      }
    }
  }

  private synchronized void addRound(Map<Plan.Scan, ScanReport> reports) {
    reports.forEach((node, report) -> pastRounds.merge(node, report, ScanReports::sum));
  }

  synchronized Map<Plan.Scan, ScanReport> reports() {
    IdentityHashMap<Plan.Scan, ScanReport> reports = new IdentityHashMap<>(pastRounds);
    scans.forEach((node, scan) -> reports.put(node, scan.report()));
    return reports;
  }

  private BatchSource own(BatchSource source) {
    opened.push(source);
    return source;
  }

  private BatchSource build(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return scan(scan, null);
    }
    if (plan instanceof Plan.Project project) {
      return project(project, open(project.input()));
    }
    if (plan instanceof Plan.Filter filter) {
      return new MappedSource(open(filter.input()), () -> new FilterStep(filter, context));
    }
    if (plan instanceof Plan.Limit limit) {
      keepOrder(limit.input());
      return new LimitSource(
          openFirst(limit.input(), limit.end()),
          Columns.types(limit.outputs()),
          limit.offset(),
          limit.end());
    }
    if (plan instanceof Plan.Sort sort) {
      RowOrder order = RowOrder.of(sort.keys(), sort.outputs());
      return new SortSource(open(sort.input()), Columns.types(sort.outputs()), order, context);
    }
    if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate);
    }
    if (plan instanceof Plan.Values values) {
      return values(values);
    }
    if (plan instanceof Plan.External external) {
      boolean inOrder = ordered.contains(external);
      return Sources.lazy(
          () -> {
            BatchSource rows = external.open().apply(external.outputs(), context);
            return inOrder ? rows.inOrder() : rows;
          });
    }
    if (plan instanceof Plan.Join join) {
      JoinShape shape = new JoinShape(join);
      return JoinSource.of(shape, open(shape.build), open(shape.probe), filters, context);
    }
    if (plan instanceof Plan.Window window) {
      if (window.order().isEmpty()) {
        keepOrder(window.input());
      }
      return FirstRowAggregation.suits(window)
          ? build(FirstRowAggregation.asAggregate(window))
          : WindowOperators.of(window, open(window.input()), context);
    }
    if (plan instanceof Plan.Union union) {
      return new UnionSource(union.inputs().stream().map(this::open).toList());
    }
    if (plan instanceof Plan.Unnest unnest) {
      return new FlatMappedSource(open(unnest.input()), () -> new UnnestStep(unnest));
    }
    if (plan instanceof Plan.Expand expand) {
      return new FlatMappedSource(open(expand.input()), () -> new ExpandStep(expand, context));
    }
    if (plan instanceof Plan.Retain retain) {
      RetainedRows rows = new RetainedRows(retain, open(retain.input()), context);
      replays.put(retain.id(), rows::replay);
      return rows;
    }
    if (plan instanceof Plan.Replay replay) {
      return Sources.lazy(() -> Objects.requireNonNull(replays.get(replay.id())).get());
    }
    if (plan instanceof Plan.Shared use) {
      return Sources.lazy(rowsOf(use.query())::use);
    }
    throw new AssertionError(plan);
  }

  private synchronized TableScan scan(Plan.Scan node, @Nullable SummaryRequest summary) {
    ScanRequest request = node.request().withOrder(scanOrders.get(node)).withSummary(summary);
    TableScan scan = new TableScan(request, filters.of(node), context);
    scans.put(node, scan);
    return ordered.contains(node) ? scan.inOrder() : scan;
  }

  private BatchSource aggregate(Plan.Aggregate aggregate) {
    if (aggregate.calls().stream().anyMatch(Aggregates::dependsOnArrival)) {
      keepOrder(aggregate.input());
    }
    if (aggregate.input() instanceof Plan.Scan node) {
      TableScan scan = scan(node, node.summary(aggregate.keys(), aggregate.calls()));
      return new AggregateSource(aggregate, List.of(own(scan)), scan::summaries, context);
    }
    CodedKeys coded = CodedKeys.of(aggregate, context);
    if (coded != null) {
      return coded.open(this::open);
    }
    List<BatchSource> inputs =
        AggregateSource.inputsOf(aggregate).stream().map(this::open).toList();
    return new AggregateSource(aggregate, inputs, () -> Batch.EMPTY, context);
  }

  /** Each round of a recursive query has operators of its own. */
  private void runRound(
      SharedQuery query, Supplier<BatchSource> previous, Consumer<BatchSource> reader) {
    try (Operators round = new Operators(context, this)) {
      round.replays.put(query.id(), previous);
      reader.accept(round.open(Objects.requireNonNull(query.step())));
    }
  }

  private SharedRows rowsOf(SharedQuery query) {
    if (statement != null) {
      return statement.rowsOf(query);
    }
    SharedRows rows = shared.get(query.id());
    if (rows == null) {
      rows =
          new SharedRows(
              query,
              open(query.first()),
              (previous, reader) -> runRound(query, previous, reader),
              context);
      own(rows);
      shared.put(query.id(), rows);
    }
    return rows;
  }

  /** As {@link #open}, for a consumer that wants only the first rows. */
  private BatchSource openFirst(Plan plan, long count) {
    if (plan instanceof Plan.Project project) {
      return project(project, openFirst(project.input(), count));
    }
    if (plan instanceof Plan.Sort sort
        && !sort.keys().isEmpty()
        && TopKSource.suits(count, context)) {
      scanOrders.putAll(TopKSource.scanOrders(sort, count));
      return own(new TopKSource(sort, (int) count, open(sort.input()), filters, context));
    }
    return open(plan);
  }

  private BatchSource project(Plan.Project project, BatchSource input) {
    return new FlatMappedSource(input, () -> new ProjectStep(project, context));
  }

  private static BatchSource values(Plan.Values values) {
    List<DataType> types = Columns.types(values.outputs());
    List<Batch> batches = new ArrayList<>();
    for (int from = 0; from < values.rows().size(); from += Batch.MAX_ROWS) {
      int to = Math.min(values.rows().size(), from + Batch.MAX_ROWS);
      batches.add(Batch.of(types, values.rows().subList(from, to)));
    }
    return BatchSource.serial(() -> BatchReader.of(batches));
  }
}
