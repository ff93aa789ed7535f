package dev.skipstone.scan.table;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.KeyFilter;
import dev.skipstone.planner.PlannedScan;
import dev.skipstone.planner.ScanRequest;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.Funnel;
import dev.skipstone.planner.prune.ScanPlan;
import dev.skipstone.planner.table.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running {@link ScanRequest}. It is planned when it is first read. */
public final class TableScan implements BatchSource {
  private final ScanRequest request;
  private final DynamicFilter dynamicFilter;
  private final Context context;
  private @Nullable PlannedScan planned;
  private @Nullable Running running;
  private boolean splitsRowGroups = true;

  /**
   * The parts of a scan that has started.
   *
   * @param rows those of the workers, up to the limit
   * @param funnel counts the files that the dynamic filter rules out on the way
   */
  private record Running(ParallelScan workers, BatchSource rows, Funnel funnel) {}

  public TableScan(ScanRequest request, DynamicFilter dynamicFilter, Context context) {
    this.request = request;
    this.dynamicFilter = dynamicFilter;
    this.context = context.forPart();
  }

  /** Reads a plan, or a share of one, that may have been made in another process. */
  public static PlanScan read(ScanPlan plan, Context context) {
    return new PlanScan(plan, context);
  }

  /** The rest of the answer to a request with a summary: see {@link PlannedScan#summaries}. */
  public synchronized Batch summaries() {
    start();
    return requireNonNull(planned).summaries();
  }

  /** What has been skipped and read so far. Before the first read, what planning alone removes. */
  public synchronized ScanReport report() {
    PlannedScan plan = running == null ? planWith(dynamicFilter.known()) : requireNonNull(planned);
    ScanCounts tally = running == null ? new ScanCounts() : running.workers().tally();
    Funnel removed = new Funnel();
    removed.include(plan.funnel());
    removed.include(tally.removed);
    if (running != null) {
      removed.include(running.funnel());
    }
    return new ScanReport(
        request.table().location(),
        request.table().version(),
        request.filterText(),
        plan.total().plus(new Amount(0, tally.rowGroupsSeen, tally.pagesSeen, 0)),
        removed.stages(),
        new Amount(tally.filesRead, tally.rowGroupsRead, tally.pagesRead, context.io().bytesRead()),
        context.io().bytesFromCache(),
        tally.rowsScanned,
        tally.rowsKept,
        plan.planningNanos(),
        // No advice for a top-k: its threshold also drops rows that match the filter.
        request.order() == null
            ? ScanAdvice.on(request.table(), plan.selection(), tally, context.settings())
            : List.of());
  }

  /** Keeps the order within each row group, by leaving it to one worker. */
  @Override
  public synchronized TableScan inOrder() {
    splitsRowGroups = false;
    return this;
  }

  @Override
  public int parallelism() {
    return start().rows().parallelism();
  }

  @Override
  public BatchReader newReader() {
    return start().rows().newReader();
  }

  @Override
  public synchronized void close() {
    if (running != null) {
      running.rows().close();
      running.workers().close(); // A limit leaves its input open.
    }
  }

  private synchronized Running start() {
    if (running == null) {
      PlannedScan plan = planWith(dynamicFilter.start(request));
      plan.consultFooters(context);
      Snapshot table = request.table();
      ScanSpec spec =
          new ScanSpec(
              table.location(),
              request.outputPaths(),
              table.partitionColumns(),
              plan.keyTests(),
              dynamicFilter,
              request.order(),
              // A top-k reads little of a row group, and in two passes.
              splitsRowGroups && request.order() == null,
              context);
      Funnel funnel = new Funnel();
      FileQueue files =
          new SelectedFiles(table.files(), plan.selection(), plan.files(), spec, funnel);
      // Waking a worker costs more than reading a few tiny files.
      long worthwhile = 1 + files.size() / 16 + files.bytes() / (256 << 10);
      ParallelScan workers =
          new ParallelScan(spec, files, Storage.of(context).isRemote(table.location()), worthwhile);
      running = new Running(workers, limited(workers), funnel);
    }
    return running;
  }

  private BatchSource limited(BatchSource rows) {
    List<DataType> types = request.outputs().stream().map(Column::type).toList();
    return request.limit() == Long.MAX_VALUE
        ? rows
        : new LimitSource(rows, types, 0, request.limit());
  }

  /** Plans again only if a report was asked for before the last key filter came. */
  private PlannedScan planWith(List<KeyFilter> keyFilters) {
    ScanRequest whole = request.withKeyFilters(keyFilters);
    if (planned == null || planned.request().keyFilters().size() < whole.keyFilters().size()) {
      planned = new PlannedScan(whole, context);
    }
    return planned;
  }
}
