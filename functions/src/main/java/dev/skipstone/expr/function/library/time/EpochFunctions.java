package dev.skipstone.expr.function.library.time;

import static dev.skipstone.core.value.Timestamps.MICROS_PER_SECOND;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMPTZ;

import dev.skipstone.core.value.Timestamps;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.time.DatePart;
import dev.skipstone.expr.function.time.TimeArithmetic;
import dev.skipstone.io.type.Interval;
import java.util.function.LongUnaryOperator;

/** Moments as numbers counted from 1970, and back. */
public final class EpochFunctions {
  private static final String MOMENT = "TIMESTAMPTZ|TIMESTAMP|DATE";

  private EpochFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "epoch to_unixtime",
        "Seconds since 1970, or the length of an interval.",
        "epoch(TIMESTAMP '2024-05-01 08:30:00.5')")) {
      in.add(MOMENT + "|TIME -> DOUBLE")
          .doubles(row -> (double) row.micros(0) / MICROS_PER_SECOND)
          .nullIfInfinite(0)
          .keepsOrder(0);
      in.add("INTERVAL -> DOUBLE").doubles(row -> DatePart.epoch(row.interval(0)));
    }
    if (in.declares(
        "epoch_ms unix_millis",
        "Milliseconds since 1970; or, given those, the timestamp.",
        "epoch_ms(1714552200000)")) {
      in.add("BIGINT -> TIMESTAMP")
          .longs(row -> Math.multiplyExact(row.integer(0), 1000))
          .fails()
          .keepsOrder(0);
      sinceEpoch(in, micros -> micros / 1000);
    }
    if (in.declares(
        "epoch_us unix_micros",
        "Microseconds since 1970.",
        "epoch_us(TIMESTAMP '2024-05-01 08:30:00')")) {
      sinceEpoch(in, micros -> micros);
    }
    if (in.declares(
        "epoch_ns", "Nanoseconds since 1970.", "epoch_ns(TIMESTAMP '2024-05-01 08:30:00')")) {
      sinceEpoch(in, micros -> Math.multiplyExact(micros, 1000)).fails();
      in.add("TIMESTAMPTZ_NS|TIMESTAMP_NS|TIME_NS -> BIGINT")
          .longs(row -> row.integer(0))
          .nullIfInfinite(0)
          .keepsOrder(0);
    }
    if (in.declares(
        "unix_timestamp to_unix_timestamp unix_seconds",
        "Whole seconds since 1970: of the present, a moment, or text in a Spark pattern.",
        "unix_timestamp(TIMESTAMP '2024-05-01 08:30:00')")) {
      in.add("TIMESTAMPTZ -> BIGINT")
          .longs(row -> Math.floorDiv(row.integer(0), MICROS_PER_SECOND))
          .nullIfInfinite(0)
          .keepsOrder(0);
      in.add("-> BIGINT").binds(call -> call.call("unix_timestamp", call.call("now")));
      in.add("VARCHAR, VARCHAR? -> BIGINT")
          .binds(
              call ->
                  call.call(
                      "unix_timestamp",
                      call.count() == 1
                          ? call.cast(call.get(0), TIMESTAMPTZ)
                          : call.call("date_parse", call.all())));
    }
    if (in.declares(
        "to_timestamp timestamp_seconds",
        "The instant at so many seconds since 1970, or that text spells, perhaps in a Spark pattern.",
        "to_timestamp(1714552200)")) {
      in.add("BIGINT -> TIMESTAMPTZ")
          .longs(row -> Math.multiplyExact(row.integer(0), MICROS_PER_SECOND))
          .fails()
          .keepsOrder(0);
      in.add("DOUBLE -> TIMESTAMPTZ")
          .longs(row -> TimeArithmetic.toLong(row.real(0) * MICROS_PER_SECOND))
          .fails()
          .keepsOrder(0);
      in.add("VARCHAR|TIMESTAMPTZ -> TIMESTAMPTZ")
          .binds(call -> call.cast(call.get(0), TIMESTAMPTZ));
      in.add("VARCHAR, VARCHAR -> TIMESTAMPTZ")
          .binds(call -> call.cast(call.call("date_parse", call.all()), TIMESTAMPTZ));
    }
    if (in.declares(
        "from_unixtime",
        "The instant at so many seconds since 1970. A second argument is a zone to read it in, or a Spark pattern to write it in.",
        "from_unixtime(1714552200)")) {
      in.add("NUMBER -> TIMESTAMPTZ").binds(call -> call.call("to_timestamp", call.get(0)));
      in.add("NUMBER, VARCHAR -> ANY")
          .binds(
              call ->
                  Timestamps.findZone(call.constant(1).toString()) != null
                      ? call.call("timezone", call.get(1), call.call("to_timestamp", call.get(0)))
                      : call.call(
                          "date_format", call.call("to_timestamp", call.get(0)), call.get(1)));
    }
    if (in.declares("unix_date", "Days since 1970.", "unix_date(DATE '2024-05-01')")) {
      in.add("DATE -> INTEGER").longs(row -> row.integer(0)).nullIfInfinite(0).keepsOrder(0);
    }
    if (in.declares(
        "make_timestamp_ms timestamp_millis",
        "The timestamp at so many milliseconds since 1970.",
        "make_timestamp_ms(1714552200000)")) {
      in.add("BIGINT -> TIMESTAMP").binds(call -> call.call("epoch_ms", call.all()));
    }
    if (in.declares(
        "make_timestamp_ns",
        "The timestamp at so many nanoseconds since 1970.",
        "make_timestamp_ns(1714552200000000001)")) {
      in.add("BIGINT -> TIMESTAMP_NS").longs(row -> row.integer(0)).keepsOrder(0);
    }
  }

  private static Overload sinceEpoch(Declarations in, LongUnaryOperator fromMicros) {
    in.add("INTERVAL -> BIGINT")
        .longs(
            row ->
                fromMicros.applyAsLong(
                    Math.addExact(
                        Math.multiplyExact(row.interval(0).totalDays(), Interval.MICROS_PER_DAY),
                        row.interval(0).microsOfDay())))
        .fails();
    return in.add(MOMENT + "|TIME -> BIGINT")
        .longs(row -> fromMicros.applyAsLong(row.micros(0)))
        .nullIfInfinite(0)
        .keepsOrder(0);
  }
}
