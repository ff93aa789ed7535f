package dev.skipstone.layout;

import dev.skipstone.io.parquet.write.Compression;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where and how to write a table. Start from {@link #to}.
 *
 * @param partitionBy if empty, an existing table's own
 * @param compression if null, the table's own, or else Snappy
 * @param bloomFilterColumns dotted names; if empty, the table's own
 * @param properties for a table that the write creates
 */
public record WriteSpec(
    String location,
    Mode mode,
    List<String> partitionBy,
    @Nullable Compression compression,
    List<String> bloomFilterColumns,
    Map<String, String> properties) {
  /** What to do if there is a table already. If there is none, each of them creates it. */
  public enum Mode {
    ERROR,
    APPEND,
    /** Replaces the rows, and keeps the schema. */
    OVERWRITE,
    /** Replaces the rows, schema, partitioning and properties. */
    REPLACE,
    IGNORE
  }

  /** A new Delta table. */
  public static WriteSpec to(String location) {
    return new WriteSpec(location, Mode.ERROR, List.of(), null, List.of(), Map.of());
  }

  public WriteSpec withMode(Mode other) {
    return new WriteSpec(location, other, partitionBy, compression, bloomFilterColumns, properties);
  }

  public WriteSpec withPartitionBy(List<String> columns) {
    return new WriteSpec(
        location, mode, List.copyOf(columns), compression, bloomFilterColumns, properties);
  }

  public WriteSpec withCompression(Compression codec) {
    return new WriteSpec(location, mode, partitionBy, codec, bloomFilterColumns, properties);
  }

  public WriteSpec withBloomFilterColumns(List<String> columns) {
    return new WriteSpec(
        location, mode, partitionBy, compression, List.copyOf(columns), properties);
  }

  public WriteSpec withProperties(Map<String, String> values) {
    return new WriteSpec(
        location, mode, partitionBy, compression, bloomFilterColumns, Map.copyOf(values));
  }
}
