package dev.skipstone.sql.bind;

import dev.skipstone.io.Context;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.sql.parse.SqlStatement;
import java.util.List;

/** Binds queries for one statement. A table that is named twice is opened once. */
public final class Binder {
  public Binder(Names names, List<Expr.Literal> parameters, Context context) {}

  /** The query's plan. Its outputs are distinct columns that carry the result's names. */
  public Plan bind(SqlStatement.Query query) {
    throw new UnsupportedOperationException();
  }

  /** The stored table behind a name, a view that is just that table, or a path. */
  public Snapshot table(SqlStatement.Target target) {
    throw new UnsupportedOperationException();
  }

  /** A scan of the table with a filter given as SQL text. */
  public Plan.Scan filter(Snapshot table, String condition) {
    throw new UnsupportedOperationException();
  }
}
