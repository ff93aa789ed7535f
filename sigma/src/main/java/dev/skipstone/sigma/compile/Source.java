package dev.skipstone.sigma.compile;

import dev.skipstone.io.Context;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.scan.plan.TableTransform;
import dev.skipstone.sigma.mapping.Mapping;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table under a mapping, within the hunt's times. Each reading has columns of its own. */
public final class Source {
  private final TableTransform.Input table;
  private final Mapping mapping;
  private final @Nullable Long since;
  private final @Nullable Long until;
  private final Set<Plan> readings = Collections.newSetFromMap(new IdentityHashMap<>());
  final Build build;

  /** The times are in microseconds since 1970, and {@code until} itself is left out. */
  public Source(
      TableTransform.Input table,
      Mapping mapping,
      @Nullable Long since,
      @Nullable Long until,
      Context context) {
    this.table = table;
    this.mapping = mapping;
    this.since = since;
    this.until = until;
    this.build = new Build(context);
  }

  Events read() {
    Plan rows = table.rows();
    readings.add(rows);
    return new Events(rows, mapping, build);
  }

  /** The rows of a reading that are within the times and meet a condition. */
  Plan rows(Events events, Expr condition) {
    List<Expr> conditions = new ArrayList<>();
    if (since != null) {
      conditions.add(events.from(since));
    }
    if (until != null) {
      conditions.add(Build.test(Expr.Call.NOT, events.from(until)));
    }
    conditions.add(condition);
    return Steps.filter(events.table, Build.all(conditions));
  }

  String sqlOf(Plan plan) {
    return new PlanSql(readings, table.sql()).query(plan);
  }
}
