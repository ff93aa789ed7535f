package dev.skipstone.expr.function.library.time;

import static dev.skipstone.core.value.Timestamps.MICROS_PER_SECOND;
import static dev.skipstone.expr.function.CallArguments.literal;
import static dev.skipstone.io.type.DataType.Primitive.DATE;
import static dev.skipstone.io.type.DataType.Primitive.DOUBLE;
import static dev.skipstone.io.type.DataType.Primitive.TIME;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMP;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMPTZ;

import dev.skipstone.core.value.CalendarUnit;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.time.DatePart;
import dev.skipstone.expr.function.time.TimeArithmetic;
import dev.skipstone.expr.function.time.TimeZones;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** The present, making dates, times and intervals, and moving between zones. */
public final class TimeFunctions {

  private TimeFunctions() {}

  public static void declare(Declarations in) {
    present(in);
    intervals(in);
    constructors(in);
    zones(in);
  }

  private static void present(Declarations in) {
    if (in.declares(
        "now current_timestamp get_current_timestamp transaction_timestamp",
        "When the statement started.",
        "now() > TIMESTAMP '2024-01-01'")) {
      present(in, TIMESTAMPTZ);
    }
    if (in.declares(
        "current_date today curdate",
        "Today, in the session's zone.",
        "current_date > DATE '2024-01-01'")) {
      present(in, DATE);
    }
    if (in.declares(
        "localtimestamp current_localtimestamp",
        "What the session zone's clocks show.",
        "current_localtimestamp() > TIMESTAMP '2024-01-01'")) {
      present(in, TIMESTAMP);
    }
    if (in.declares(
        "current_time localtime current_localtime get_current_time",
        "The time of day in the session's zone.",
        "current_localtime() >= TIME '00:00:00'")) {
      present(in, TIME);
    }
    if (in.declares("ago", "The present less an interval.", "ago(INTERVAL 1 HOUR) < now()")) {
      in.add("INTERVAL -> TIMESTAMPTZ")
          .binds(call -> call.call("-", call.call("now"), call.get(0)));
    }
    if (in.declares("current_timezone", "The session's zone.", "current_timezone()")) {
      in.add("-> VARCHAR")
          .binds(call -> literal(call.zone().equals(ZoneOffset.UTC) ? "UTC" : call.zone().getId()));
    }
  }

  private static void intervals(Declarations in) {
    if (in.declares(
        "interval",
        "So many of a unit. Only seconds and milliseconds keep a fraction.",
        "INTERVAL 90 MINUTE")) {
      in.add("BIGINT, VARCHAR -> INTERVAL")
          .values(row -> row.parsed(1, DatePart::unit).times(row.integer(0)))
          .fails();
      in.add("DOUBLE, VARCHAR -> INTERVAL")
          .values(row -> fractional(row.real(0), row.parsed(1, DatePart::unit)))
          .fails();
      in.add("VARCHAR, VARCHAR -> INTERVAL")
          .binds(call -> call.call("interval", call.cast(call.get(0), DOUBLE), call.get(1)));
    }
    for (String unit :
        List.of(
            "millennia",
            "centuries",
            "decades",
            "years",
            "quarters",
            "months",
            "weeks",
            "days",
            "hours",
            "minutes",
            "seconds",
            "milliseconds",
            "microseconds")) {
      if (in.declares(
          "to_".concat(unit), "An interval of so many ".concat(unit).concat("."), "%s(2)")) {
        in.add("NUMBER -> INTERVAL")
            .binds(call -> call.call("interval", call.get(0), literal(unit)));
      }
    }
  }

  private static void constructors(Declarations in) {
    if (in.declares(
        "make_date date_from_unix_date",
        "The date with this year, month and day, or so many days after 1970.",
        "make_date(2024, 5, 1)")) {
      in.add("BIGINT, BIGINT, BIGINT -> DATE").longs(row -> date(row).toEpochDay()).fails();
      in.add("BIGINT -> DATE").longs(row -> row.integer(0)).fails().keepsOrder(0);
    }
    if (in.declares(
        "make_time", "The time with this hour, minute and second.", "make_time(8, 30, 1.5)")) {
      in.add("BIGINT, BIGINT, DOUBLE -> TIME").longs(row -> time(row, 0)).fails();
    }
    if (in.declares(
        "make_timestamp timestamp_micros",
        "The timestamp with these parts, or at so many microseconds since 1970.",
        "make_timestamp(2024, 5, 1, 8, 30, 1.5)")) {
      in.add("BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE -> TIMESTAMP")
          .longs(row -> Math.addExact(TimeArithmetic.startOf(date(row)), time(row, 3)))
          .fails();
      in.add("BIGINT -> TIMESTAMP").longs(row -> row.integer(0)).keepsOrder(0);
    }
    if (in.declares(
        "make_timestamptz",
        "The instant with these parts, in the session's zone or a named one.",
        "make_timestamptz(2024, 5, 1, 8, 30, 0, 'Asia/Tokyo')")) {
      in.add("BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE, VARCHAR? -> TIMESTAMPTZ")
          .binds(
              call -> {
                Expr clock = call.call("make_timestamp", call.all().subList(0, 6));
                return call.count() == 6
                    ? call.cast(clock, TIMESTAMPTZ)
                    : call.call("timezone", call.get(6), clock);
              });
      in.add("BIGINT -> TIMESTAMPTZ").longs(row -> row.integer(0)).keepsOrder(0);
    }
    if (in.declares(
        "date to_date from_iso8601_date",
        "The date of a moment or of text, perhaps in a Spark pattern.",
        "date('2024-05-01 08:30:00')")) {
      in.add("ANY, VARCHAR? -> DATE")
          .binds(
              call ->
                  call.cast(
                      call.count() == 1 ? call.get(0) : call.call("date_parse", call.all()), DATE));
    }
  }

  private static void zones(Declarations in) {
    if (in.declares(
        "timezone",
        "An instant as a zone's clocks show it, or the reverse; also written `x AT TIME ZONE zone`.",
        "timezone('Asia/Tokyo', TIMESTAMPTZ '2024-05-01 08:30:00Z')",
        Property.SHIFTS_ZONE)) {
      moveZone(in, "TIMESTAMPTZ -> TIMESTAMP");
      moveZone(in, "TIMESTAMP -> TIMESTAMPTZ");
      moveZone(in, "TIMESTAMPTZ_NS -> TIMESTAMP_NS");
      moveZone(in, "TIMESTAMP_NS -> TIMESTAMPTZ_NS");
      in.add("TIMESTAMPTZ -> BIGINT")
          .binds(call -> call.call("date_part", literal("timezone"), call.get(0)));
    }
    if (in.declares(
        "from_utc_timestamp at_timezone",
        "A time in UTC as a zone's clocks show it.",
        "from_utc_timestamp(TIMESTAMP '2024-05-01 08:30:00', 'Asia/Tokyo')")) {
      in.add("TIMESTAMP|TIMESTAMPTZ|TIMESTAMP_NS|TIMESTAMPTZ_NS, VARCHAR -> TIMESTAMP")
          .binds(
              call ->
                  call.call(
                      "timezone",
                      call.get(1),
                      !call.type(0).isInstant()
                          ? call.call("timezone", literal("UTC"), call.get(0))
                          : call.get(0)));
    }
    if (in.declares(
        "to_utc_timestamp",
        "A reading of a zone's clocks as the time in UTC.",
        "to_utc_timestamp(TIMESTAMP '2024-05-01 08:30:00', 'Asia/Tokyo')")) {
      in.add("TIMESTAMP|TIMESTAMP_NS, VARCHAR -> T")
          .binds(
              call ->
                  call.call(
                      "timezone", literal("UTC"), call.call("timezone", call.get(1), call.get(0))));
    }
  }

  private static void moveZone(Declarations in, String types) {
    in.add("VARCHAR, ".concat(types))
        .longs(
            row -> {
              ZoneId zone = row.parsed(0, TimeZones::named);
              return row.moved(
                  1,
                  row.type(1).isInstant()
                      ? Timestamps.clockAt(row.micros(1), zone)
                      : Timestamps.instantOf(row.micros(1), zone));
            })
        .failsIfVarying(0)
        .keepsOrderIf(1, (call, zone) -> namesFixedZone(call));
  }

  private static void present(Declarations in, DataType type) {
    in.add("-> ".concat(type.toString()))
        .binds(
            call ->
                call.cast(new Literal(Timestamps.of(call.context().started()), TIMESTAMPTZ), type));
  }

  private static Interval fractional(double count, CalendarUnit unit) {
    return unit == CalendarUnit.SECOND || unit == CalendarUnit.MILLISECOND
        ? new Interval(0, 0, TimeArithmetic.toLong(count * unit.micros()))
        : unit.times(TimeArithmetic.toLong(count - count % 1));
  }

  private static LocalDate date(ArgumentRow row) {
    try {
      return LocalDate.of(row.clamped(0), row.clamped(1), row.clamped(2));
    } catch (DateTimeException e) {
      throw row.invalid("there is no such date").causedBy(e);
    }
  }

  private static long time(ArgumentRow row, int first) {
    long hour = row.integer(first);
    long minute = row.integer(first + 1);
    double second = row.real(first + 2);
    long micros =
        hour * Timestamps.MICROS_PER_HOUR
            + minute * Timestamps.MICROS_PER_MINUTE
            + Math.round(second * MICROS_PER_SECOND);
    if (hour < 0
        || hour > 24
        || minute < 0
        || minute > 59
        || !(second >= 0 && second <= 60)
        || micros > Interval.MICROS_PER_DAY) {
      throw row.invalid("there is no such time");
    }
    return micros;
  }

  private static boolean namesFixedZone(Expr.Call call) {
    return TimeZones.named(String.valueOf(Overload.constant(call, 0))).getRules().isFixedOffset();
  }
}
