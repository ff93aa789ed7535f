package dev.skipstone.spark.plan;

import dev.skipstone.io.Context;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.planner.expr.ValueSet;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.scan.plan.ExprPrinter;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.scan.table.ScanReport;
import dev.skipstone.scan.table.TableScan;
import dev.skipstone.spark.read.FunnelMetric;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.jspecify.annotations.Nullable;

/**
 * The files of one snapshot that a filter leaves. They are found once, however often Spark asks.
 */
final class Selection {
  private final Plan.Scan plan;
  private final TableColumns columns;
  private final Context context;
  private final TableScan scan;
  private @Nullable List<PlannedFile> files;
  private long mostRows = -1;

  Selection(Snapshot table, TableColumns columns, Expr filter, Context context) {
    this.plan = new Plan.Scan(table, columns.paths(), filter, List.of());
    this.columns = columns;
    this.context = context;
    this.scan = new TableScan(plan, context);
  }

  Selection where(Expr filter) {
    return new Selection(plan.table(), columns, filter, context);
  }

  TableColumns columns() {
    return columns;
  }

  Snapshot table() {
    return plan.table();
  }

  Expr filter() {
    return plan.filter();
  }

  synchronized List<PlannedFile> files() {
    if (files == null) {
      files = scan.plan().files();
    }
    return files;
  }

  /** Enough files to give so many rows. */
  List<PlannedFile> files(long limit) {
    return limit == Long.MAX_VALUE ? files() : scan.plan(limit).files();
  }

  /**
   * About how many rows the files hold. What the filter will drop of them is not guessed, because a
   * low guess makes Spark broadcast a table that does not fit.
   */
  synchronized long mostRows() {
    if (mostRows < 0) {
      long tableRows =
          TableScan.estimateRows(
              new Plan.Scan(table(), Map.of(), Expr.Literal.TRUE, List.of()), context);
      double bytes =
          (double) files().stream().mapToLong(planned -> planned.file().info().size()).sum();
      mostRows = Math.round(tableRows * (bytes / Math.max(1, table().files().totalBytes())));
    }
    return mostRows;
  }

  /** Leaves out the rows whose key is not among the values. */
  synchronized void restrict(Column key, ValueSet values) {
    scan.restrict(key, values, false);
    files = null;
  }

  /** Leaves out the files for which metadata answers an aggregation, if it is of that kind. */
  synchronized @Nullable PushedAggregation summarise(Aggregation aggregation) {
    PushedAggregation pushed = PushedAggregation.of(aggregation, columns, plan, scan);
    files = pushed == null ? files : null;
    return pushed;
  }

  CustomTaskMetric[] metrics(long limit) {
    ScanReport report = scan.report();
    return FunnelMetric.ofDriver(
        report.removed(), report.total().files(), files(limit).size(), report.planningNanos());
  }

  @Override
  public String toString() {
    return "Version: " + table().version() + ", Filter: " + ExprPrinter.filterOf(plan);
  }
}
