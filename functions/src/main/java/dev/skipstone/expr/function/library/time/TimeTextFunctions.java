package dev.skipstone.expr.function.library.time;

import static dev.skipstone.expr.function.CallArguments.literal;
import static dev.skipstone.io.type.DataType.Primitive.DATE;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMP;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMPTZ;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;

import dev.skipstone.core.value.Timestamps;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.time.TimeFormat;
import dev.skipstone.expr.function.time.TimeZones;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moments as text in a pattern, and back. */
public final class TimeTextFunctions {
  private static final String MOMENT = "TIMESTAMPTZ|TIMESTAMP|DATE";
  private static final String TIMESTAMPS = "TIMESTAMP|TIMESTAMPTZ|TIMESTAMP_NS|TIMESTAMPTZ_NS";

  private TimeTextFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "strftime",
        "Writes a moment in a pattern of `%Y %y %m %b %B %d %j %a %A %u %w %H %I %p %M %S %g %f %n %z %Z %G %V %U %W %c %x %X`. `%-d` drops the padding.",
        "strftime(DATE '2024-05-01', '%a %-d %b %Y')")) {
      in.has(call -> writesInOrder(call, "%Y %m %d %H %M %S"), Property.WRITES_SORTED_TEXT);
      in.add(TIMESTAMPS + ", VARCHAR -> VARCHAR")
          .values(row -> format(row, row.parsed(1, pattern -> TimeFormat.strftime(pattern, false))))
          .failsUnlessConstant(1);
      in.add("VARCHAR, " + TIMESTAMPS + " -> VARCHAR")
          .binds(call -> call.call("strftime", call.get(1), call.get(0)));
    }
    if (in.declares(
        "strptime",
        "Reads text in a pattern of `strftime`, or in the first of several that fits. With `%z` or `%Z` it gives an instant, and with `%n` nanoseconds.",
        "strptime('01/May/2024:08:30', '%d/%b/%Y:%H:%M')")) {
      in.add("VARCHAR, VARCHAR -> TIMESTAMP")
          .returns(TimeTextFunctions::readType)
          .values(row -> required(strptime(row), row))
          .fails();
      severalPatterns(in);
    }
    if (in.declares(
        "try_strptime",
        "Like `strptime`, but NULL for text that does not fit.",
        "try_strptime('soon', '%Y')")) {
      in.add("VARCHAR, VARCHAR -> TIMESTAMP")
          .returns(TimeTextFunctions::readType)
          .values(TimeTextFunctions::strptime)
          .failsUnlessConstant(1);
      severalPatterns(in);
    }
    if (in.declares(
        "date_format format_datetime",
        "Writes a moment in Athena's pattern if that has a `%`, and else in Spark's.",
        "date_format(TIMESTAMP '2024-05-01 08:30:00', 'yyyy-MM-dd HH:mm')")) {
      in.has(
          call ->
              writesInOrder(call, "%Y %m %d %H %i %s")
                  || writesInOrder(call, "yyyy MM dd HH mm ss"),
          Property.WRITES_SORTED_TEXT);
      in.add(TIMESTAMPS + ", VARCHAR -> VARCHAR")
          .values(
              row ->
                  format(row, row.parsed(1, pattern -> TimeFormat.athenaOrSpark(pattern, false))))
          .failsUnlessConstant(1);
    }
    if (in.declares(
        "date_parse parse_datetime",
        "Reads text in a pattern of `date_format`.",
        "date_parse('2024-05-01 08:30', '%Y-%m-%d %H:%i')")) {
      in.add("VARCHAR, VARCHAR -> TIMESTAMP")
          .fails()
          .longs(
              row ->
                  Timestamps.clockAt(
                      required(
                          row.parsed(1, pattern -> TimeFormat.athenaOrSpark(pattern, true))
                              .parse(row.text(0), row.zone(), false),
                          row),
                      row.zone()));
    }
    if (in.declares(
        "from_iso8601_timestamp",
        "The instant that ISO 8601 text spells.",
        "from_iso8601_timestamp('2024-05-01T08:30:00+02:00')")) {
      in.add("VARCHAR -> TIMESTAMPTZ").binds(call -> call.cast(call.get(0), TIMESTAMPTZ));
    }
    if (in.declares(
        "to_iso8601",
        "A moment as ISO 8601 text.",
        "to_iso8601(TIMESTAMPTZ '2024-05-01 08:30:00Z')")) {
      in.add(MOMENT + " -> VARCHAR")
          .binds(
              call ->
                  call.call(
                      "date_format",
                      call.get(0),
                      literal(
                          call.type(0) == DATE
                              ? "yyyy-MM-dd"
                              : "yyyy-MM-dd'T'HH:mm:ss.SSS"
                                  + (call.type(0) == TIMESTAMP ? "" : "XXX"))));
    }
  }

  /** Whether the pattern has only the first few of these units, in order, and punctuation. */
  private static boolean writesInOrder(Expr.Call call, String units) {
    String pattern = String.valueOf(Overload.constant(call, 1));
    String rest = pattern.replace("'T'", "").replaceAll("[-/ :._]|(?<=%d)T", "");
    for (String unit : units.split(" ", -1)) {
      // Each unit must also stand whole in the pattern: 'M-M' is not 'MM'.
      if (!rest.startsWith(unit) || !pattern.contains(unit)) {
        return false;
      }
      rest = rest.substring(unit.length());
      if (rest.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static String format(ArgumentRow row, TimeFormat format) {
    return format.format(row.micros(0), row.spareNanos(0), TimeZones.of(row.type(0), row.zone()));
  }

  private static DataType readType(CallArguments call) {
    String pattern =
        Coercion.isStringLiteral(call.get(1)) ? call.constant(1).toString().replace("%%", "") : "";
    DataType type = pattern.contains("%z") || pattern.contains("%Z") ? TIMESTAMPTZ : TIMESTAMP;
    return pattern.contains("%n") ? type.inNanos() : type;
  }

  private static @Nullable Long strptime(ArgumentRow row) {
    return row.parsed(1, pattern -> TimeFormat.strftime(pattern, true))
        .parse(
            row.text(0), TimeZones.of(row.resultType(), row.zone()), row.resultType().hasNanos());
  }

  private static Long required(@Nullable Long moment, ArgumentRow row) {
    if (moment == null) {
      throw row.invalid(
          "the text does not fit the pattern; wrap the call in TRY() to get NULL instead");
    }
    return moment;
  }

  private static void severalPatterns(Declarations in) {
    in.add("VARCHAR, VARCHAR[] -> TIMESTAMP")
        .binds(
            call -> {
              List<?> patterns = (List<?>) call.constant(1);
              List<Expr> attempts = new ArrayList<>();
              for (Object pattern : patterns) {
                attempts.add(
                    call.call(
                        attempts.size() + 1 < patterns.size() ? "try_strptime" : call.name(),
                        call.get(0),
                        new Literal(pattern, VARCHAR)));
              }
              return call.call(Expr.Call.COALESCE, attempts);
            });
  }
}
