package dev.skipstone.scan.plan;

import dev.skipstone.planner.expr.Expr.Column;

/** One key of an ORDER BY. */
public record SortKey(Column column, boolean descending, boolean nullsFirst) {}
