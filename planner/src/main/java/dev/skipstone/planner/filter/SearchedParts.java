package dev.skipstone.planner.filter;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.Property;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.Predicate.Opaque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns a search of a variant into one of each column that a file shreds it into. Then no variant
 * is put together, and a dictionary can rule out its column.
 */
public final class SearchedParts {
  private SearchedParts() {}

  /**
   * A predicate that passes the same rows.
   *
   * @param parts gives the columns that hold all of a variant, with its numbers or not, or null if
   *     it has to be read whole
   */
  @SuppressWarnings("ReferenceEquality") // What does not change keeps its identity.
  public static Predicate split(
      Predicate predicate,
      BiFunction<ColumnPath, Boolean, @Nullable List<ColumnPath>> parts,
      Context context) {
    if (predicate instanceof Opaque opaque) {
      return split(opaque, parts, context);
    }
    List<Predicate> operands = predicate.operands();
    List<Predicate> split = new ArrayList<>();
    boolean isChanged = false;
    for (Predicate operand : operands) {
      split.add(split(operand, parts, context));
      isChanged |= split.get(split.size() - 1) != operand;
    }
    return !isChanged
        ? predicate
        : predicate instanceof Predicate.And ? Predicate.and(split) : Predicate.or(split);
  }

  private static Predicate split(
      Opaque opaque,
      BiFunction<ColumnPath, Boolean, @Nullable List<ColumnPath>> partsOf,
      Context context) {
    boolean isNegated = opaque.test().is(Call.NOT);
    Expr test = isNegated ? opaque.test().children().get(0) : opaque.test();
    if (!(test instanceof Call call
        && Property.FINDS_WORDS.appliesTo(call)
        && call.children().get(0).type() == DataType.Primitive.VARIANT
        && call.children().get(1) instanceof Expr.Literal sought)) {
      return opaque;
    }
    ColumnPath variant =
        new PredicateBinder(opaque.inputs(), context).pathOf(call.children().get(0));
    Expr ofNumber =
        Functions.call(
            call.function(),
            List.of(Expr.Column.fresh("", DataType.Primitive.BIGINT), sought),
            context);
    List<ColumnPath> parts =
        variant == null ? null : partsOf.apply(variant, !ofNumber.equals(Expr.Literal.FALSE));
    if (parts == null) {
      return opaque;
    }
    List<Predicate> tests = new ArrayList<>();
    for (ColumnPath part : parts) {
      Expr.Column input = Expr.Column.fresh(part.toString(), part.type());
      Expr ofPart = Functions.call(call.function(), List.of(input, sought), context);
      if (!ofPart.equals(Expr.Literal.FALSE)) {
        Expr passes = isNegated ? Call.test(Call.NOT, List.of(ofPart)) : ofPart;
        tests.add(new Opaque(passes, Map.of(input, part), Predicate.always()));
      }
    }
    return isNegated ? Predicate.and(tests) : Predicate.or(tests);
  }
}
