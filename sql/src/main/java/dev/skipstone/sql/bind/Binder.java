package dev.skipstone.sql.bind;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.collation.Collations;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.TableTransform;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.directory.ParquetFormat;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import dev.skipstone.sql.parse.Sql;
import dev.skipstone.sql.parse.SqlForm;
import dev.skipstone.sql.parse.SqlStatement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds queries for one statement. A table that is named twice is opened once. */
public final class Binder {
  private final Names names;
  private final List<Expr.Literal> parameters;
  private final Context context;
  private final Map<TableRef, Snapshot> opened = new HashMap<>();
  private final JsonValues json;
  private final CharValues chars;
  private final PlanSize size;
  private @Nullable ParameterGuesses guesses;
  private @Nullable InsertedRows inserted;
  private ViewUses views = new ViewUses(this, null);
  private int arbitraryChoices;
  private boolean hasCollations;

  public Binder(Names names, List<Expr.Literal> parameters, Context context) {
    this.names = names;
    this.parameters = parameters;
    this.context = context;
    this.json = new JsonValues(context);
    this.chars = new CharValues(context);
    this.size = new PlanSize(context);
  }

  /** The query's plan. Its outputs are distinct columns that carry the result's names. */
  public Plan bind(SqlStatement.Query query) {
    try {
      views = new ViewUses(this, query.tree());
      Environment environment = Environment.of(this);
      Relation rows = Queries.bind((SqlForm) query.tree(), environment);
      Plan plan = (inserted == null ? rows : inserted.withText(rows, environment)).toPlan();
      PlanSize.checkDepth(plan);
      if (hasCollations) {
        Collations.refuseComparisons(plan);
      }
      return plan;
    } catch (SkipstoneException e) {
      if (e.code() == ErrorCode.UNKNOWN_COLUMN
          && opened.values().stream().anyMatch(ParquetFormat::isSampled)) {
        throw e.code()
            .error(
                "%s The columns come from a sample of the files; read_parquet takes those of all with union_by_name => true.",
                e.getMessage())
            .causedBy(e);
      }
      throw e;
    }
  }

  /** The rows of an INSERT, which are yet to be cast to the table's columns. */
  public Plan bind(SqlStatement.Insert insert, Snapshot table) {
    inserted = new InsertedRows(insert, table);
    return bind(insert.query());
  }

  @Nullable InsertedRows inserted() {
    return inserted;
  }

  /**
   * The type that each parameter's place suggests, for clients that must know it before they bind a
   * value.
   */
  public static List<DataType> parameterTypes(
      SqlStatement.Query query, Names names, Context context) {
    return guess(query, names, context).types();
  }

  /** The positions of the parameters that meet an integer, but may well be given a fraction. */
  public static Set<Integer> fractionalParameters(
      SqlStatement.Query query, Names names, Context context) {
    return guess(query, names, context).fractional();
  }

  private static ParameterGuesses guess(SqlStatement.Query query, Names names, Context context) {
    ParameterGuesses guesses = new ParameterGuesses(query.parameterCount());
    Binder binder = new Binder(names, guesses.placeholders(), context);
    binder.guesses = guesses;
    try {
      binder.bind(query);
    } catch (SkipstoneException needsValues) {
      // As in delta_scan(?). The run will report whatever is really wrong.
      context.checkCancelled();
    }
    return guesses;
  }

  /** Notes that these operands are compared or combined. */
  void meet(List<Expr> operands, boolean isEquality) {
    if (guesses != null) {
      guesses.meet(operands, isEquality);
    }
  }

  /** Notes that a value of this type is wanted. */
  void expect(Expr value, DataType type) {
    if (guesses != null) {
      guesses.expect(value, type);
    }
  }

  /** The stored table behind a name, a view that is just that table, or a path. */
  public Snapshot table(SqlStatement.Target target) {
    Tables tables = new Tables(Environment.of(this));
    String path = target.path();
    return path == null
        ? tables.named(target.name()).storedTable(String.join(".", target.name()))
        : tables.atPath(path).storedTable(path);
  }

  /** A table, view or file as a table function's argument names it. */
  public TableTransform.Input input(String nameOrPath) {
    return new Tables(Environment.of(this)).input(nameOrPath);
  }

  /** A scan of the table with a filter given as SQL text. */
  public Plan.Scan filter(Snapshot table, String condition) {
    Plan.Scan scan = Plan.Scan.of(table);
    chars.note(scan);
    Expressions expressions =
        new Expressions(Environment.of(this), Relation.of(scan).scope(), "this filter");
    Expr filter = expressions.condition(Sql.parseExpression(condition));
    if (expressions.subqueries().arePending()) {
      throw ErrorCode.UNSUPPORTED.error(
          "A subquery is not supported in this filter. Write out its values.");
    }
    return new Plan.Scan(table, scan.paths(), filter, scan.outputs());
  }

  CharValues chars() {
    return chars;
  }

  void noteTable(Plan table) {
    chars.note(table);
    hasCollations = hasCollations || Collations.occurIn(table);
    if (guesses != null) {
      guesses.noteTable(table);
    }
  }

  /** Whether any table so far has collated text. */
  boolean hasCollations() {
    return hasCollations;
  }

  ViewUses views() {
    return views;
  }

  PlanSize size() {
    return size;
  }

  JsonValues json() {
    return json;
  }

  /** Notes something that may give other rows each time it runs, such as a sample. */
  void noteArbitraryChoice() {
    arbitraryChoices++;
  }

  int arbitraryChoices() {
    return arbitraryChoices;
  }

  Names names() {
    return names;
  }

  Context context() {
    return context;
  }

  Snapshot open(TableRef table) {
    return opened.computeIfAbsent(table, ref -> ref.open(context));
  }

  Expr.Literal parameter(int index) {
    if (index >= parameters.size()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Parameter %d has no value. Give one for each ? or $n in the statement.", index + 1);
    }
    return parameters.get(index);
  }
}
