package dev.skipstone.planner.filter;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.expr.function.Comparison;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.search.IndicatorSet;
import dev.skipstone.expr.function.text.Network;
import dev.skipstone.expr.function.text.TextPattern;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.predicate.Predicate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds what a test that is true implies of a column, in terms that an index can look up. */
final class IndexHints {
  /**
   * {@code left(s, 3) IN (...)} takes an index lookup for each value, so long lists give no hint.
   */
  private static final int MOST_PARTS = 64;

  private static final List<Object> TRUE = List.of(1L);

  private final Origins origins;

  IndexHints(Origins origins) {
    this.origins = origins;
  }

  Predicate of(Expr test) {
    if (test instanceof Expr.InSet in) {
      return ofSet(in.operand(), in.values());
    }
    if (!(test instanceof Call call) || call.children().isEmpty()) {
      return Predicate.always();
    }
    List<Expr> operands = call.children();
    if (call.is(Call.AND) || call.is(Call.OR)) {
      List<Predicate> hints = operands.stream().map(this::of).toList();
      return call.is(Call.AND) ? Predicate.and(hints) : Predicate.or(hints);
    }
    if (Property.GREATEST_ELEMENT.appliesTo(call)) {
      return ofElements(operands.get(0), TRUE); // The greatest of booleans is true if any is.
    }
    Comparison kind = Comparison.of(call);
    if (kind != null) {
      return kind == Comparison.NOT_DISTINCT ? Predicate.always() : ofComparison(call, kind);
    }
    return operands.size() > 1
            && operands.get(1) instanceof Literal literal
            && literal.value() != null
        ? ofSearch(call, literal.value())
        : Predicate.always();
  }

  private Predicate ofComparison(Call call, Comparison kind) {
    boolean flipped = call.children().get(0) instanceof Literal;
    Expr operand = call.children().get(flipped ? 1 : 0);
    return call.children().get(flipped ? 0 : 1) instanceof Literal literal
            && literal.value() != null
            && PredicateBinder.hasValueSets(operand.type())
        ? ofSet(operand, (flipped ? kind.mirrored() : kind).valuesThatPass(literal.value()))
        : Predicate.always();
  }

  private Predicate ofSet(Expr operand, ValueSet values) {
    if (operand instanceof Call call
        && Property.COUNTS_ELEMENTS.appliesTo(call)
        && call.children().size() == 1
        && call.children().get(0).type() instanceof DataType.ListOf) {
      return values.contains(0L) ? Predicate.always() : ofSomeElement(call.children().get(0));
    }
    return ofValues(operand, values.points());
  }

  /** A call that looks for a constant in its first argument. */
  private Predicate ofSearch(Call call, Object constant) {
    Expr subject = call.children().get(0);
    if (Property.FINDS_ELEMENT.appliesTo(call)) {
      return ofElements(subject, List.of(constant));
    }
    if (Property.FINDS_ANY_ELEMENT.appliesTo(call) && constant instanceof List<?> wanted) {
      return ofElements(subject, List.copyOf(wanted.stream().filter(Objects::nonNull).toList()));
    }
    if (Property.FINDS_WORDS.appliesTo(call)) {
      return ofWords(
          origins.of(subject),
          constant instanceof List<?> listed
              ? IndicatorSet.of(listed).terms()
              : List.of((Bytes) constant));
    }
    return Property.TESTS_SUBNET.appliesTo(call)
        ? ofSubnet(subject, constant)
        : ofPattern(call, subject);
  }

  /** A cast of a variant's path spells out keys and fractions, which a search passes over. */
  private static Predicate ofWords(@Nullable ColumnPath column, @Nullable List<Bytes> terms) {
    return column == null
            || terms == null
            || (column.view() != null && column.type() != DataType.Primitive.VARIANT)
        ? Predicate.always()
        : new Predicate.Mentions(column, terms);
  }

  private Predicate ofValues(Expr operand, @Nullable List<Object> values) {
    if (values == null) {
      return Predicate.always();
    }
    boolean isText = operand.type() == DataType.Primitive.VARCHAR;
    ColumnPath whole = isText ? beneath(operand, Property.CHANGES_CASE) : origins.of(operand);
    if (whole != null) {
      return holds(whole, values);
    }
    ColumnPath part = isText ? beneath(operand, Property.TAKES_PART) : null;
    return part == null || values.size() > MOST_PARTS
        ? Predicate.always()
        : containsAny(part, values.stream().map(Bytes.class::cast).toList());
  }

  /** A list has one of the values. */
  private Predicate ofElements(Expr list, List<Object> values) {
    Predicate ofValue;
    if (list instanceof Call call && Lineage.TRANSFORMED.appliesTo(call)) {
      IndexHints lambda = new IndexHints(origins.inside(call));
      Expr body = Origins.bodyOf(call);
      ofValue =
          body.type() == DataType.Primitive.BOOLEAN && values.equals(TRUE)
              ? lambda.of(body)
              : lambda.ofValues(body, values);
    } else {
      ofValue = holds(origins.ofElements(list), values);
    }
    return Predicate.and(List.of(ofValue, ofSomeElement(list)));
  }

  /** A list is not empty, so some element has passed each of its filters. */
  private Predicate ofSomeElement(Expr list) {
    if (!(list instanceof Call call)) {
      return Predicate.always();
    }
    return switch (Lineage.of(call)) {
      case TRANSFORMED -> ofSomeElement(call.children().get(0));
      case FILTERED ->
          Predicate.and(
              List.of(
                  new IndexHints(origins.inside(call)).of(Origins.bodyOf(call)),
                  ofSomeElement(call.children().get(0))));
      default -> Predicate.always();
    };
  }

  private static Predicate holds(@Nullable ColumnPath column, List<Object> values) {
    return column != null && IndexKind.BLOOMFILTER.accepts(column.type())
        ? new Predicate.Holds(column, values)
        : Predicate.always();
  }

  private Predicate ofSubnet(Expr address, Object cidr) {
    ColumnPath column = origins.of(address);
    if (column == null || !(cidr instanceof Bytes)) {
      return Predicate.always();
    }
    Network subnet = Network.parse(cidr.toString());
    return new Predicate.InSubnet(
        column, new Bytes(subnet.firstAddress()), new Bytes(subnet.lastAddress()));
  }

  private Predicate ofPattern(Call call, Expr subject) {
    ColumnPath column =
        subject.type() == DataType.Primitive.VARCHAR ? beneath(subject, Property.TAKES_PART) : null;
    TextPattern pattern = column == null ? null : TextPattern.of(call);
    if (column == null || pattern == null) {
      return Predicate.always();
    }
    List<Bytes> required = new ArrayList<>();
    List<Predicate> hints = new ArrayList<>();
    for (List<Bytes> alternatives : pattern.requiredSubstrings()) {
      if (alternatives.size() == 1) {
        required.add(alternatives.get(0));
      } else {
        hints.add(containsAny(column, alternatives));
      }
    }
    if (!required.isEmpty()) {
      hints.add(0, new Predicate.Contains(column, required));
    }
    return Predicate.and(hints);
  }

  private static Predicate containsAny(ColumnPath column, List<Bytes> fragments) {
    return Predicate.or(
        fragments.stream()
            .<Predicate>map(fragment -> new Predicate.Contains(column, List.of(fragment)))
            .toList());
  }

  /** The text column that the expression is, under any number of calls with the property. */
  private @Nullable ColumnPath beneath(Expr expression, Property property) {
    if (property.appliesTo(expression)) {
      return beneath(expression.children().get(0), property);
    }
    return expression.type() == DataType.Primitive.VARCHAR ? origins.of(expression) : null;
  }
}
