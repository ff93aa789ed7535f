package dev.skipstone.sql.bind;

import dev.skipstone.engine.plan.Exprs;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.Plans;
import dev.skipstone.engine.plan.SharedQuery;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.sql.parse.Form;
import dev.skipstone.sql.parse.SqlForm;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * A WITH query. It is planned anew at each use, so that each prunes by its own filters and join
 * keys, unless two uses could then see different rows, or it is costly enough to be computed once.
 */
final class CommonTable {

  /** Past this, a chain of queries that each use the last one twice would double on and on. */
  private static final int MOST_REPEATED_SOURCES = 6;

  private final SqlForm definition;
  private final SqlForm owner;
  private final Environment environment;

  /** Gives a use, with columns of its own, of rows that are computed elsewhere. */
  private @Nullable Supplier<Plan> kept;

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
      return Relation.of(kept.get()).as(name(), List.of());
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
    if ((environment.binder().arbitraryChoices() == arbitrary && !isCostly(rows.plan()))
        || outerUses() > outerUses
        || isWithinRound()
        || uses(owner) < 2) {
      return rows;
    }

    SharedQuery shared = new SharedQuery(Plan.freshId(), name(), rows.toPlan(), null, false);
    kept = () -> new Plan.Shared(shared, columnsOf(rows));
    return use();
  }

  /** Whether it must see all of its input anyway, or joins many inputs. */
  static boolean isCostly(Plan plan) {
    boolean isLarge = sources(plan) > MOST_REPEATED_SOURCES;
    return Plans.contains(
        plan,
        node ->
            node instanceof Plan.Aggregate
                || node instanceof Plan.Window
                || (isLarge && node instanceof Plan.Join));
  }

  private static int sources(Plan plan) {
    return Math.max(1, plan.inputs().stream().mapToInt(CommonTable::sources).sum());
  }

  /** New columns like those of the first part, for the rows of all the parts. */
  private List<Column> columnsOf(Relation... parts) {
    return columnsOf(environment.binder(), parts);
  }

  static List<Column> columnsOf(Binder binder, Relation... parts) {
    List<Column> columns =
        Column.fresh(parts[0].toPlan().outputs().stream().map(Column::field).toList());
    binder.json().followRows(Stream.of(parts).map(Relation::values).toList(), columns);
    return columns;
  }

  private Relation named(Relation rows) {
    return rows.as(name(), definition.columnNames());
  }

  private boolean isWithinRound() {
    CommonTable earlier = environment.commonTables();
    return changes || (earlier != null && earlier.isWithinRound());
  }

  private int outerUses() {
    OuterReferences outer = environment.outer();
    return outer == null ? 0 : outer.uses();
  }

  private long uses(SqlNode node) {
    return uses(node, name());
  }

  static long uses(SqlNode node, String name) {
    return Nodes.all(node)
        .filter(
            form ->
                form.form() == Form.TABLE
                    && form.operand(0) instanceof SqlIdentifier table
                    && String.join(".", table.names).equalsIgnoreCase(name))
        .count();
  }

  private Supplier<Plan> recursive(SqlForm query) {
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
    Relation firstRows = named(Queries.body(first, environment));
    Plan start = firstRows.toPlan();
    long id = Plan.freshId();
    CommonTable itself = new CommonTable(definition, owner, environment);
    itself.kept = () -> new Plan.Replay(id, columnsOf(firstRows));
    itself.changes = true;
    Relation step = Queries.body(union.operand(parts.size() - 1), environment.with(itself));
    SharedQuery shared =
        new SharedQuery(id, name(), start, castLike(start, step), !union.has(Form.ALL));
    return () -> new Plan.Shared(shared, columnsOf(firstRows, step));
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
          Exprs.copyOf(column), environment.cast(values.get(projection.size()), column.type()));
    }
    return new Plan.Project(step.plan(), projection);
  }
}
