package dev.skipstone.expr.function.library.number;

import static dev.skipstone.io.type.DataType.Primitive.DOUBLE;
import static dev.skipstone.io.type.DataType.Primitive.FLOAT;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMPTZ;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.core.vector.DoubleBuilder;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.Arithmetic;
import dev.skipstone.expr.function.kernel.Casts;
import dev.skipstone.expr.function.kernel.IntegerDivision;
import dev.skipstone.expr.function.kernel.Kernel;
import dev.skipstone.expr.function.kernel.RowKernel;
import dev.skipstone.expr.function.time.TimeArithmetic;
import dev.skipstone.expr.function.time.TimeZones;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Decimal;
import dev.skipstone.io.type.Interval;
import dev.skipstone.io.type.Layout;
import java.util.function.LongBinaryOperator;

/** The operators on numbers, bits, times and intervals. */
public final class ArithmeticFunctions {
  private ArithmeticFunctions() {}

  public static void declare(Declarations in) {
    sums(in);
    products(in);
    bits(in);
  }

  private static void sums(Declarations in) {
    if (in.declares(
        "+ add",
        "Adds. Overflow is an error.",
        "DATE '2024-01-31' + INTERVAL 1 MONTH",
        Property.STRICT,
        Property.ARITHMETIC)) {
      numbers(in)
          .keepsOrderIf(0, (call, zone) -> isFinite(call, 1))
          .keepsOrderIf(1, (call, zone) -> isFinite(call, 0));
      in.add("NUMBER -> NUMBER").binds(call -> call.get(0));
      in.add("DATE, BIGINT -> DATE")
          .longs(row -> TimeArithmetic.plusDays(row.integer(0), row.integer(1)))
          .fails()
          .keepsOrder(0)
          .keepsOrder(1);
      shift(in, 1);
      in.add("INTERVAL, INTERVAL -> INTERVAL")
          .values(row -> row.interval(0).plus(row.interval(1)))
          .fails();
      in.add("DATE, TIME -> TIMESTAMP")
          .longs(
              row ->
                  row.isInfinite(0) ? row.micros(0) : Math.addExact(row.micros(0), row.integer(1)))
          .fails()
          .keepsOrder(0);
      in.add("DATE, TIME_NS -> TIMESTAMP_NS")
          .longs(
              row ->
                  row.isInfinite(0)
                      ? row.micros(0)
                      : Math.addExact(Timestamps.toNanos(row.micros(0), 0), row.integer(1)))
          .fails();
      in.add("BIGINT|TIME|TIME_NS, DATE -> ANY").binds(ArithmeticFunctions::swapped);
      in.add("INTERVAL, TIMESTAMP|TIMESTAMPTZ|TIME|TIMESTAMP_NS|TIMESTAMPTZ_NS|TIME_NS -> ANY")
          .binds(ArithmeticFunctions::swapped);
    }
    if (in.declares(
        "- subtract",
        "Subtracts, or negates one operand. Two dates differ by a number of days.",
        "DATE '2024-03-01' - DATE '2024-02-01'",
        Property.STRICT,
        Property.ARITHMETIC,
        Property.SUBTRACTS)) {
      numbers(in).keepsOrderIf(0, (call, zone) -> isFinite(call, 1));
      in.add("INTEGRAL -> T")
          .longs(row -> Math.negateExact(row.integer(0)))
          .binds(ArithmeticFunctions::negated)
          .fails();
      in.add("DOUBLE|FLOAT -> T").doubles(row -> -row.real(0));
      in.add("DECIMAL -> T")
          .values(row -> Arithmetic.fit(row.number(0).negate(), row.resultType()));
      in.add("INTERVAL -> INTERVAL").values(row -> row.interval(0).negated()).fails();
      in.add("DATE, DATE -> BIGINT").longs(row -> row.integer(0) - row.integer(1)).keepsOrder(0);
      in.add("DATE, BIGINT -> DATE")
          .longs(row -> TimeArithmetic.plusDays(row.integer(0), Math.negateExact(row.integer(1))))
          .fails()
          .keepsOrder(0);
      in.add("TIMESTAMP, TIMESTAMP -> INTERVAL").values(ArithmeticFunctions::elapsed).fails();
      in.add("TIMESTAMPTZ, TIMESTAMPTZ -> INTERVAL").values(ArithmeticFunctions::elapsed).fails();
      in.add("TIMESTAMP, TIMESTAMPTZ -> INTERVAL")
          .binds(call -> call.call("-", call.cast(call.get(0), TIMESTAMPTZ), call.get(1)));
      in.add("TIMESTAMPTZ, TIMESTAMP -> INTERVAL")
          .binds(call -> call.call("-", call.get(0), call.cast(call.get(1), TIMESTAMPTZ)));
      shift(in, -1);
      in.add("INTERVAL, INTERVAL -> INTERVAL")
          .values(row -> row.interval(0).plus(row.interval(1).negated()))
          .fails();
    }
  }

  private static void products(Declarations in) {
    if (in.declares(
        "* multiply",
        "Multiplies. The scales of decimals add up.",
        "1.5 * 0.25",
        Property.STRICT,
        Property.ARITHMETIC)) {
      numbers(in)
          .keepsOrderIf(0, (call, zone) -> isPositive(call, 1))
          .keepsOrderIf(1, (call, zone) -> isPositive(call, 0));
      in.add("INTERVAL, BIGINT -> INTERVAL")
          .values(row -> TimeArithmetic.times(row.interval(0), row.integer(1)))
          .fails();
      in.add("INTERVAL, DOUBLE -> INTERVAL")
          .values(row -> TimeArithmetic.scale(row.interval(0), part -> part * row.real(1)))
          .fails();
      in.add("NUMBER, INTERVAL -> INTERVAL").binds(ArithmeticFunctions::swapped);
    }
    if (in.declares(
        "/",
        "Divides without truncating. Dividing by zero gives infinity or NaN.",
        "7 / 2",
        Property.STRICT,
        Property.ARITHMETIC)) {
      in.add("NUMBER, NUMBER -> DOUBLE")
          .binds(ArithmeticFunctions::quotient)
          .kernel(Arithmetic::of)
          .keepsOrderIf(0, (call, zone) -> isPositive(call, 1));
      in.add("INTERVAL, DOUBLE -> INTERVAL")
          .values(
              row ->
                  row.real(1) == 0
                      ? null
                      : TimeArithmetic.scale(row.interval(0), part -> part / row.real(1)))
          .fails();
    }
    if (in.declares(
        "// divide div",
        "Divides integers, truncating towards zero. Dividing by zero gives NULL.",
        "-7 // 2",
        Property.ARITHMETIC)) {
      in.add("NUMBER, NUMBER -> NUMBER")
          .binds(call -> inCommonType(call, true))
          .kernel((call, context) -> division(call, context, false))
          .failsIf(call -> !isPositive(call, 1))
          .keepsOrderIf(0, (call, zone) -> isPositive(call, 1));
    }
    if (in.declares(
        "% mod",
        "The remainder, with the sign of the dividend. For exact numbers, NULL if the divisor is zero.",
        "-7 % 3",
        Property.ARITHMETIC)) {
      in.add("NUMBER, NUMBER -> NUMBER")
          .binds(call -> inCommonType(call, false))
          .kernel((call, context) -> division(call, context, true));
    }
    if (in.declares("pow power ^ **", "Raises to a power.", "pow(2, 10)")) {
      in.add("DOUBLE, DOUBLE -> DOUBLE")
          .doubles(
              row ->
                  row.real(0) == 1 || (row.real(0) == -1 && Double.isInfinite(row.real(1)))
                      ? 1
                      : Math.pow(row.real(0), row.real(1)));
    }
  }

  private static void bits(Declarations in) {
    if (in.declares("& bitwise_and", "Bitwise AND.", "12 & 10")) {
      bitwise(in).longs(row -> row.integer(0) & row.integer(1));
      unsigned(in, (left, right) -> left & right);
    }
    if (in.declares("| bitwise_or", "Bitwise OR.", "12 | 10")) {
      bitwise(in).longs(row -> row.integer(0) | row.integer(1));
      unsigned(in, (left, right) -> left | right);
    }
    if (in.declares("xor bitwise_xor", "Bitwise exclusive OR.", "xor(12, 10)")) {
      bitwise(in).longs(row -> row.integer(0) ^ row.integer(1));
      unsigned(in, (left, right) -> left ^ right);
    }
    if (in.declares(
        "~ bitwise_not", "Bitwise NOT; between two strings, `regexp_full_match`.", "~5")) {
      in.add("INTEGRAL -> T").longs(row -> ~row.integer(0));
      in.add("VARCHAR, VARCHAR -> BOOLEAN")
          .binds(call -> call.call("regexp_full_match", call.all()));
    }
    if (in.declares(
        "<< shiftleft", "Shifts bits to the left. Losing a bit is an error.", "1 << 4")) {
      bitwise(in).longs(ArithmeticFunctions::shiftLeft).fails();
    }
    if (in.declares(">> shiftright", "Shifts bits to the right.", "256 >> 4")) {
      bitwise(in)
          .longs(
              row ->
                  row.integer(1) < 0
                          || row.integer(1) > Long.bitCount(Numbers.max(row.resultType()))
                      ? 0
                      : row.integer(0) >> row.integer(1));
      unsigned(in, (bits, by) -> Long.compareUnsigned(by, Long.SIZE) < 0 ? bits >>> by : 0);
    }
    if (in.declares("bit_count", "How many bits are set.", "bit_count(7)")) {
      in.add("INTEGRAL -> TINYINT")
          .longs(row -> Long.bitCount(row.integer(0) & (2 * Numbers.max(row.type(0)) + 1)));
      in.add("UBIGINT -> TINYINT").longs(row -> Long.bitCount(row.number(0).longValue()));
    }
  }

  private static Overload numbers(Declarations in) {
    return in.add("NUMBER, NUMBER -> NUMBER")
        .binds(ArithmeticFunctions::exactOrFloating)
        .kernel(Arithmetic::of)
        .failsIf(call -> call.type().layout() != Layout.DOUBLE);
  }

  private static void unsigned(Declarations in, LongBinaryOperator rule) {
    in.add("UBIGINT, UBIGINT -> UBIGINT")
        .values(
            row ->
                Numbers.unsigned(
                    rule.applyAsLong(row.number(0).longValue(), row.number(1).longValue())));
  }

  private static Overload bitwise(Declarations in) {
    return in.add("INTEGRAL, INTEGRAL -> INTEGRAL").binds(call -> inCommonType(call, false));
  }

  /**
   * Adds or subtracts an interval. The ends of months, and changes of the clocks, break the order.
   */
  private static void shift(Declarations in, int sign) {
    in.add("TIMESTAMP|TIMESTAMPTZ|TIMESTAMP_NS|TIMESTAMPTZ_NS, INTERVAL -> T")
        .longs(
            row ->
                row.moved(
                    0,
                    TimeArithmetic.plus(
                        row.micros(0),
                        row.type(0),
                        sign > 0 ? row.interval(1) : row.interval(1).negated(),
                        row.zone())))
        .failsIf(call -> call.type().hasNanos() || !(call.children().get(1) instanceof Literal))
        .keepsOrderIf(
            0,
            (call, zone) ->
                Overload.constant(call, 1) instanceof Interval span
                    && span.months() == 0
                    && (span.days() == 0
                        || TimeZones.of(call.type(), zone).getRules().isFixedOffset()));
    in.add("TIME|TIME_NS, INTERVAL -> T")
        .longs(
            row ->
                row.moved(
                    0,
                    Math.floorMod(
                        row.micros(0) + sign * row.interval(1).microsOfDay(),
                        Interval.MICROS_PER_DAY)));
  }

  private static Interval elapsed(ArgumentRow row) {
    if (row.isInfinite(0) || row.isInfinite(1)) {
      throw row.invalid("no interval reaches infinity; filter with isfinite");
    }
    return TimeArithmetic.elapsed(
        row.integer(1), row.integer(0), TimeZones.of(row.type(0), row.zone()));
  }

  private static Expr swapped(CallArguments call) {
    return call.call(call.name(), call.get(1), call.get(0));
  }

  /** A negated literal is still a literal as typed. */
  private static Expr negated(CallArguments call) {
    return call.bound() instanceof Literal result && call.get(0) instanceof Literal operand
        ? new Literal(result.value(), result.type(), operand.computed())
        : call.bound();
  }

  private static Expr inCommonType(CallArguments call, boolean fractionsAsDoubles) {
    DataType common = Coercion.commonType(call.all());
    return inType(
        call,
        fractionsAsDoubles && common instanceof Decimal decimal && decimal.scale() > 0
            ? DOUBLE
            : common);
  }

  private static Expr quotient(CallArguments call) {
    return inType(call, Coercion.commonType(call.all()) == FLOAT ? FLOAT : DOUBLE);
  }

  private static Expr inType(CallArguments call, DataType type) {
    return call.bound(type, call.cast(call.get(0), type), call.cast(call.get(1), type));
  }

  /** Decimals that are held in longs stay so, at the price of a check for overflow. */
  private static Expr exactOrFloating(CallArguments call) {
    DataType common = Coercion.commonType(call.all());
    if (!(common instanceof Decimal merged)) {
      return inType(call, common);
    }
    Decimal a = Casts.asDecimal(call.type(0));
    Decimal b = Casts.asDecimal(call.type(1));
    boolean product = call.name().equals("*");
    int scale = product ? a.scale() + b.scale() : merged.scale();
    if (scale > Decimal.MAX_PRECISION) {
      throw call.invalid(
          "the product would have "
              + scale
              + " digits after the point, and the most is 38; cast an operand to DOUBLE");
    }
    boolean inLongs =
        a.layout() == Layout.LONG
            && b.layout() == Layout.LONG
            && (!product || scale < Decimal.MAX_LONG_PRECISION);
    Decimal result =
        new Decimal(
            Math.min(
                product ? a.precision() + b.precision() : merged.precision() + 1,
                inLongs ? Decimal.MAX_LONG_PRECISION : Decimal.MAX_PRECISION),
            scale);
    return product || result.layout() == Layout.OBJECT
        ? call.bound(result, call.all())
        : inType(call, result);
  }

  private static Kernel division(Call call, Context context, boolean remainder) {
    return IntegerDivision.of(
        call.type(),
        remainder,
        RowKernel.writing(call, context, false, (row, out) -> divide(row, remainder, out)));
  }

  private static void divide(ArgumentRow row, boolean remainder, VectorBuilder out) {
    if (out instanceof LongBuilder longs && row.integer(1) != 0) {
      if (!remainder && row.integer(1) == -1 && row.integer(0) < -Numbers.max(row.resultType())) {
        throw new ArithmeticException();
      }
      longs.appendLong(
          remainder ? row.integer(0) % row.integer(1) : row.integer(0) / row.integer(1));
    } else if (out instanceof DoubleBuilder doubles && (remainder || row.real(1) != 0)) {
      double result = remainder ? row.real(0) % row.real(1) : row.real(0) / row.real(1);
      doubles.appendDouble(row.resultType() == FLOAT ? (float) result : result);
    } else if (row.resultType().layout() == Layout.OBJECT && row.number(1).signum() != 0) {
      out.appendValue(
          Arithmetic.fit(
              remainder
                  ? row.number(0).remainder(row.number(1))
                  : row.number(0).divideToIntegralValue(row.number(1)),
              row.resultType()));
    } else {
      out.appendNull();
    }
  }

  private static long shiftLeft(ArgumentRow row) {
    if (row.integer(0) < 0 || row.integer(1) < 0) {
      throw row.invalid("neither operand may be negative");
    }
    if (row.integer(0) != 0 && row.integer(1) >= Long.numberOfLeadingZeros(row.integer(0))) {
      throw new ArithmeticException();
    }
    return row.integer(0) << row.integer(1);
  }

  private static boolean isFinite(Call call, int position) {
    return Overload.constant(call, position) instanceof Number number
        && Double.isFinite(number.doubleValue());
  }

  private static boolean isPositive(Call call, int position) {
    return isFinite(call, position)
        && Overload.constant(call, position) instanceof Number number
        && number.doubleValue() > 0;
  }
}
