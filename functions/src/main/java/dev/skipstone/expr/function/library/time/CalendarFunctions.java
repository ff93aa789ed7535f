package dev.skipstone.expr.function.library.time;

import static dev.skipstone.expr.function.CallArguments.literal;
import static dev.skipstone.io.type.DataType.Primitive.DATE;
import static dev.skipstone.io.type.DataType.Primitive.TIME;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMPTZ;

import dev.skipstone.core.value.CalendarUnit;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.time.DatePart;
import dev.skipstone.expr.function.time.TimeArithmetic;
import dev.skipstone.expr.function.time.TimeZones;
import dev.skipstone.io.type.Interval;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;

/** Rounding dates and times, moving them, and measuring between them. */
public final class CalendarFunctions {
  private static final String MOMENT = "DATE|TIMESTAMP|TIMESTAMPTZ";
  private static final String NANOS = "|TIMESTAMP_NS|TIMESTAMPTZ_NS|TIME_NS";

  private CalendarFunctions() {}

  public static void declare(Declarations in) {
    rounding(in);
    differences(in);
  }

  private static void rounding(Declarations in) {
    if (in.declares(
        "date_trunc datetrunc",
        "The start of the unit that holds a moment. Weeks start on Monday.",
        "date_trunc('hour', TIMESTAMP '2024-05-01 08:30:00')")) {
      in.add("VARCHAR, TIMESTAMP|TIMESTAMPTZ -> T")
          .binds(CalendarFunctions::checkUnit)
          .longs(row -> startOfUnit(row, 1))
          .failsIfVarying(0)
          .keepsOrderIf(
              1,
              (call, zone) ->
                  TimeZones.of(call.type(), zone).getRules().isFixedOffset()
                      || (!isWithinDay(DatePart.unit(String.valueOf(Overload.constant(call, 0))))
                          && TimeZones.datesNeverGoBack(zone)));
      in.add("VARCHAR, INTERVAL -> INTERVAL")
          .values(row -> truncate(row.interval(1), unit(row)))
          .fails();
    }
    if (in.declares(
        "time_bucket date_bin",
        "The start of the bucket that holds a moment, in UTC or a named zone. A third argument may instead be an origin or an offset.",
        "time_bucket(INTERVAL 5 MINUTE, TIMESTAMP '2024-05-01 08:33:00')")) {
      in.add("INTERVAL, " + MOMENT + " -> T")
          .longs(row -> bucket(row, TimeArithmetic.FIRST_MONDAY))
          .fails()
          .keepsOrder(1);
      in.add("INTERVAL, " + MOMENT + ", " + MOMENT + " -> T")
          .binds(call -> call.withCommonMoments().bound())
          .longs(row -> bucket(row, row.micros(2)))
          .nullIfInfinite(2)
          .fails()
          .keepsOrder(1);
      in.add("INTERVAL, " + MOMENT + ", INTERVAL -> T")
          .longs(CalendarFunctions::bucketWithOffset)
          .fails()
          .keepsOrderIf(
              1,
              (call, zone) ->
                  Overload.constant(call, 2) instanceof Interval offset && offset.months() == 0);
      in.add("INTERVAL, TIMESTAMPTZ, VARCHAR -> TIMESTAMPTZ")
          .longs(CalendarFunctions::bucketInZone)
          .fails()
          .keepsOrderIf(
              1,
              (call, zone) ->
                  TimeZones.datesNeverGoBack(
                      TimeZones.named(String.valueOf(Overload.constant(call, 2)))));
    }
    if (in.declares(
        "last_day last_day_of_month",
        "The last day of the month.",
        "last_day(DATE '2024-02-10')")) {
      in.add("TIMESTAMP -> DATE")
          .longs(
              row ->
                  TimeArithmetic.date(row.integer(0))
                      .with(TemporalAdjusters.lastDayOfMonth())
                      .toEpochDay())
          .nullIfInfinite(0)
          .keepsOrder(0);
    }
  }

  private static void differences(Declarations in) {
    if (in.declares(
        "date_diff datediff",
        "How many starts of a unit lie from one moment to another. With two arguments, the days from the second to the first.",
        "date_diff('month', DATE '2024-01-31', DATE '2024-02-01')")) {
      in.add("VARCHAR, " + MOMENT + "|TIME, " + MOMENT + "|TIME -> BIGINT")
          .binds(CalendarFunctions::bindDifference)
          .failsIfVarying(0)
          .longs(CalendarFunctions::boundariesBetween)
          .nullIfInfinite(1)
          .keepsOrderIf(2, (call, zone) -> zone.getRules().isFixedOffset());
      in.add("TIMESTAMP, TIMESTAMP -> BIGINT")
          .binds(call -> call.call("date_diff", literal("day"), call.get(1), call.get(0)));
    }
    if (in.declares(
        "date_sub datesub timestampdiff",
        "How many whole units lie from one moment to another. With two arguments, a date less days or an interval.",
        "date_sub('month', DATE '2024-01-31', DATE '2024-02-01')")) {
      in.add("VARCHAR, " + MOMENT + "|TIME, " + MOMENT + "|TIME -> BIGINT")
          .binds(CalendarFunctions::bindDifference)
          .longs(
              row ->
                  TimeArithmetic.wholeUnitsBetween(reckoned(row, 1), reckoned(row, 2), unit(row)))
          .nullIfInfinite(1)
          .fails();
      in.add(MOMENT + ", BIGINT -> DATE")
          .binds(call -> call.call("-", call.cast(call.get(0), DATE), call.get(1)));
      in.add(MOMENT + NANOS + ", INTERVAL -> TIMESTAMP").binds(call -> call.call("-", call.all()));
    }
    if (in.declares(
        "date_add dateadd timestampadd",
        "Adds an interval or days; or, given a unit first, so many of it.",
        "date_add(DATE '2024-01-31', INTERVAL 1 MONTH)")) {
      in.add(MOMENT + ", BIGINT -> DATE")
          .binds(call -> call.call("+", call.cast(call.get(0), DATE), call.get(1)));
      in.add(MOMENT + "|TIME" + NANOS + ", INTERVAL -> TIMESTAMP")
          .binds(call -> call.call("+", call.all()));
      in.add("VARCHAR, BIGINT, " + MOMENT + "|TIME" + NANOS + " -> T")
          .binds(
              call -> {
                Expr sum =
                    call.call("+", call.get(2), call.call("interval", call.get(1), call.get(0)));
                return isWithinDay(DatePart.unit(call.constant(0).toString()))
                    ? sum
                    : call.cast(sum, call.type(2));
              });
    }
    if (in.declares(
        "add_months", "A date so many months later.", "add_months(DATE '2024-01-31', 1)")) {
      in.add(MOMENT + ", BIGINT -> DATE")
          .binds(
              call ->
                  call.call(
                      "date_add", literal("month"), call.get(1), call.cast(call.get(0), DATE)));
    }
    if (in.declares(
        "months_between",
        "The months from the second moment to the first, with 31 days to a month for the fraction.",
        "months_between(DATE '2024-03-31', DATE '2024-02-29')")) {
      in.add("TIMESTAMP, TIMESTAMP -> DOUBLE")
          .doubles(row -> TimeArithmetic.monthsBetween(row.integer(1), row.integer(0)))
          .nullIfInfinite(0);
    }
    if (in.declares(
        "age",
        "The years, months, days and time from the second moment to the first, or from one until today.",
        "age(DATE '2024-03-01', DATE '2020-01-31')")) {
      in.add("TIMESTAMP, TIMESTAMP -> INTERVAL")
          .values(row -> TimeArithmetic.age(row.integer(0), row.integer(1)))
          .nullIfInfinite(0);
      in.add("TIMESTAMP -> INTERVAL")
          .binds(call -> call.call("age", call.call("current_date"), call.get(0)));
    }
  }

  private static Expr checkUnit(CallArguments call) {
    if (Coercion.isStringLiteral(call.get(0))) {
      DatePart.unit(call.constant(0).toString());
    }
    return call.bound();
  }

  private static Expr bindDifference(CallArguments call) {
    if ((call.type(1) == TIME) != (call.type(2) == TIME)) {
      throw call.invalid("a time can be measured only against another time");
    }
    // A time zone matters to a date or timestamp only when it is combined with an instant.
    return checkUnit(
        call.type(1) == TIMESTAMPTZ || call.type(2) == TIMESTAMPTZ
            ? call.withCommonMoments()
            : call);
  }

  /** The hours of a zone need not start when those of UTC do. */
  private static long boundariesBetween(ArgumentRow row) {
    CalendarUnit unit = unit(row);
    return row.type(1) == TIMESTAMPTZ && isWithinDay(unit)
        ? Math.subtractExact(startOfUnit(row, 2), startOfUnit(row, 1)) / unit.micros()
        : TimeArithmetic.boundariesBetween(reckoned(row, 1), reckoned(row, 2), unit);
  }

  private static long startOfUnit(ArgumentRow row, int i) {
    ZoneId zone = TimeZones.of(row.type(i), row.zone());
    CalendarUnit unit = unit(row);
    long clock = Timestamps.clockAt(row.integer(i), zone);
    long start = TimeArithmetic.truncate(clock, unit);
    // The offset tells apart the two hours with the same local time when clocks go back.
    return isWithinDay(unit) ? row.integer(i) - (clock - start) : Timestamps.instantOf(start, zone);
  }

  private static Interval truncate(Interval span, CalendarUnit unit) {
    Interval one = unit.times(1);
    return one.months() > 0
        ? new Interval(span.months() - span.months() % one.months(), 0, 0)
        : one.days() > 0
            ? new Interval(span.months(), span.days() - span.days() % one.days(), 0)
            : new Interval(
                span.months(), span.days(), span.micros() - span.micros() % one.micros());
  }

  private static Interval width(ArgumentRow row) {
    Interval width = row.interval(0);
    if (width.compareTo(new Interval(0, 0, 0)) <= 0
        || (width.months() != 0 && (width.days() != 0 || width.micros() != 0))) {
      throw row.invalid("the width must be positive, and either whole months or none");
    }
    return width;
  }

  private static long bucket(ArgumentRow row, long origin) {
    return asResult(TimeArithmetic.bucket(row.micros(1), width(row), origin), row);
  }

  private static long bucketWithOffset(ArgumentRow row) {
    Interval offset = row.interval(2);
    long shifted =
        TimeArithmetic.plus(row.micros(1), row.type(1), offset.negated(), ZoneOffset.UTC);
    long start = TimeArithmetic.bucket(shifted, width(row), TimeArithmetic.FIRST_MONDAY);
    return asResult(TimeArithmetic.plus(start, row.type(1), offset, ZoneOffset.UTC), row);
  }

  /** Days and months follow the zone's calendar; shorter buckets count elapsed time. */
  private static long bucketInZone(ArgumentRow row) {
    ZoneId zone = row.parsed(2, TimeZones::named);
    Interval width = width(row);
    return width.micros() != 0
        ? TimeArithmetic.bucket(
            row.integer(1), width, Timestamps.instantOf(TimeArithmetic.FIRST_MONDAY, zone))
        : Timestamps.instantOf(
            TimeArithmetic.bucket(
                Timestamps.clockAt(row.integer(1), zone), width, TimeArithmetic.FIRST_MONDAY),
            zone);
  }

  private static long asResult(long micros, ArgumentRow row) {
    return row.resultType() == DATE ? Timestamps.dayOf(micros) : micros;
  }

  /** Days and longer units follow the zone's calendar; shorter ones count elapsed time. */
  private static long reckoned(ArgumentRow row, int i) {
    return row.type(i) == TIMESTAMPTZ && !isWithinDay(unit(row))
        ? Timestamps.clockAt(row.integer(i), row.zone())
        : row.micros(i);
  }

  private static CalendarUnit unit(ArgumentRow row) {
    return row.parsed(0, DatePart::unit);
  }

  private static boolean isWithinDay(CalendarUnit unit) {
    return unit.compareTo(CalendarUnit.DAY) > 0;
  }
}
