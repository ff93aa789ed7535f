package dev.skipstone.planner.filter;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.index.IndexableColumns;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Traces a value back to the table. An expression's origin is a column or field that holds its
 * value in the same row, unless that is null: {@code tags[2]} has the origin {@code tags.element}.
 *
 * @param columns gives the origin of a bare column or a lambda's parameter, if it has one
 */
record Origins(Function<Expr, @Nullable ColumnPath> columns) {
  @Nullable ColumnPath of(Expr value) {
    if (value instanceof Expr.Part part) {
      ColumnPath whole = of(part.whole());
      return whole == null ? null : part.within(whole);
    }
    if (!(value instanceof Call call)) {
      return columns.apply(value);
    }
    boolean picksOne = Lineage.ELEMENT.appliesTo(call) || Lineage.VALUE_AT_KEY.appliesTo(call);
    return picksOne ? ofElements(call.children().get(0)) : null;
  }

  /** The origin of each of a list's elements, or of a map's values. */
  @Nullable ColumnPath ofElements(Expr list) {
    if (!(list instanceof Call call)) {
      return below(of(list));
    }
    return switch (Lineage.of(call)) {
      case TRANSFORMED -> inside(call).of(bodyOf(call));
      case FILTERED, VALUES -> ofElements(call.children().get(0));
      case FLATTENED -> below(ofElements(call.children().get(0)));
      default -> below(of(list));
    };
  }

  /** The origins within a call's lambda, whose parameter comes from the list's elements. */
  Origins inside(Call call) {
    Expr.Column element = lambdaOf(call).parameters().get(0);
    ColumnPath origin = ofElements(call.children().get(0));
    return new Origins(column -> column.equals(element) ? origin : columns.apply(column));
  }

  static Expr bodyOf(Call call) {
    return lambdaOf(call).body();
  }

  private static Expr.Lambda lambdaOf(Call call) {
    return (Expr.Lambda) call.children().get(1);
  }

  private static @Nullable ColumnPath below(@Nullable ColumnPath list) {
    // The texts of a variant are stored nowhere as they are.
    return list != null && list.view() == null && list.type() instanceof DataType.Repeated
        ? IndexableColumns.elementsOf(list)
        : null;
  }
}
