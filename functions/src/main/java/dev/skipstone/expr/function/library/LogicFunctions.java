package dev.skipstone.expr.function.library;

import static dev.skipstone.io.type.DataType.Primitive.BOOLEAN;
import static dev.skipstone.io.type.DataType.Primitive.DATE;
import static dev.skipstone.io.type.DataType.Primitive.NULL;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMPTZ;
import static dev.skipstone.io.type.DataType.Primitive.UUID;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;

import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.eval.SpecialForm;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Comparison;
import dev.skipstone.expr.function.Comparisons;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.expr.function.kernel.CastKernel;
import dev.skipstone.expr.function.kernel.Casts;
import dev.skipstone.expr.function.kernel.ComparisonKernel;
import dev.skipstone.expr.function.kernel.Kernel;
import dev.skipstone.expr.function.time.TimeZones;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Comparisons, three-valued logic, conditionals and casts. */
final class LogicFunctions {
  private LogicFunctions() {}

  public static void declare(Declarations in) {
    comparisons(in);
    logic(in);
    conditionals(in);
    casts(in);
  }

  private static void comparisons(Declarations in) {
    if (in.declares(
        "= ==", "Equal. NaN equals NaN, and text is read as the other side's type.", "1 = 1.0")) {
      comparison(in, Comparison.EQUAL);
    }
    if (in.declares("<> !=", "Not equal.", "'a' <> 'A'")) {
      comparison(in, Comparison.NOT_EQUAL);
    }
    if (in.declares("<", "Less than. Strings compare as UTF-8 bytes.", "'Z' < 'a'")) {
      comparison(in, Comparison.LESS);
    }
    if (in.declares("<=", "At most.", "2 <= 2")) {
      comparison(in, Comparison.AT_MOST);
    }
    if (in.declares(">", "Greater than.", "DATE '2024-03-01' > '2024-02-29'")) {
      comparison(in, Comparison.GREATER);
    }
    if (in.declares(">=", "At least.", "1 >= 2")) {
      comparison(in, Comparison.AT_LEAST);
    }
    if (in.declares(
        "is_not_distinct_from <=> equal_null",
        "Equal, with NULL equal to NULL.",
        "NULL IS NOT DISTINCT FROM NULL")) {
      comparison(in, Comparison.NOT_DISTINCT).seesNulls();
    }
    if (in.declares(
        "is_distinct_from",
        "Not equal, with NULL as a value like any other.",
        "1 IS DISTINCT FROM NULL")) {
      in.add("ANY, ANY -> BOOLEAN")
          .binds(call -> call.call(Call.NOT, call.call(Call.NOT_DISTINCT, call.all())));
    }
    if (in.declares("between", "Within a range, both ends included.", "2 BETWEEN 1 AND 3")) {
      in.add("ANY, ANY, ANY -> BOOLEAN")
          .binds(
              call ->
                  call.call(
                      Call.AND,
                      call.call(Call.AT_LEAST, call.get(0), call.get(1)),
                      call.call(Call.AT_MOST, call.get(0), call.get(2))));
    }
    if (in.declares(
        "greatest",
        "The largest argument that is not NULL.",
        "greatest(1, NULL, 3)",
        Property.COMPARES,
        Property.ORDERS)) {
      in.add("T, T... -> T").seesNulls().writes((row, out) -> extreme(row, 1, out));
    }
    if (in.declares(
        "least",
        "The smallest argument that is not NULL.",
        "least('b', 'a')",
        Property.COMPARES,
        Property.ORDERS)) {
      in.add("T, T... -> T").seesNulls().writes((row, out) -> extreme(row, -1, out));
    }
  }

  private static void logic(Declarations in) {
    if (in.declares(
        "and",
        "False if any operand is; else NULL if any is; else true.",
        "NULL AND false",
        SpecialForm.CONNECTIVE)) {
      in.add("ANY... -> BOOLEAN")
          .seesNulls()
          .binds(call -> connective(call, Literal.FALSE, Literal.TRUE));
    }
    if (in.declares(
        "or",
        "True if any operand is; else NULL if any is; else false.",
        "NULL OR true",
        SpecialForm.CONNECTIVE)) {
      in.add("ANY... -> BOOLEAN")
          .seesNulls()
          .binds(call -> connective(call, Literal.TRUE, Literal.FALSE));
    }
    if (in.declares("not", "The opposite.", "NOT true", Property.STRICT)) {
      in.add("ANY -> BOOLEAN")
          .binds(call -> call.bound(BOOLEAN, call.cast(call.get(0), BOOLEAN)))
          .longs(row -> row.integer(0) ^ 1);
    }
    if (in.declares("is_null isnull", "Whether the value is NULL.", "NULL IS NULL")) {
      in.add("ANY -> BOOLEAN").seesNulls().kernel((call, context) -> nullTest());
    }
    if (in.declares("is_not_null isnotnull", "Whether there is a value.", "0 IS NOT NULL")) {
      in.add("ANY -> BOOLEAN")
          .binds(call -> call.call(Call.NOT, call.call(Call.IS_NULL, call.all())));
    }
    if (in.declares("is_true", "True, and not NULL.", "NULL IS TRUE")) {
      truthTest(in, Call.NOT_DISTINCT, Literal.TRUE);
    }
    if (in.declares("is_false", "False, and not NULL.", "false IS FALSE")) {
      truthTest(in, Call.NOT_DISTINCT, Literal.FALSE);
    }
    if (in.declares("is_not_true", "False or NULL.", "NULL IS NOT TRUE")) {
      truthTest(in, "is_distinct_from", Literal.TRUE);
    }
    if (in.declares("is_not_false", "True or NULL.", "false IS NOT FALSE")) {
      truthTest(in, "is_distinct_from", Literal.FALSE);
    }
  }

  private static void conditionals(Declarations in) {
    if (in.declares(
        "case",
        "The result after the first true condition. No other result is evaluated.",
        "CASE WHEN 1 > 2 THEN 'a' ELSE 'b' END",
        SpecialForm.CASE)) {
      in.add("ANY, ANY... -> ANY").seesNulls().binds(LogicFunctions::bindCase);
    }
    if (in.declares(
        "if iff",
        "The second argument if the first is true, or else the third.",
        "if(1 < 2, 'yes', 'no')")) {
      in.add("ANY, ANY, ANY? -> ANY").binds(call -> call.call(Call.CASE, call.all()));
    }
    if (in.declares(
        "coalesce ifnull nvl",
        "The first argument that is not NULL.",
        "coalesce(NULL, 2, 3)",
        Lineage.MERGED,
        SpecialForm.COALESCE)) {
      in.add("T, T... -> T").seesNulls().binds(LogicFunctions::bindCoalesce);
    }
    if (in.declares(
        "nvl2",
        "The second argument if the first is not NULL, or else the third.",
        "nvl2(NULL, 1, 2)")) {
      in.add("ANY, ANY, ANY -> ANY")
          .binds(
              call ->
                  call.call(
                      Call.CASE, call.call(Call.IS_NULL, call.get(0)), call.get(2), call.get(1)));
    }
    if (in.declares("nullif", "NULL if the two are equal, or else the first.", "nullif(0, 0)")) {
      in.add("ANY, ANY -> T")
          .binds(
              call ->
                  call.call(
                      Call.CASE,
                      call.call(Call.EQUAL, call.all()),
                      new Literal(null, call.type(0)),
                      call.get(0)));
    }
    if (in.declares(
        "which",
        "The positions of the conditions that are true. Tests that they share run once, and all the patterns on a text are searched for in one pass.",
        "which(1 < 2, NULL, 'ab' ILIKE 'A%')",
        Property.LISTS_TRUE_ARGUMENTS,
        SpecialForm.CONDITION_LIST)) {
      in.add("BOOLEAN, BOOLEAN... -> BIGINT[]").seesNulls();
    }
    if (in.declares(
        "try",
        "The value, or NULL where computing it is an error.",
        "try(ln(0))",
        Lineage.REARRANGED,
        Property.CATCHES_ERRORS,
        SpecialForm.TRY)) {
      in.add("T -> T");
    }
    if (in.declares(
        "error raise_error",
        "Fails with this message.",
        "if(1 < 2, 'fine', error('impossible'))",
        Property.ALWAYS_FAILS)) {
      in.add("VARCHAR -> NULL")
          .fails()
          .values(
              row -> {
                throw ErrorCode.INVALID_ARGUMENT.error("%s", row.text(0));
              });
    }
  }

  private static void casts(Declarations in) {
    if (in.declares(
        "cast",
        "The value as another type; also written `value::type`.",
        "CAST('42' AS INTEGER)",
        Property.STRICT,
        Property.SHIFTS_ZONE)) {
      in.add("ANY -> ANY")
          .binds(LogicFunctions::needsType)
          .kernel(CastKernel::new)
          .failsIf(call -> Casts.canFail(call.children().get(0).type(), call.type()))
          .keepsOrderIf(
              0, (call, zone) -> castKeepsOrder(call.children().get(0).type(), call.type(), zone));
    }
    if (in.declares(
        "try_cast",
        "The value as another type, or NULL if it is none.",
        "TRY_CAST('x' AS INTEGER)")) {
      in.add("ANY -> ANY").binds(LogicFunctions::needsType).kernel(CastKernel::new);
    }
    if (in.declares(
        "clamped_cast",
        "How a moment is cast when compared with nanoseconds: one beyond their years becomes the last on its side.",
        "DATE '9999-12-31' > TIMESTAMP_NS '2024-05-01'")) {
      in.add("ANY -> ANY")
          .binds(LogicFunctions::needsType)
          .longs(row -> Casts.clamp(row.integer(0), row.type(0), row.resultType(), row.zone()))
          .keepsOrderIf(
              0, (call, zone) -> castKeepsOrder(call.children().get(0).type(), call.type(), zone));
    }

    if (in.declares("typeof", "The name of the value's type.", "typeof(1.5)")) {
      in.add("ANY -> VARCHAR")
          .binds(
              call ->
                  CallArguments.literal(
                      call.type(0) == TIMESTAMPTZ
                          ? "TIMESTAMP WITH TIME ZONE"
                          : call.type(0).toString()));
    }
  }

  private static Expr needsType(CallArguments call) {
    throw call.invalid("write the type after AS, as in CAST(x AS INTEGER)");
  }

  private static boolean castKeepsOrder(DataType from, DataType to, ZoneId zone) {
    if (Casts.isMoment(from) && Casts.isMoment(to)) {
      boolean zoned = from.isInstant() != to.isInstant();
      return !zoned
          || zone.getRules().isFixedOffset()
          || ((from == DATE || to == DATE) && TimeZones.datesNeverGoBack(zone));
    }
    return from.inMicros().equals(to.inMicros())
        || (from == UUID && to == VARCHAR)
        || ((from.isNumeric() || from == BOOLEAN) && to.isNumeric());
  }

  private static Overload comparison(Declarations in, Comparison kind) {
    boolean seesNulls = kind == Comparison.NOT_DISTINCT;
    in.has(call -> true, kind, Property.COMPARES);
    in.has(call -> !seesNulls, Property.STRICT);
    return in.add("ANY, ANY -> BOOLEAN")
        .binds(call -> Comparisons.bind(call, kind))
        .kernel((call, context) -> new ComparisonKernel(call, kind.answers, seesNulls));
  }

  private static void truthTest(Declarations in, String comparison, Literal truth) {
    in.add("ANY -> BOOLEAN")
        .binds(call -> call.call(comparison, call.cast(call.get(0), BOOLEAN), truth));
  }

  private static Kernel nullTest() {
    Buffers buffers = new Buffers();
    return (arguments, size) -> {
      long[] out = buffers.longs(size);
      boolean[] nulls = buffers.nullsOfAny(size, arguments);
      for (int i = 0; i < size; i++) {
        out[i] = nulls != null && nulls[i] ? 1 : 0;
      }
      return new LongVector(out, null, size);
    };
  }

  private static void extreme(ArgumentRow row, int sign, VectorBuilder out) {
    int best = 0;
    for (int i = 1; i < row.count(); i++) {
      if (!row.isNull(i)
          && (row.isNull(best)
              || sign
                      * Rows.compare(
                          row.vector(i), row.position(i), row.vector(best), row.position(best))
                  > 0)) {
        best = i;
      }
    }
    out.append(row.vector(best), row.position(best));
  }

  private static Expr connective(CallArguments call, Literal deciding, Literal neutral) {
    List<Expr> operands = new ArrayList<>();
    for (Expr argument : call.all()) {
      Expr operand = call.cast(argument, BOOLEAN);
      if (operand.equals(deciding)) {
        return deciding;
      }
      if (operand instanceof Call nested && nested.function().equals(call.name())) {
        operands.addAll(nested.children());
      } else if (!operand.equals(neutral)) {
        operands.add(operand);
      }
    }
    return operands.isEmpty()
        ? neutral
        : operands.size() == 1 ? operands.get(0) : call.bound(BOOLEAN, operands);
  }

  private static Expr bindCase(CallArguments call) {
    List<Expr> results = new ArrayList<>();
    for (int i = 1; i < call.count(); i += 2) {
      results.add(call.get(i));
    }
    Expr otherwise = call.count() % 2 == 1 ? call.get(call.count() - 1) : new Literal(null, NULL);
    results.add(otherwise);
    DataType type = Coercion.commonType(results);
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i + 1 < call.count(); i += 2) {
      Expr condition = call.cast(call.get(i), BOOLEAN);
      if (condition.equals(Literal.TRUE)) {
        otherwise = call.get(i + 1);
        break;
      }
      if (!(condition instanceof Literal)) {
        operands.addAll(List.of(condition, call.cast(call.get(i + 1), type)));
      }
    }
    operands.add(call.cast(otherwise, type));
    return operands.size() == 1 ? operands.get(0) : call.bound(type, operands);
  }

  private static Expr bindCoalesce(CallArguments call) {
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : call.all()) {
      if (!(operand instanceof Literal literal)) {
        operands.add(operand);
      } else if (literal.value() != null) {
        operands.add(operand);
        break;
      }
    }
    return operands.isEmpty()
        ? call.get(0)
        : operands.size() == 1 ? operands.get(0) : call.bound(call.type(0), operands);
  }
}
