package dev.skipstone.sigma.plan;

import static java.util.stream.Collectors.joining;

import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.expr.ExprPrinter;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the expressions that rules compile to as SQL that runs, with nothing cut short. */
final class ExprSql extends ExprPrinter {
  ExprSql(Function<Column, String> names) {
    super(names);
  }

  @Override
  public String text(Expr expression) {
    if (!(expression instanceof Expr.ViewOf texts && texts.view().mode().listsTexts())) {
      return super.text(expression);
    }
    // The other half of all texts stands for both.
    return texts.view().mode() == VariantView.Mode.SHARED_TEXTS
        ? literal(List.of(), texts.type())
        : Stream.concat(
                Stream.of(text(texts.whole())),
                texts.view().lookups().stream().map(ExprSql::quoted))
            .collect(joining(", ", "variant_texts(", ")"));
  }

  @Override
  protected String field(Expr.FieldOf field) {
    return field.struct() instanceof Call
        ? "struct_extract(" + text(field.struct()) + ", " + quoted(field.field().name()) + ")"
        : text(field.struct()) + "." + SqlQuotes.name(field.field().name());
  }

  @Override
  protected String membership(String operand, ValueSet values, DataType type) {
    return Objects.requireNonNull(values.points()).stream()
        .map(point -> literal(point, type))
        .collect(joining(", ", operand + " IN (", ")"));
  }

  @Override
  protected String lambda(Expr.Lambda lambda) {
    return "lambda " + list(lambda.parameters()) + ": " + text(lambda.body());
  }

  @Override
  protected String call(Call call) {
    List<Expr> operands = call.children();
    return switch (call.function()) {
      case Call.AND -> operands.stream().map(this::clause).collect(joining(" AND "));
      case Call.OR -> operands.stream().map(this::clause).collect(joining(" OR "));
      case Call.NOT -> "NOT " + operand(operands.get(0));
      case "row" ->
          IntStream.range(0, operands.size())
              .mapToObj(
                  i -> quoted(call.type().children().get(i).name()) + ": " + text(operands.get(i)))
              .collect(joining(", ", "{", "}"));
      default -> super.call(call);
    };
  }

  @Override
  protected String literal(@Nullable Object value, DataType type) {
    if (value == null) {
      return "CAST(NULL AS " + type + ")";
    }
    if (value instanceof List<?> items && type instanceof DataType.ListOf list) {
      return "CAST(["
          + String.join(", ", items.stream().map(item -> literal(item, list.element())).toList())
          + "] AS "
          + type
          + ")";
    }
    String spelt = ValueText.format(value, type, ZoneOffset.UTC);
    if (type.isInteger() || type == Primitive.BOOLEAN) {
      return spelt;
    }
    return type == Primitive.VARCHAR
        ? quoted(spelt)
        : "CAST(" + quoted(spelt) + " AS " + type + ")";
  }

  /** Writes the characters that a terminal would not show by their code points. */
  private static String quoted(String text) {
    StringBuilder sql = new StringBuilder("'");
    text.codePoints()
        .forEach(
            c -> {
              if (isHidden(c)) {
                sql.append("' || chr(").append(c).append(") || '");
              } else {
                (c == '\'' ? sql.append('\'') : sql).appendCodePoint(c);
              }
            });
    sql.append('\'');
    return text.codePoints().anyMatch(ExprSql::isHidden) ? "(" + sql + ")" : sql.toString();
  }

  private static boolean isHidden(int c) {
    int type = Character.getType(c);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }
}
