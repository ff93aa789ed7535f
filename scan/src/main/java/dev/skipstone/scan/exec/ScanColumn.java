package dev.skipstone.scan.exec;

import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.ValueSet;
import dev.skipstone.scan.table.TableScan;

/** A column as a running table scan yields it. */
public record ScanColumn(TableScan scan, Expr.Column column) {
  /** See {@link TableScan#restrict}. */
  public void restrict(ValueSet values, boolean keepsNulls) {
    scan.restrict(column, values, keepsNulls);
  }
}
