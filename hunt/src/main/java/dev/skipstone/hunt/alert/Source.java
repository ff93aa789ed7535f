package dev.skipstone.hunt.alert;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.ExprPrinter;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.planner.table.Snapshot;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table of events, and what its versions say of which rows are new. */
final class Source {
  private static final Set<String> VERSIONED = Set.of("delta", "iceberg");

  final Plan rows;

  /** Null unless each row comes from one row of a table with versions, whenever it is read. */
  private final Plan.@Nullable Scan scan;

  private final String label;
  private final StringBuilder view = new StringBuilder();

  /** Some rows that include all that are new; unless {@code isExact}, older ones too. */
  record Part(Plan rows, boolean isExact) {}

  Source(String label, Plan rows) {
    this.rows = rows;
    this.label = label;
    Plan below = rows;
    while ((below instanceof Plan.Filter || below instanceof Plan.Project)
        && Plans.expressions(below).stream().noneMatch(Functions::isVolatile)) {
      describe(below);
      below = below.inputs().get(0);
    }
    this.scan =
        below instanceof Plan.Scan table && VERSIONED.contains(table.table().ref().format())
            ? table
            : null;
  }

  /** A view that is defined anew may show rows or columns that it did not. */
  private void describe(Plan step) {
    List<Expr.Column> below = step.inputs().get(0).outputs();
    List<String> names = Plans.map(step.outputs(), Expr.Column::name);
    if (!Plans.expressions(step).equals(below)
        || !names.equals(Plans.map(below, Expr.Column::name))) {
      view.append(step instanceof Plan.Project ? names : "")
          .append(Plans.map(Plans.expressions(step), ExprPrinter::print));
    }
  }

  /** The name that its alerts carry, and the table whose versions count. */
  String table() {
    return label + " " + (scan == null ? "" : scan.table().id());
  }

  /** The same, and what a view shows of that table. */
  String identity() {
    return table() + " " + view;
  }

  boolean hasVersions() {
    return scan != null;
  }

  long version() {
    return scan == null ? 0 : scan.table().commitOrder();
  }

  /** The rows that came after a version, or all without one. Null if there are none. */
  @Nullable Part after(@Nullable Long version, Context context) {
    if (scan == null || version == null) {
      return new Part(rows, false);
    }
    if (version == version()) {
      return null;
    }
    Snapshot.Added added = scan.table().addedSince(version, context);
    if (added == null) {
      return new Part(rows, false);
    }
    Plan.Scan narrowed = new Plan.Scan(added.rows(), scan.paths(), scan.filter(), scan.outputs());
    return added.rows().files().count() == 0
        ? null
        : new Part(over(narrowed, rows), added.isExact());
  }

  @SuppressWarnings("ReferenceEquality") // Plans are large, and the whole source is one object.
  boolean isAll(Part part) {
    return part.rows == rows;
  }

  private static Plan over(Plan.Scan scan, Plan plan) {
    return plan instanceof Plan.Scan ? scan : Plans.mapInputs(plan, input -> over(scan, input));
  }
}
