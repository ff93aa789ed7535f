package dev.skipstone.scan.table;

import dev.skipstone.io.Context;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.vector.BatchSource;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.ValueSet;
import dev.skipstone.scan.plan.AggregateCall;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.scan.plan.SortKey;
import java.util.List;

/** A running {@link Plan.Scan}. Files are pruned when it is first read. */
public final class TableScan implements BatchSource {
  public TableScan(Plan.Scan scan, Context context) {}

  /**
   * Says that rows whose column is outside {@code values} (or null, unless {@code keepsNulls}) are
   * of no use above, as a join's keys or a top-k's threshold do. They may still be returned.
   * Thread-safe; each call for a column narrows the last, also while the scan runs.
   */
  public void restrict(Expr.Column column, ValueSet values, boolean keepsNulls) {}

  /** Visits files and row groups with the best bounds first. Call before reading. */
  public void visitInOrderOf(SortKey key) {}

  /**
   * Answers what it can of an aggregate directly above from metadata, and leaves those files out of
   * the scan. Call before reading.
   *
   * @return one row per answered file: the keys, then each call's value over that file
   */
  public Batch takeSummaries(List<Expr.Column> keys, List<AggregateCall> calls) {
    throw new UnsupportedOperationException();
  }

  /** Whether {@link #takeSummaries} applies: partition columns as keys; COUNT, MIN and MAX. */
  public static boolean canSummarise(
      Plan.Scan scan, List<Expr.Column> keys, List<AggregateCall> calls) {
    return false;
  }

  /** Guesses how many rows a scan yields, from the files that survive pruning. */
  public static long estimateRows(Plan.Scan scan, Context context) {
    return 1000;
  }

  /** What has been skipped and read so far. Before the first read, what planning alone removes. */
  public ScanReport report() {
    throw new UnsupportedOperationException();
  }

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public BatchReader newReader() {
    throw new UnsupportedOperationException();
  }
}
