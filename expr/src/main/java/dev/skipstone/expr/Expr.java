package dev.skipstone.expr;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.type.Layout;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A bound expression: names are resolved, and every coercion is an explicit cast. */
public sealed interface Expr extends Serializable {
  DataType type();

  default List<Expr> children() {
    return List.of();
  }

  default Expr withChildren(List<Expr> children) {
    return this;
  }

  /** Applies {@code rule} to every node, children first. */
  default Expr rewrite(UnaryOperator<Expr> rule) {
    List<Expr> children = children();
    return rule.apply(
        children.isEmpty()
            ? this
            : withChildren(children.stream().map(child -> child.rewrite(rule)).toList()));
  }

  /** The columns that the expression takes from outside itself. */
  default Set<Column> columns() {
    Set<Column> columns = new LinkedHashSet<>();
    children().forEach(child -> columns.addAll(child.columns()));
    return columns;
  }

  /** Whether this is one of the operators that {@link Call} names. */
  default boolean is(String operator) {
    return this instanceof Call call && call.function().equals(operator);
  }

  /** The operands of nested ANDs; none for TRUE. */
  default List<Expr> conjuncts() {
    if (is(Call.AND)) {
      return children().stream().flatMap(child -> child.conjuncts().stream()).toList();
    }
    return equals(Literal.TRUE) ? List.of() : List.of(this);
  }

  static Expr and(List<Expr> operands) {
    List<Expr> flat = operands.stream().flatMap(operand -> operand.conjuncts().stream()).toList();
    return flat.isEmpty()
        ? Literal.TRUE
        : flat.size() == 1 ? flat.get(0) : Call.test(Call.AND, flat);
  }

  static Expr or(List<Expr> operands) {
    return operands.isEmpty()
        ? Literal.FALSE
        : operands.size() == 1 ? operands.get(0) : Call.test(Call.OR, operands);
  }

  /**
   * A column of a plan, or a lambda's parameter. It is known by its {@code id}, not by a position,
   * so it can move through a plan unchanged; the name is only for people.
   */
  record Column(long id, String name, DataType type) implements Expr {
    private static final AtomicLong IDS = new AtomicLong();

    public static Column fresh(String name, DataType type) {
      return new Column(IDS.incrementAndGet(), name, type);
    }

    public static List<Column> fresh(List<Field> fields) {
      return fields.stream().map(field -> fresh(field.name(), field.type())).toList();
    }

    @Override
    public Set<Column> columns() {
      return Set.of(this);
    }

    public Field field() {
      return new Field(name, type);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Column column && id == column.id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  /**
   * A constant, boxed as {@link Layout} describes.
   *
   * @param computed whether it is the result of a cast or a function. A number that was typed as it
   *     stands takes a narrower type from its neighbour; a computed one does not. Equality ignores
   *     it.
   */
  record Literal(@Nullable Object value, DataType type, boolean computed) implements Expr {
    public static final Literal TRUE = new Literal(1L, DataType.Primitive.BOOLEAN);
    public static final Literal FALSE = new Literal(0L, DataType.Primitive.BOOLEAN);

    private static final int MOST_HASHED = 64;

    public Literal(@Nullable Object value, DataType type) {
      this(value, type, false);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Literal literal
          && Objects.equals(value, literal.value)
          && type.equals(literal.type);
    }

    @Override
    public int hashCode() {
      // A list of many thousand values is hashed often, so only its start counts.
      return value instanceof List<?> items && items.size() > MOST_HASHED
          ? items.subList(0, MOST_HASHED).hashCode()
          : Objects.hashCode(value);
    }
  }

  /** A part of a value, which a scan can read without the rest. */
  sealed interface Part extends Expr {
    Expr whole();

    /** Where the part is in a table, given where the whole is. */
    ColumnPath within(ColumnPath whole);

    @Override
    default List<Expr> children() {
      return List.of(whole());
    }
  }

  /** A view of a variant. */
  record ViewOf(Expr whole, VariantView view) implements Part {
    @Override
    public ColumnPath within(ColumnPath variant) {
      return variant.viewed(view);
    }

    @Override
    public DataType type() {
      return view.type();
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return new ViewOf(children.get(0), view);
    }
  }

  /** One field of a struct. */
  record FieldOf(Expr struct, int index) implements Part {
    public Field field() {
      return struct.type().children().get(index);
    }

    @Override
    public DataType type() {
      return field().type();
    }

    @Override
    public Expr whole() {
      return struct;
    }

    @Override
    public ColumnPath within(ColumnPath whole) {
      return whole.child(index);
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return new FieldOf(children.get(0), index);
    }
  }

  /** Whether the operand is in a set; null if the operand is null. */
  record InSet(Expr operand, ValueSet values) implements Expr {
    @Override
    public DataType type() {
      return DataType.Primitive.BOOLEAN;
    }

    @Override
    public List<Expr> children() {
      return List.of(operand);
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return new InSet(children.get(0), values);
    }
  }

  /** The argument of a function such as {@code filter}. Its type is its body's. */
  record Lambda(List<Column> parameters, Expr body) implements Expr {
    @Override
    public DataType type() {
      return body.type();
    }

    @Override
    public List<Expr> children() {
      return List.of(body);
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return new Lambda(parameters, children.get(0));
    }

    @Override
    public Set<Column> columns() {
      Set<Column> captured = new LinkedHashSet<>(body.columns());
      parameters.forEach(captured::remove);
      return captured;
    }
  }

  /** A function, under its canonical name. Planning knows SQL's own operators, and else traits. */
  record Call(String function, List<Expr> children, DataType type) implements Expr {
    public static final String AND = "and";
    public static final String OR = "or";
    public static final String NOT = "not";
    public static final String IS_NULL = "is_null";

    /** Comparisons take two operands of one type. */
    public static final String EQUAL = "=";

    public static final String NOT_EQUAL = "<>";
    public static final String LESS = "<";
    public static final String AT_MOST = "<=";
    public static final String GREATER = ">";
    public static final String AT_LEAST = ">=";
    public static final String NOT_DISTINCT = "is_not_distinct_from";

    /** Casts have one operand; the call's type is the target. */
    public static final String CAST = "cast";

    public static final String TRY_CAST = "try_cast";

    /** Conditions and results by turns, and last the ELSE. */
    public static final String CASE = "case";

    public static final String COALESCE = "coalesce";

    /** Text, pattern and perhaps an escape character. */
    public static final String LIKE = "like";

    public static final String ILIKE = "ilike";

    public Call {
      children = List.copyOf(children);
    }

    /** A call whose result is a boolean. */
    public static Call test(String function, List<Expr> operands) {
      return new Call(function, operands, DataType.Primitive.BOOLEAN);
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return new Call(function, children, type);
    }
  }
}
