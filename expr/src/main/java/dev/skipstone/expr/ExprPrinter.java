package dev.skipstone.expr;

import static java.util.stream.Collectors.joining;

import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.type.DataType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes expressions as SQL-like text for people, with long lists cut short. A subclass may spell
 * the parts otherwise.
 */
public class ExprPrinter {
  private static final int MOST_LISTED = 8;
  private static final int LONGEST_LITERAL = 80;

  private final Function<Column, String> names;

  /** A printer that calls each column what {@code names} says. */
  public ExprPrinter(Function<Column, String> names) {
    this.names = names;
  }

  /** The expression, with each column under its own name. */
  public static String print(Expr expression) {
    return new ExprPrinter(Column::name).text(expression);
  }

  public String text(Expr expression) {
    if (expression instanceof Column column) {
      return names.apply(column);
    }
    if (expression instanceof Expr.Literal literal) {
      return literal(literal.value(), literal.type());
    }
    if (expression instanceof Expr.FieldOf field) {
      return field(field);
    }
    if (expression instanceof Expr.ViewOf part) {
      return operand(part.whole()) + part.view();
    }
    if (expression instanceof Expr.InSet in) {
      return membership(operand(in.operand()), in.values(), in.operand().type());
    }
    if (expression instanceof Expr.Lambda lambda) {
      return lambda(lambda);
    }
    return call((Call) expression);
  }

  /** The expressions with commas between. */
  public String list(List<? extends Expr> expressions) {
    return expressions.stream().map(this::text).collect(joining(", "));
  }

  protected String field(Expr.FieldOf field) {
    return operand(field.struct()) + "." + field.field().name();
  }

  protected String lambda(Expr.Lambda lambda) {
    return "(" + list(lambda.parameters()) + ") -> " + text(lambda.body());
  }

  protected String call(Call call) {
    List<Expr> operands = call.children();
    String name = call.function();
    return switch (name) {
      case Call.AND, Call.OR ->
          abbreviate(
              operands, this::clause, " " + name.toUpperCase(Locale.ROOT) + " ", 4 * MOST_LISTED);
      case Call.NOT ->
          operands.get(0) instanceof Call inner && inner.is(Call.IS_NULL)
              ? operand(inner.children().get(0)) + " IS NOT NULL"
              : "NOT " + operand(operands.get(0));
      case Call.IS_NULL -> operand(operands.get(0)) + " IS NULL";
      case Call.NOT_DISTINCT -> infix(operands, "IS NOT DISTINCT FROM");
      case Call.CAST, Call.TRY_CAST ->
          name.toUpperCase(Locale.ROOT) + "(" + text(operands.get(0)) + " AS " + call.type() + ")";
      case Call.LIKE, Call.ILIKE ->
          infix(operands, name.toUpperCase(Locale.ROOT))
              + (operands.size() > 2 ? " ESCAPE " + text(operands.get(2)) : "");
      case Call.CASE -> cases(operands);
      default ->
          isSymbol(name) && operands.size() == 2
              ? infix(operands, name)
              : name + "(" + list(operands) + ")";
    };
  }

  private String infix(List<Expr> operands, String operator) {
    return operand(operands.get(0)) + " " + operator + " " + operand(operands.get(1));
  }

  private String cases(List<Expr> operands) {
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      text.append(" WHEN ")
          .append(text(operands.get(i)))
          .append(" THEN ")
          .append(text(operands.get(i + 1)));
    }
    return text + " ELSE " + text(operands.get(operands.size() - 1)) + " END";
  }

  /** An operand of AND or OR. */
  protected final String clause(Expr expression) {
    return isConnective(expression) ? "(" + text(expression) + ")" : text(expression);
  }

  /** An operand of any other operator. */
  protected final String operand(Expr expression) {
    boolean loose =
        expression instanceof Expr.InSet
            || isConnective(expression)
            || (expression instanceof Call call
                && (isSymbol(call.function())
                    || List.of(Call.NOT, Call.IS_NULL, Call.NOT_DISTINCT, Call.LIKE, Call.ILIKE)
                        .contains(call.function())));
    return loose ? "(" + text(expression) + ")" : text(expression);
  }

  private static boolean isConnective(Expr expression) {
    return expression instanceof Call call && (call.is(Call.AND) || call.is(Call.OR));
  }

  private static boolean isSymbol(String name) {
    return !Character.isJavaIdentifierStart(name.charAt(0));
  }

  protected String membership(String operand, ValueSet values, DataType type) {
    boolean negated = values.isInside(0);
    List<Object> points = (negated ? values.complement() : values).points();
    if (points != null) {
      return operand
          + (negated ? " NOT IN (" : " IN (")
          + abbreviate(points, point -> literal(point, type), ", ", MOST_LISTED)
          + ")";
    }
    List<Integer> ranks =
        IntStream.rangeClosed(0, values.edgeCount()).filter(values::isInside).boxed().toList();
    return operand
        + " IN "
        + abbreviate(
            ranks,
            rank ->
                (rank == 0 ? "(" : "[" + literal(values.edge(rank - 1), type))
                    + " .. "
                    + (rank == values.edgeCount() ? "" : literal(values.edge(rank), type))
                    + ")",
            ", ",
            MOST_LISTED);
  }

  private static <T> String abbreviate(
      List<T> items, Function<T, String> print, String separator, int most) {
    String shown = items.stream().limit(most).map(print).collect(joining(separator));
    return items.size() <= most
        ? shown
        : shown + separator + "... " + (items.size() - most) + " more";
  }

  protected String literal(@Nullable Object value, DataType type) {
    if (value == null) {
      return "NULL";
    }
    boolean isLongList =
        type instanceof DataType.ListOf && ((List<?>) value).size() > LONGEST_LITERAL;
    Object shown = isLongList ? ((List<?>) value).subList(0, LONGEST_LITERAL) : value;
    String text = ValueText.format(shown, type, ZoneOffset.UTC);
    if (text.length() > LONGEST_LITERAL) {
      text = text.substring(0, LONGEST_LITERAL) + "...";
    }
    if (type.isNumeric() || type.isNested() || type == DataType.Primitive.BOOLEAN) {
      return text;
    }
    return (type == DataType.Primitive.VARCHAR ? "" : type + " ") + SqlQuotes.text(text);
  }
}
