package dev.skipstone.scan.table;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.ScanPlan;
import java.util.Map;
import java.util.Set;

/** A running {@link ScanPlan}, which may have been made in another process. */
public final class PlanScan implements BatchSource {
  private final Context context;
  private final ParallelScan running;

  /**
   * The part of a funnel that lies within files.
   *
   * @param removed as in {@link ScanReport}
   */
  public record Progress(Map<String, Amount> removed, Amount read, long rowsScanned) {}

  PlanScan(ScanPlan plan, Context context) {
    // The heap is that of another engine, which budgets it in its own way.
    this.context = context.withoutCache().forPart();
    this.running =
        new ParallelScan(
            new ScanSpec(
                "",
                plan.columns(),
                plan.partitionColumns(),
                Set.of(),
                new DynamicFilter(),
                null,
                false,
                this.context),
            FileQueue.of(plan.files()),
            plan.files().stream()
                .anyMatch(planned -> Storage.of(context).isRemote(planned.file().info().path())),
            Long.MAX_VALUE);
  }

  /** What has been skipped and read so far. */
  public Progress progress() {
    ScanCounts tally = running.tally();
    return new Progress(
        tally.removed.stages(),
        new Amount(tally.filesRead, tally.rowGroupsRead, tally.pagesRead, context.io().bytesRead()),
        tally.rowsScanned);
  }

  @Override
  public int parallelism() {
    return running.parallelism();
  }

  @Override
  public BatchReader newReader() {
    return running.newReader();
  }

  @Override
  public void close() {
    running.close();
  }
}
