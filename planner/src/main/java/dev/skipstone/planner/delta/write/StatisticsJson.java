package dev.skipstone.planner.delta.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skipstone.io.parquet.write.ShortBounds;
import dev.skipstone.io.parquet.write.WrittenFile;
import dev.skipstone.io.type.Bytes;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Timestamps;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file's statistics as the log holds them. A bound that cannot be written soundly is left out.
 */
final class StatisticsJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final DateTimeFormatter MILLISECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);
  private static final int STRING_BYTES = 32;

  private StatisticsJson() {}

  /** For the columns with these stored names. */
  static String toJson(WrittenFile file, Set<List<String>> columns) {
    ObjectNode json = NODES.objectNode().put("numRecords", file.rows());
    file.statistics()
        .forEach(
            (path, column) -> {
              if (!columns.contains(path.storedNames())) {
                return;
              }
              // Readers take a maximum to cover every value, and most of them put NaN above all.
              if (column.min() != null && column.max() != null && column.nanCount() == 0) {
                JsonNode min = bound(column.min(), path.type(), false);
                JsonNode max = bound(column.max(), path.type(), true);
                if (min != null && max != null) {
                  set(json, "minValues", path, min);
                  set(json, "maxValues", path, max);
                }
              }
              set(json, "nullCount", path, NODES.numberNode(column.nullCount()));
            });
    return LogJson.write(json);
  }

  private static void set(ObjectNode json, String section, ColumnPath path, JsonNode value) {
    ObjectNode parent = json.withObjectProperty(section);
    for (String name : path.storedNames().subList(0, path.fields().size() - 1)) {
      parent = parent.withObjectProperty(name);
    }
    parent.set(path.last().storedName(), value);
  }

  private static @Nullable JsonNode bound(Object value, DataType type, boolean isMax) {
    if (type instanceof DataType.Decimal decimal) {
      return NODES.numberNode(decimal.toNumber(value));
    }
    return switch ((Primitive) type) {
      case BOOLEAN -> NODES.booleanNode((Long) value != 0);
      case TINYINT, SMALLINT, INTEGER, BIGINT -> NODES.numberNode((Long) value);
      // All the digits of a float, so that it bounds the same values whichever width it is read as.
      case FLOAT, DOUBLE ->
          Double.isFinite((Double) value) ? NODES.numberNode((Double) value) : null;
      case VARCHAR ->
          text(
              isMax
                  ? ShortBounds.upper((Bytes) value, STRING_BYTES, true)
                  : ShortBounds.lower((Bytes) value, STRING_BYTES, true));
      case DATE ->
          LogDates.canSpell((Long) value, type)
              ? NODES.textNode(LocalDate.ofEpochDay((Long) value).toString())
              : null;
      case TIMESTAMP, TIMESTAMPTZ -> timestamp((Long) value, isMax, type);
      case BLOB, NULL, TIME, INTERVAL -> null;
    };
  }

  private static @Nullable JsonNode text(Bytes bound) {
    String text = bound.toString();
    return bound.length() <= 2 * STRING_BYTES && Bytes.of(text).equals(bound)
        ? NODES.textNode(text)
        : null;
  }

  /** Rounded outwards, since not every reader allows for a maximum that was cut to milliseconds. */
  private static @Nullable JsonNode timestamp(long micros, boolean isMax, DataType type) {
    return LogDates.canSpell(micros, type) && LogDates.canSpell(micros + 999, type)
        ? NODES.textNode(
            MILLISECONDS.format(Timestamps.toDateTime(isMax ? micros + 999 : micros))
                + (type == Primitive.TIMESTAMPTZ ? "Z" : ""))
        : null;
  }
}
