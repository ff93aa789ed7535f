package dev.skipstone.iceberg.partition;

import dev.skipstone.iceberg.metadata.Values;
import dev.skipstone.io.type.Bytes;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import dev.skipstone.io.type.Timestamps;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A field of a partition spec, read backwards: what its value proves of the column that it is made
 * from.
 *
 * @param position in the spec
 * @param transform the name, without its parameter
 * @param parameter the number of buckets, or the width to truncate to
 * @param type of the source column
 */
record Transformed(int position, String transform, int parameter, Type type) {
  private static final Pattern KNOWN =
      Pattern.compile("(identity|year|month|day|hour)|(bucket|truncate)\\[([1-9]\\d{0,8})]");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "year",
          ChronoUnit.YEARS,
          "month",
          ChronoUnit.MONTHS,
          "day",
          ChronoUnit.DAYS,
          "hour",
          ChronoUnit.HOURS);

  /** The values from one to another, both included. */
  record Range(Object low, Object high) {}

  /** The spec's fields that are made from a column. Void and unknown transforms prove nothing. */
  static List<Transformed> of(PartitionSpec spec, int column, Type type) {
    List<Transformed> found = new ArrayList<>();
    for (int position = 0; position < spec.fields().size(); position++) {
      PartitionField field = spec.fields().get(position);
      Matcher name = KNOWN.matcher(field.transform().toString());
      if (field.sourceId() == column && name.matches()) {
        found.add(
            name.group(1) != null
                ? new Transformed(position, name.group(1), 0, type)
                : new Transformed(position, name.group(2), Integer.parseInt(name.group(3)), type));
      }
    }
    return found;
  }

  boolean isIdentity() {
    return transform.equals("identity");
  }

  boolean isBucket() {
    return transform.equals("bucket");
  }

  /** Where the column's values lie in a partition with this value, or null if anywhere. */
  @Nullable Range range(Object value) {
    try {
      ChronoUnit unit = UNITS.get(transform);
      return unit != null
          ? period((Long) value, unit)
          : isIdentity() ? engine(value, value) : isBucket() ? null : truncated(value);
    } catch (ArithmeticException | DateTimeException beyondTheType) {
      return null;
    }
  }

  private Range period(long ordinal, ChronoUnit unit) {
    LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
    // Iceberg 0.10 and before rounded towards zero, which put times before 1970 one partition up.
    long start =
        epoch.plus(ordinal <= 0 ? ordinal - 1 : ordinal, unit).toEpochSecond(ZoneOffset.UTC);
    long end = epoch.plus(ordinal + 1, unit).toEpochSecond(ZoneOffset.UTC);
    long day = Duration.ofDays(1).toSeconds();
    return type.typeId() == Type.TypeID.DATE
        ? new Range(Math.floorDiv(start, day), Math.floorDiv(end - 1, day))
        : new Range(
            Math.multiplyExact(start, Timestamps.MICROS_PER_SECOND),
            Math.multiplyExact(end, Timestamps.MICROS_PER_SECOND) - 1);
  }

  private @Nullable Range truncated(Object value) {
    if (value instanceof Long start) {
      long last = Math.addExact(start, parameter - 1L);
      // The least numbers wrap around when they are rounded down, also those once written as ints.
      boolean mayHaveWrapped = start <= Integer.MAX_VALUE && last >= Integer.MAX_VALUE;
      return mayHaveWrapped || last == Long.MAX_VALUE ? null : new Range(start, last);
    }
    if (value instanceof BigDecimal start) {
      return engine(start, start.add(BigDecimal.valueOf(parameter - 1L, start.scale())));
    }
    Bytes past = ((Bytes) value).pastPrefix();
    return past == null ? null : new Range(value, past);
  }

  private Range engine(Object low, Object high) {
    return new Range(
        Objects.requireNonNull(Values.toEngine(low, type)),
        Objects.requireNonNull(Values.toEngine(high, type)));
  }

  /** The buckets that hold any of these values of the engine's. */
  Set<Long> bucketsOf(List<Object> values, DataType ours) {
    // Dates and times hash as longs of days or microseconds, and text as its bytes.
    Type hashed =
        ours instanceof DataType.Decimal
            ? type
            : ours.layout() == Layout.BYTES ? Types.BinaryType.get() : Types.LongType.get();
    Function<Object, Integer> bucket = Transforms.<Object>bucket(parameter).bind(hashed);
    Set<Long> buckets = new HashSet<>();
    for (Object value : values) {
      Object stored =
          ours instanceof DataType.Decimal decimal
              ? decimal.toNumber(value)
              : value instanceof Bytes bytes ? stored(bytes) : value;
      buckets.add(bucket.apply(stored).longValue());
    }
    return buckets;
  }

  /** Text that is no UUID equals no row of such a column, so any bucket will do for it. */
  private ByteBuffer stored(Bytes value) {
    String digits = type.typeId() == Type.TypeID.UUID ? value.toString().replace("-", "") : "";
    return ByteBuffer.wrap(
        digits.matches("\\p{XDigit}{32}") ? HexFormat.of().parseHex(digits) : value.array());
  }
}
