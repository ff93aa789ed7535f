package dev.skipstone.planner.delta;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.type.StoredField;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's {@code metaData} action, with its schema in our types. */
record DeltaMetadata(
    String id,
    @Nullable String name,
    @Nullable String description,
    @Nullable Instant created,
    List<StoredField> columns,
    DeltaPartitioning partitioning,
    Map<String, String> properties) {

  static DeltaMetadata of(Object action, DeltaProtocol protocol, String root) {
    String provider = Json.text(Json.get(action, "format"), "provider");
    if (provider != null && !provider.equalsIgnoreCase("parquet")) {
      throw ErrorCode.UNSUPPORTED.error(
          "The Delta table %s stores its rows as %s. Only Parquet can be read.", root, provider);
    }
    Map<String, String> properties =
        Collections.unmodifiableMap(Json.texts(Json.get(action, "configuration")));
    boolean mayMap = protocol.readerVersion() >= 2;
    String mapping = mayMap ? properties.getOrDefault("delta.columnMapping.mode", "none") : "none";
    List<StoredField> columns =
        new DeltaSchema(root, mapping).parse(String.valueOf(Json.text(action, "schemaString")));
    List<Field> fields = new ArrayList<>();
    for (StoredField column : columns) {
      fields.add(column.field());
    }
    List<StoredField> partitions = new ArrayList<>();
    for (String name : Json.textList(action, "partitionColumns")) {
      int at = new DataType.Struct(fields).indexOf(name);
      if (at < 0) {
        throw ErrorCode.CORRUPT_FILE.error(
            "The Delta table %s is partitioned by %s, which its schema lacks. Its log is damaged: query an earlier version.",
            root, name);
      }
      partitions.add(columns.get(at));
    }
    long created = Json.number(action, "createdTime", -1);
    return new DeltaMetadata(
        String.valueOf(Json.text(action, "id")),
        Json.text(action, "name"),
        Json.text(action, "description"),
        created < 0 ? null : Instant.ofEpochMilli(created),
        columns,
        new DeltaPartitioning(root, List.copyOf(partitions)),
        properties);
  }
}
