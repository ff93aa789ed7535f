package dev.skipstone.planner.predicate;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.ValueSet;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A filter bound to a table's columns. Each row passes or fails, so there is no UNKNOWN, and there
 * is no NOT: binding pushes negation into the leaves.
 */
public sealed interface Predicate extends Serializable {
  static Predicate always() {
    return And.EMPTY;
  }

  static Predicate never() {
    return Or.EMPTY;
  }

  /** Flattens nested ANDs and merges the value sets of each column. */
  static Predicate and(List<Predicate> operands) {
    return Junctions.combine(operands, true);
  }

  static Predicate or(List<Predicate> operands) {
    return Junctions.combine(operands, false);
  }

  /** The rows whose column is in the set, or is null if {@code orNull}. */
  static Predicate within(ColumnPath column, ValueSet values, boolean orNull) {
    if (values.isEmpty()) {
      return orNull ? new Nullness(column, true) : never();
    }
    if (values.isAll()) {
      return orNull ? always() : new Nullness(column, false);
    }
    Within within = new Within(column, values, values.points());
    return orNull ? new Or(List.of(new Nullness(column, true), within)) : within;
  }

  default boolean isAlways() {
    return this instanceof And and && and.operands().isEmpty();
  }

  default boolean isNever() {
    return this instanceof Or or && or.operands().isEmpty();
  }

  /** The predicates that must all hold. */
  default List<Predicate> conjuncts() {
    return this instanceof And and ? and.operands() : List.of(this);
  }

  /** The predicates directly below this one. */
  default List<Predicate> operands() {
    return List.of();
  }

  /** Visits every leaf, including those that opaque ones imply. */
  default void forEachLeaf(Consumer<Leaf> action) {
    if (this instanceof Leaf leaf) {
      action.accept(leaf);
    }
    operands().forEach(operand -> operand.forEachLeaf(action));
  }

  /** Holds if all operands do. */
  record And(List<Predicate> operands) implements Predicate {
    static final And EMPTY = new And(List.of());
  }

  /** Holds if any operand does. */
  record Or(List<Predicate> operands) implements Predicate {
    static final Or EMPTY = new Or(List.of());
  }

  /** A test that {@link Evidence} is asked about. */
  sealed interface Leaf extends Predicate {
    List<ColumnPath> columns();
  }

  /** A test of one column. */
  sealed interface ColumnTest extends Leaf {
    ColumnPath column();

    @Override
    default List<ColumnPath> columns() {
      return List.of(column());
    }
  }

  /**
   * Equality, ranges, IN and their negations. A null is within no set.
   *
   * @param points the set's members if they can be listed, kept for the many filters to be probed
   */
  record Within(ColumnPath column, ValueSet values, @Nullable List<Object> points)
      implements ColumnTest {}

  /** IS NULL or IS NOT NULL. */
  record Nullness(ColumnPath column, boolean isNull) implements ColumnTest {}

  /**
   * What an {@link Opaque} test implies, in terms that only an index can use. A hint is never
   * tested on rows. Its column may lie within a list or map: then it holds for some value of the
   * row.
   */
  sealed interface Hint extends ColumnTest {
    /** None, since nothing is read for it. */
    @Override
    default List<ColumnPath> columns() {
      return List.of();
    }
  }

  /** The value is among these, ignoring case. */
  record Holds(ColumnPath column, List<Object> values) implements Hint {}

  /** The text contains each of the fragments, ignoring case. */
  record Contains(ColumnPath column, List<Bytes> fragments) implements Hint {}

  /** Some value within the column has one of these terms, as {@code search} finds it. */
  record Mentions(ColumnPath column, List<Bytes> terms) implements Hint {}

  /** The text is an address in this range, whose ends have 4 or 16 bytes. */
  record InSubnet(ColumnPath column, Bytes first, Bytes last) implements Hint {}

  /**
   * An expression that only its values can decide.
   *
   * @param inputs the table's column behind each of the expression's
   * @param implied holds for every row that passes, so it can rule zones out but never in
   */
  record Opaque(Expr test, Map<Expr.Column, ColumnPath> inputs, Predicate implied) implements Leaf {
    @Override
    public List<ColumnPath> columns() {
      return List.copyOf(inputs.values());
    }

    @Override
    public List<Predicate> operands() {
      return List.of(implied);
    }
  }
}
