package dev.skipstone.expr.function.library.time;

import static dev.skipstone.expr.function.CallArguments.literal;
import static dev.skipstone.io.type.DataType.Primitive.BIGINT;
import static dev.skipstone.io.type.DataType.Primitive.DATE;
import static dev.skipstone.io.type.DataType.Primitive.INTERVAL;
import static dev.skipstone.io.type.DataType.Primitive.TIME;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMPTZ;
import static dev.skipstone.io.type.Interval.MICROS_PER_DAY;

import dev.skipstone.core.value.Timestamps;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.Casts;
import dev.skipstone.expr.function.time.DatePart;
import dev.skipstone.expr.function.time.TimeArithmetic;
import dev.skipstone.expr.function.time.TimeZones;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import java.time.format.TextStyle;
import java.util.Locale;

/** Taking dates, times and intervals apart. */
public final class DatePartFunctions {
  private static final String TEMPORAL =
      "DATE|TIMESTAMP|TIMESTAMPTZ|TIME|INTERVAL|TIMESTAMP_NS|TIMESTAMPTZ_NS|TIME_NS";

  private static final int JULIAN_DAY_OF_1970 = 2_440_588;

  private DatePartFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "date_part datepart extract",
        "A part of a date, time or interval; also written `EXTRACT(part FROM x)`.",
        "date_part('hour', TIMESTAMP '2024-05-01 08:30:00')",
        Property.EXTRACTS_DATE_PART)) {
      in.add("VARCHAR, " + TEMPORAL + " -> BIGINT")
          .binds(DatePartFunctions::bindPart)
          .longs(DatePartFunctions::part)
          .nullIfInfinite(1)
          .failsIfVarying(0)
          .keepsOrderIf(
              1,
              (call, zone) ->
                  Casts.isMoment(call.children().get(1).type())
                      && DatePart.named(String.valueOf(Overload.constant(call, 0))).keepsOrder()
                      && TimeZones.datesNeverGoBack(
                          TimeZones.of(call.children().get(1).type(), zone)));
    }
    part(in, "year", "The year.");
    part(in, "quarter", "The quarter, from 1 to 4.");
    part(in, "month", "The month, from 1 to 12.");
    part(in, "week weekofyear week_of_year", "The ISO week, from 1 to 53.");
    part(in, "day dayofmonth day_of_month", "The day of the month.");
    part(in, "dayofweek weekday", "The day of the week, from 0 for Sunday to 6.");
    part(in, "isodow day_of_week dow", "The day of the week, from 1 for Monday to 7.");
    part(in, "dayofyear day_of_year doy", "The day of the year, from 1.");
    part(in, "hour", "The hour.");
    part(in, "minute", "The minute.");
    part(in, "second", "The whole seconds within the minute.");
    part(in, "millisecond", "The milliseconds within the minute.");
    part(in, "microsecond", "The microseconds within the minute.");
    part(in, "nanosecond", "The nanoseconds within the minute.");
    part(in, "isoyear year_of_week", "The year to which the ISO week belongs.");
    part(in, "yearweek", "The ISO year times 100, plus the ISO week.");
    part(in, "decade", "The year divided by ten.");
    part(in, "century", "The century.");
    part(in, "millennium", "The millennium.");
    part(in, "era", "1 from the year 1 on, and 0 before.");
    part(in, "timezone_hour", "The hours of the session zone's offset.");
    part(in, "timezone_minute", "The minutes of the session zone's offset.");
    if (in.declares("dayname", "The English name of the day.", "dayname(DATE '2024-05-01')")) {
      in.add("TIMESTAMP -> VARCHAR")
          .values(
              row ->
                  TimeArithmetic.date(row.integer(0))
                      .getDayOfWeek()
                      .getDisplayName(TextStyle.FULL, Locale.US))
          .nullIfInfinite(0);
    }
    if (in.declares(
        "monthname", "The English name of the month.", "monthname(DATE '2024-05-01')")) {
      in.add("TIMESTAMP -> VARCHAR")
          .values(
              row ->
                  TimeArithmetic.date(row.integer(0))
                      .getMonth()
                      .getDisplayName(TextStyle.FULL, Locale.US))
          .nullIfInfinite(0);
    }
    if (in.declares(
        "days_in_month", "The length of the month.", "days_in_month(DATE '2024-02-10')")) {
      in.add("TIMESTAMP -> BIGINT")
          .longs(row -> TimeArithmetic.date(row.integer(0)).lengthOfMonth())
          .nullIfInfinite(0);
    }
    if (in.declares(
        "julian", "The Julian day, with the time as a fraction.", "julian(DATE '2024-05-01')")) {
      in.add("TIMESTAMP -> DOUBLE")
          .doubles(row -> (double) row.integer(0) / MICROS_PER_DAY + JULIAN_DAY_OF_1970)
          .nullIfInfinite(0)
          .keepsOrder(0);
    }
  }

  private static void part(Declarations in, String names, String description) {
    if (in.declares(names, description, "%s(TIMESTAMP '2024-05-01 08:30:15.25')")) {
      in.add(TEMPORAL + " -> BIGINT")
          .binds(call -> call.call("date_part", literal(call.name()), call.get(0)));
    }
  }

  private static Expr bindPart(CallArguments call) {
    if (!Coercion.isStringLiteral(call.get(0))) {
      return call.bound();
    }
    String name = call.constant(0).toString().toLowerCase(Locale.ROOT);
    if (name.equals("epoch") || name.equals("julian")) {
      return call.call(name, call.get(1));
    }
    DatePart part = DatePart.named(name);
    if (call.type(1).inMicros() == TIME && part.needsDate()) {
      throw call.invalid("a time has no " + name);
    }
    if (call.type(1) == INTERVAL) {
      part.of(
          new Interval(0, 0, 0)); // Refuses a part that no interval has, before any row is read.
    }
    return call.bound(BIGINT, literal(part.name().toLowerCase(Locale.ROOT)), call.get(1));
  }

  private static long part(ArgumentRow row) {
    DatePart part = row.parsed(0, DatePart::named);
    DataType type = row.type(1).inMicros();
    if (type == INTERVAL) {
      return part.of(row.interval(1));
    }
    if (type == TIME && part.needsDate()) {
      throw row.invalid("a time has no such part");
    }
    if (type == DATE) {
      return part.of(row.integer(1), 0, 0);
    }
    long value = row.micros(1);
    int spare = part == DatePart.NANOSECOND ? row.spareNanos(1) : 0;
    if (type == TIME) {
      return spare + part.of(0, value, 0);
    }
    int offset = type == TIMESTAMPTZ ? Timestamps.offsetSeconds(value, row.zone()) : 0;
    long clock = Math.addExact(value, offset * Timestamps.MICROS_PER_SECOND);
    return spare
        + part.of(
            Math.floorDiv(clock, MICROS_PER_DAY), Math.floorMod(clock, MICROS_PER_DAY), offset);
  }
}
