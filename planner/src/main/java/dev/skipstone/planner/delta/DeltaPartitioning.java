package dev.skipstone.planner.delta;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.Bytes;
import dev.skipstone.io.type.Layout;
import dev.skipstone.io.type.StoredField;
import dev.skipstone.io.type.ValueText;
import dev.skipstone.planner.table.Partitioning;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the partition values of a log, which go by physical name and where "" is null. */
record DeltaPartitioning(String root, List<StoredField> columns) implements Partitioning {
  @Override
  public @Nullable Object value(StoredField column, Map<String, String> texts) {
    String text = texts.get(column.storedName());
    if (text == null) {
      for (Map.Entry<String, String> entry : texts.entrySet()) {
        if (entry.getKey().equalsIgnoreCase(column.storedName())) {
          text = entry.getValue();
        }
      }
    }
    if (text == null || text.isEmpty()) {
      return null;
    }
    if (column.type().layout() == Layout.BYTES) {
      return Bytes.of(text);
    }
    Object value = ValueText.tryParse(text, column.type(), ZoneOffset.UTC);
    if (value == null) {
      throw ErrorCode.CORRUPT_FILE.error(
          "The log of %s gives '%s' as a value of the partition column %s, which is %s. Rewrite that partition, or query a version that lacks it.",
          root, ValueText.abbreviate(text), column.name(), column.type());
    }
    return value;
  }
}
