package dev.skipstone.sql.bind;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.memory.Reservation;
import dev.skipstone.io.type.Order;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchBuilder;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Column;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.sql.parse.Form;
import dev.skipstone.sql.parse.SqlForm;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A WITH query. It is planned anew at each use, so that each prunes by its own filters, unless two
 * uses could then see different rows.
 */
final class CommonTable {
  private static final int MAX_ROUNDS = 100_000;

  private final SqlForm definition;
  private final SqlForm owner;
  private final Environment environment;
  private @Nullable KeptRows kept;

  /** Whether this is a recursive query as its own step sees it, whose rows change each round. */
  private boolean changes;

  /** {@code owner} is the query whose WITH has the definition. */
  CommonTable(SqlForm definition, SqlForm owner, Environment environment) {
    this.definition = definition;
    this.owner = owner;
    this.environment = environment;
  }

  String name() {
    return definition.name();
  }

  /** Leads to the WITH queries that are defined before this one. */
  Environment environment() {
    return environment;
  }

  Relation use() {
    if (kept != null) {
      return kept.use().as(name(), List.of());
    }
    SqlForm query = definition.operand(0);
    int arbitrary = environment.binder().arbitraryChoices();
    int outerUses = outerUses();
    SqlForm with = owner.clause(Form.WITH);
    if (with != null && with.has(Form.RECURSIVE) && uses(query) > 0) {
      kept = recursive(query);
      if (outerUses() > outerUses || isWithinRound()) {
        throw ErrorCode.UNSUPPORTED.error(
            "The recursive query %s cannot be inside another, nor use columns of an enclosing query. Define it first, and join to it.",
            name());
      }
      return use();
    }
    Relation rows = named(Queries.bind(query, environment));
    if (environment.binder().arbitraryChoices() == arbitrary
        || outerUses() > outerUses
        || isWithinRound()
        || uses(owner) < 2) {
      return rows;
    }

    Plan plan = rows.toPlan();
    kept =
        new KeptRows(
            name(), plan.outputs(), (context, memory) -> KeptRows.run(plan, context, memory));
    return use();
  }

  private Relation named(Relation rows) {
    return rows.as(name(), definition.columnNames());
  }

  private boolean isWithinRound() {
    CommonTable earlier = environment.commonTables();
    return changes || (earlier != null && earlier.isWithinRound());
  }

  private int outerUses() {
    Correlation outer = environment.outer();
    return outer == null ? 0 : outer.uses();
  }

  private long uses(SqlNode node) {
    return Nodes.all(node)
        .filter(
            form ->
                form.form() == Form.TABLE
                    && form.operand(0) instanceof SqlIdentifier table
                    && String.join(".", table.names).equalsIgnoreCase(name()))
        .count();
  }

  private KeptRows recursive(SqlForm query) {
    SqlForm union = query.operand(0);
    List<SqlNode> parts = union.operands();
    if (union.form() != Form.SET_OPERATION
        || !union.name().equals("UNION")
        || union.has(Form.BY_NAME)
        || !query.clauses().isEmpty()
        || uses(query) > uses(parts.get(parts.size() - 1))) {
      throw ErrorCode.INVALID_QUERY.error(
          "The recursive query %s must be its first rows, UNION [ALL], and then the one query that uses %1$s, without ORDER BY or LIMIT.",
          name());
    }
    SqlForm first =
        parts.size() == 2
            ? union.operand(0)
            : union.withOperands(parts.subList(0, parts.size() - 1));
    Plan start = named(Queries.body(first, environment)).toPlan();
    KeptRows latest = new KeptRows(name(), start.outputs(), (context, memory) -> List.of());
    CommonTable itself = new CommonTable(definition, owner, environment);
    itself.kept = latest;
    itself.changes = true;
    Plan step =
        castLike(start, Queries.body(union.operand(parts.size() - 1), environment.with(itself)));
    return new KeptRows(
        name(),
        start.outputs(),
        (context, memory) -> {
          List<Batch> all = new ArrayList<>();
          Set<Object> seen = new TreeSet<>(Order::compare);
          for (int round = 0; round < MAX_ROUNDS; round++) {
            List<Batch> found = KeptRows.run(round == 0 ? start : step, context, memory);
            found = union.has(Form.ALL) ? found : unseen(found, seen, start, memory);
            if (found.isEmpty()) {
              return all;
            }
            all.addAll(found);
            latest.set(found);
          }
          throw ErrorCode.LIMIT_EXCEEDED.error(
              "The recursive query %s still finds rows after %,d rounds. Give it a WHERE that ends it, or use UNION without ALL if the data has cycles.",
              name(), MAX_ROUNDS);
        });
  }

  private Plan castLike(Plan start, Relation step) {
    List<Expr> values = step.values();
    if (values.size() != start.outputs().size()) {
      throw ErrorCode.INVALID_QUERY.error(
          "The queries of %s must have the same number of columns, but have %d and %d.",
          name(), start.outputs().size(), values.size());
    }
    Map<Column, Expr> projection = new LinkedHashMap<>();
    for (Column column : start.outputs()) {
      projection.put(
          Column.fresh(column.name(), column.type()),
          environment.cast(values.get(projection.size()), column.type()));
    }
    return new Plan.Project(step.plan(), projection);
  }

  private static List<Batch> unseen(
      List<Batch> batches, Set<Object> seen, Plan shape, Reservation memory) {
    List<Batch> fresh = new ArrayList<>();
    for (Batch batch : batches) {
      BatchBuilder rows = new BatchBuilder(shape.outputs().stream().map(Column::type).toList());
      for (int row = 0; row < batch.size(); row++) {
        if (seen.add(batch.row(row))) {
          rows.append(batch, row);
        }
      }
      if (rows.size() > 0) {
        memory.grow(8 * rows.usedBytes()); // A row in the set is boxed.
        fresh.add(rows.build());
      }
    }
    return fresh;
  }
}
