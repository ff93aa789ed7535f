package dev.skipstone.scan.filter;

import dev.skipstone.io.type.Bytes;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.expr.Expr;
import dev.skipstone.planner.expr.Expr.Call;
import dev.skipstone.planner.expr.Expr.Literal;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.scan.function.text.Network;
import dev.skipstone.scan.function.text.TextPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what a test that is true implies of a column, in terms that an index can look up. */
final class Hints {
  private static final Set<String> CHANGING_CASE = Set.of("lower", "upper");

  /** The functions whose result is one unbroken part of their first argument. */
  private static final Set<String> TAKING_PART =
      Set.of(
          "lower",
          "upper",
          "trim",
          "ltrim",
          "rtrim",
          "substring",
          "left",
          "right",
          "split_part",
          "regexp_extract");

  /** Finds the table's column behind an expression, if it is just that. */
  interface Columns {
    @Nullable ColumnPath pathOf(Expr expression);
  }

  private final Columns columns;

  Hints(Columns columns) {
    this.columns = columns;
  }

  Predicate of(Expr test) {
    if (test instanceof Expr.InSet in) {
      return ofValues(in.operand(), in.values().points());
    }
    if (!(test instanceof Call call) || call.children().size() < 2) {
      return Predicate.always();
    }
    Expr subject = call.children().get(0);
    Object constant = call.children().get(1) instanceof Literal literal ? literal.value() : null;
    if (call.function().equals(Call.EQUAL)
        && subject instanceof Literal literal
        && literal.value() != null) {
      return ofValues(call.children().get(1), List.of(literal.value()));
    }
    if (constant == null) {
      return Predicate.always();
    }
    return switch (call.function()) {
      case Call.EQUAL -> ofValues(subject, List.of(constant));
      case "list_contains" -> ofElements(subject, List.of(constant));
      case "list_has_any" -> ofElements(subject, (List<?>) constant);
      case "ip_in_cidr" -> ofSubnet(subject, constant);
      default -> ofPattern(call, subject);
    };
  }

  private Predicate ofValues(Expr operand, @Nullable List<Object> values) {
    ColumnPath part =
        operand.type() == DataType.Primitive.VARCHAR ? beneath(operand, TAKING_PART) : null;
    if (values == null || part == null) {
      return Predicate.always();
    }
    if (beneath(operand, CHANGING_CASE) != null) {
      return new Predicate.Holds(part, values);
    }
    return values.size() > 64
        ? Predicate.always()
        : containsAny(part, values.stream().map(Bytes.class::cast).toList());
  }

  private Predicate ofElements(Expr list, List<?> values) {
    ColumnPath column = columns.pathOf(list);
    return column == null || !IndexKind.BLOOMFILTER.accepts(column.type())
        ? Predicate.always()
        : new Predicate.Holds(
            column, values.stream().filter(Objects::nonNull).<Object>map(value -> value).toList());
  }

  private Predicate ofSubnet(Expr address, Object cidr) {
    ColumnPath column = columns.pathOf(address);
    if (column == null || !(cidr instanceof Bytes)) {
      return Predicate.always();
    }
    Network subnet = Network.parse(cidr.toString());
    return new Predicate.InSubnet(
        column, new Bytes(subnet.firstAddress()), new Bytes(subnet.lastAddress()));
  }

  private Predicate ofPattern(Call call, Expr subject) {
    ColumnPath column =
        subject.type() == DataType.Primitive.VARCHAR ? beneath(subject, TAKING_PART) : null;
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

  /** The text column that the expression is, under any number of these functions. */
  private @Nullable ColumnPath beneath(Expr expression, Set<String> functions) {
    if (expression instanceof Call call && functions.contains(call.function())) {
      return beneath(call.children().get(0), functions);
    }
    return expression.type() == DataType.Primitive.VARCHAR ? columns.pathOf(expression) : null;
  }
}
