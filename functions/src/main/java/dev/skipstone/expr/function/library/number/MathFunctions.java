package dev.skipstone.expr.function.library.number;

import static dev.skipstone.io.type.DataType.Primitive.DATE;

import dev.skipstone.core.value.Numbers;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.Arithmetic;
import dev.skipstone.io.type.DataType.Decimal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;

/** Rounding, logarithms, trigonometry and the like. */
public final class MathFunctions {
  private MathFunctions() {}

  public static void declare(Declarations in) {
    rounding(in);
    powers(in);
    trigonometry(in);
    others(in);
  }

  private static void rounding(Declarations in) {
    if (in.declares("abs @", "The absolute value.", "abs(-1.5)")) {
      in.add("INTEGRAL -> T").longs(row -> Math.absExact(row.integer(0))).fails();
      in.add("DOUBLE|FLOAT -> T").doubles(row -> Math.abs(row.real(0)));
      in.add("DECIMAL -> T").values(row -> Arithmetic.fit(row.number(0).abs(), row.resultType()));
    }
    if (in.declares("sign signum", "-1, 0 or 1.", "sign(-2.5)")) {
      in.add("DOUBLE -> TINYINT").longs(row -> (long) Math.signum(row.real(0)));
    }
    if (in.declares("floor", "Rounds down.", "floor(-1.5)")) {
      in.add("DOUBLE|FLOAT -> T").doubles(row -> Math.floor(row.real(0))).keepsOrder(0);
      exact(in, "DECIMAL -> DECIMAL", RoundingMode.FLOOR);
    }
    if (in.declares("ceil ceiling", "Rounds up.", "ceil(-1.5)")) {
      in.add("DOUBLE|FLOAT -> T").doubles(row -> Math.ceil(row.real(0))).keepsOrder(0);
      exact(in, "DECIMAL -> DECIMAL", RoundingMode.CEILING);
    }
    if (in.declares(
        "round",
        "Rounds to so many digits after the point, halves away from zero.",
        "round(2.345, 2)")) {
      toDigits(in, RoundingMode.HALF_UP, x -> Math.abs(x % 1) == 0.5 ? x + x % 1 : Math.rint(x));
    }
    if (in.declares(
        "round_even roundbankers bround",
        "Rounds to so many digits, halves to the even neighbour.",
        "round_even(2.5::DOUBLE, 0)")) {
      toDigits(in, RoundingMode.HALF_EVEN, Math::rint);
    }
    if (in.declares(
        "trunc truncate",
        "Rounds towards zero; or, given a date and a unit, `date_trunc` as a date.",
        "trunc(-1.7)")) {
      toDigits(in, RoundingMode.DOWN, x -> x < 0 ? Math.ceil(x) : Math.floor(x));
      in.add("TIMESTAMP, VARCHAR -> DATE")
          .binds(call -> call.cast(call.call("date_trunc", call.get(1), call.get(0)), DATE));
    }
    if (in.declares("even", "Rounds away from zero to an even number.", "even(2.5)")) {
      unary(in, x -> Math.copySign(Math.ceil(Math.ceil(Math.abs(x)) / 2) * 2, x));
    }
  }

  private static void powers(Declarations in) {
    if (in.declares("sqrt", "The square root.", "sqrt(2)")) {
      within(in, 0, Double.POSITIVE_INFINITY, "the number is negative", Math::sqrt);
    }
    if (in.declares("cbrt", "The cube root.", "cbrt(8)")) {
      unary(in, Math::cbrt);
    }
    if (in.declares("exp", "e to this power.", "exp(1)")) {
      unary(in, Math::exp);
    }
    if (in.declares("ln", "The natural logarithm.", "ln(10)")) {
      logarithm(in, Math::log);
    }
    if (in.declares("log2", "The logarithm to base 2.", "log2(1024)")) {
      logarithm(in, MathFunctions::log2);
    }
    if (in.declares(
        "log log10", "The logarithm to base 10, or to the base given first.", "log(1000)")) {
      logarithm(in, Math::log10);
      in.add("DOUBLE, DOUBLE -> DOUBLE")
          .fails()
          .doubles(
              row -> {
                if (row.real(0) <= 0 || row.real(0) == 1 || row.real(1) <= 0) {
                  throw row.invalid("both numbers must be positive, and the base not 1");
                }
                return Math.log10(row.real(1)) / Math.log10(row.real(0));
              });
    }
    if (in.declares("log1p", "The natural logarithm of one more than the number.", "log1p(0)")) {
      within(
          in,
          Math.nextUp(-1.0),
          Double.POSITIVE_INFINITY,
          "the number must be above -1",
          Math::log1p);
    }
    if (in.declares(
        "factorial", "The product of the numbers from 1 to this one.", "factorial(5)")) {
      in.add("INTEGER -> DECIMAL")
          .returns(call -> new Decimal(Decimal.MAX_PRECISION, 0))
          .fails()
          .values(
              row ->
                  Arithmetic.fit(
                      LongStream.rangeClosed(1, Math.min(40, row.integer(0)))
                          .mapToObj(BigDecimal::valueOf)
                          .reduce(BigDecimal.ONE, BigDecimal::multiply),
                      row.resultType()));
    }
  }

  private static void trigonometry(Declarations in) {
    if (in.declares("pi", "The ratio of a circle's circumference to its diameter.", "pi()")) {
      in.add("-> DOUBLE").doubles(row -> Math.PI);
    }
    if (in.declares("e", "The base of the natural logarithm.", "e()")) {
      in.add("-> DOUBLE").doubles(row -> Math.E);
    }
    if (in.declares("degrees", "Radians as degrees.", "degrees(pi())")) {
      unary(in, Math::toDegrees);
    }
    if (in.declares("radians", "Degrees as radians.", "radians(180)")) {
      unary(in, Math::toRadians);
    }
    if (in.declares("sin", "The sine.", "sin(1)")) {
      angle(in, Math::sin);
    }
    if (in.declares("cos", "The cosine.", "cos(1)")) {
      angle(in, Math::cos);
    }
    if (in.declares("tan", "The tangent.", "tan(1)")) {
      angle(in, Math::tan);
    }
    if (in.declares("cot", "The cotangent.", "cot(1)")) {
      angle(in, x -> 1 / Math.tan(x));
    }
    if (in.declares("asin", "The arc sine.", "asin(1)")) {
      within(in, -1, 1, "the number must be from -1 to 1", Math::asin);
    }
    if (in.declares("acos", "The arc cosine.", "acos(0)")) {
      within(in, -1, 1, "the number must be from -1 to 1", Math::acos);
    }
    if (in.declares("atan", "The arc tangent.", "atan(1)")) {
      unary(in, Math::atan);
    }
    if (in.declares("atan2", "The angle of the point with this y and x.", "atan2(1, -1)")) {
      in.add("DOUBLE, DOUBLE -> DOUBLE").doubles(row -> Math.atan2(row.real(0), row.real(1)));
    }
    if (in.declares("sinh", "The hyperbolic sine.", "sinh(1)")) {
      unary(in, Math::sinh);
    }
    if (in.declares("cosh", "The hyperbolic cosine.", "cosh(1)")) {
      unary(in, Math::cosh);
    }
    if (in.declares("tanh", "The hyperbolic tangent.", "tanh(1)")) {
      unary(in, Math::tanh);
    }
    if (in.declares("asinh", "The inverse hyperbolic sine.", "asinh(1)")) {
      unary(
          in,
          x ->
              Math.copySign(
                  Math.abs(x) > 1e8
                      ? Math.log(Math.abs(x)) + Math.log(2)
                      : Math.log1p(Math.abs(x) + x * x / (1 + Math.hypot(x, 1))),
                  x));
    }
    if (in.declares("acosh", "The inverse hyperbolic cosine.", "acosh(2)")) {
      unary(in, x -> Math.log(x + Math.sqrt(x - 1) * Math.sqrt(x + 1)));
    }
    if (in.declares("atanh", "The inverse hyperbolic tangent.", "atanh(0.5)")) {
      within(
          in, -1, 1, "the number must be from -1 to 1", x -> (Math.log1p(x) - Math.log1p(-x)) / 2);
    }
  }

  private static void others(Declarations in) {
    if (in.declares("isnan is_nan", "Whether the number is NaN.", "isnan('nan'::DOUBLE)")) {
      in.add("DOUBLE -> BOOLEAN").tests(row -> Double.isNaN(row.real(0)));
    }
    if (in.declares(
        "isinf is_infinite", "Whether the number or moment is infinite.", "isinf(1 / 0)")) {
      in.add("DOUBLE -> BOOLEAN").tests(row -> Double.isInfinite(row.real(0)));
      in.add("DATE|TIMESTAMP|TIMESTAMPTZ -> BOOLEAN").tests(row -> row.isInfinite(0));
    }
    if (in.declares(
        "isfinite is_finite", "Whether the value is neither infinite nor NaN.", "isfinite(1.5)")) {
      in.add("DOUBLE -> BOOLEAN").tests(row -> Double.isFinite(row.real(0)));
      in.add("DATE|TIMESTAMP|TIMESTAMPTZ -> BOOLEAN").tests(row -> !row.isInfinite(0));
    }
    if (in.declares(
        "nanvl", "The first number, or the second if that is NaN.", "nanvl(0 / 0, 1)")) {
      in.add("DOUBLE, DOUBLE -> DOUBLE")
          .binds(
              call -> call.call("if", call.call("isnan", call.get(0)), call.get(1), call.get(0)));
    }
    if (in.declares(
        "signbit", "Whether the sign is negative, as that of -0.0 is.", "signbit(-1.5)")) {
      in.add("DOUBLE -> BOOLEAN").tests(row -> Math.copySign(1, row.real(0)) < 0);
    }
    if (in.declares(
        "nextafter",
        "The next double in the direction of the second.",
        "nextafter(1::DOUBLE, 2)")) {
      in.add("DOUBLE, DOUBLE -> DOUBLE").doubles(row -> Math.nextAfter(row.real(0), row.real(1)));
    }
    if (in.declares("gcd greatest_common_divisor", "The greatest common divisor.", "gcd(12, 18)")) {
      in.add("BIGINT, BIGINT -> BIGINT").longs(MathFunctions::gcd).fails();
    }
    if (in.declares("lcm least_common_multiple", "The least common multiple.", "lcm(4, 6)")) {
      in.add("BIGINT, BIGINT -> BIGINT")
          .longs(
              row ->
                  row.integer(0) == 0
                      ? 0
                      : Math.absExact(
                          Math.multiplyExact(row.integer(0) / gcd(row), row.integer(1))))
          .fails();
    }
    if (in.declares("fdiv", "The quotient, rounded down.", "fdiv(-7, 2)")) {
      in.add("DOUBLE, DOUBLE -> DOUBLE").doubles(row -> Math.floor(row.real(0) / row.real(1)));
    }
    if (in.declares("fmod", "The remainder of `fdiv`.", "fmod(-7, 2)")) {
      in.add("DOUBLE, DOUBLE -> DOUBLE")
          .doubles(row -> row.real(0) - row.real(1) * Math.floor(row.real(0) / row.real(1)));
    }
    if (in.declares("pmod", "The remainder, with the sign of the divisor.", "pmod(-7, 3)")) {
      in.add("NUMBER, NUMBER -> NUMBER")
          .binds(
              call ->
                  call.call(
                      "%", call.call("+", call.call("%", call.all()), call.get(1)), call.get(1)));
    }
    if (in.declares(
        "try_divide", "The quotient, or NULL if the divisor is zero.", "try_divide(1, 0)")) {
      in.add("NUMBER, NUMBER -> DOUBLE")
          .binds(
              call ->
                  call.call(
                      "/",
                      call.get(0),
                      call.call("nullif", call.get(1), CallArguments.literal(0))));
    }
    if (in.declares(
        "width_bucket",
        "Which of so many equal buckets between two bounds holds the number; 0 or one more if none does.",
        "width_bucket(35, 0, 100, 10)")) {
      in.add("DOUBLE, DOUBLE, DOUBLE, BIGINT -> BIGINT")
          .values(
              row ->
                  row.integer(3) <= 0 || row.real(1) == row.real(2)
                      ? null
                      : (long)
                          Math.max(
                              0,
                              Math.min(
                                  row.integer(3) + 1.0,
                                  Math.floor(
                                          row.integer(3)
                                              * (row.real(0) - row.real(1))
                                              / (row.real(2) - row.real(1)))
                                      + 1)));
    }
    if (in.declares("random rand", "A random number from 0 up to 1.", "random() < 1")) {
      in.add("-> DOUBLE").varies().doubles(row -> ThreadLocalRandom.current().nextDouble());
    }
  }

  private static void unary(Declarations in, DoubleUnaryOperator function) {
    in.add("DOUBLE -> DOUBLE").doubles(row -> function.applyAsDouble(row.real(0)));
  }

  private static void within(
      Declarations in, double least, double most, String reason, DoubleUnaryOperator function) {
    in.add("DOUBLE -> DOUBLE")
        .fails()
        .doubles(
            row -> {
              if (row.real(0) < least || row.real(0) > most) {
                throw row.invalid(reason);
              }
              return function.applyAsDouble(row.real(0));
            });
  }

  private static void logarithm(Declarations in, DoubleUnaryOperator function) {
    within(in, Double.MIN_VALUE, Double.POSITIVE_INFINITY, "the number must be positive", function);
  }

  private static void angle(Declarations in, DoubleUnaryOperator function) {
    within(in, -Double.MAX_VALUE, Double.MAX_VALUE, "the angle must be finite", function);
  }

  /** Exact at powers of two, which matters to {@code floor(log2(x))}. */
  private static double log2(double x) {
    int exponent = x >= 0.5 && x < 1 ? 0 : Math.getExponent(x);
    return exponent + Math.log(Math.scalb(x, -exponent)) / Math.log(2);
  }

  private static long gcd(ArgumentRow row) {
    return BigInteger.valueOf(row.integer(0))
        .gcd(BigInteger.valueOf(row.integer(1)))
        .longValueExact();
  }

  private static void toDigits(Declarations in, RoundingMode mode, DoubleUnaryOperator toWhole) {
    in.add("INTEGRAL, BIGINT? -> T")
        .values(row -> rounded(row, mode))
        .failsIf(call -> call.children().size() > 1)
        .keepsOrder(0);
    exact(in, "DECIMAL, BIGINT? -> DECIMAL", mode);
    in.add("DOUBLE|FLOAT, BIGINT? -> T")
        .keepsOrderIf(0, (call, zone) -> call.children().size() == 1)
        .doubles(
            row -> {
              int digits = row.has(1) ? row.clamped(1) : 0;
              double scale =
                  Math.abs(digits) <= Decimal.MAX_LONG_PRECISION
                      ? (double) Numbers.powerOfTen(Math.abs(digits))
                      : Math.pow(10, Math.abs(digits));
              double rounded =
                  digits < 0
                      ? toWhole.applyAsDouble(row.real(0) / scale) * scale
                      : toWhole.applyAsDouble(row.real(0) * scale) / scale;
              return Double.isFinite(rounded) ? rounded : digits < 0 ? 0 : row.real(0);
            });
  }

  private static void exact(Declarations in, String signature, RoundingMode mode) {
    in.add(signature)
        .values(row -> rounded(row, mode))
        .failsIf(call -> call.children().size() > 1)
        .keepsOrder(0)
        .returns(
            call -> {
              Decimal type = (Decimal) call.type(0);
              return new Decimal(
                  type.precision(),
                  call.count() == 1
                      ? 0
                      : (int) Math.max(0, Math.min(type.scale(), (Long) call.constant(1))));
            });
  }

  private static Object rounded(ArgumentRow row, RoundingMode mode) {
    int digits =
        row.has(1)
            ? Math.max(-2 * Decimal.MAX_PRECISION, Math.min(Decimal.MAX_PRECISION, row.clamped(1)))
            : 0;
    return Arithmetic.fit(row.number(0).setScale(digits, mode), row.resultType());
  }
}
