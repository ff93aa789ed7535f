package dev.skipstone.cli;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Result;
import dev.skipstone.Skipstone;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sigma over a table laid out as Amazon Security Lake does: Iceberg, by the day of time_dt. */
class HuntOnIcebergTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "time", Types.LongType.get()),
          optional(2, "time_dt", Types.TimestampType.withoutZone()),
          optional(3, "class_uid", Types.IntegerType.get()),
          optional(
              4, "cloud", Types.StructType.of(optional(6, "provider", Types.StringType.get()))),
          optional(
              5, "api", Types.StructType.of(optional(7, "operation", Types.StringType.get()))));

  private static final String RULES =
      """
      name: stop
      logsource: {product: aws, service: cloudtrail}
      detection: {s: {eventName: stoplogging}, condition: s}
      """;

  @TempDir Path directory;
  private final Skipstone db = Skipstone.open();

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void rulesMatchAndAFilterOnTheEventPrunesHiddenPartitions() throws IOException {
    String table = threeDays();
    String rules = Files.writeString(directory.resolve("rules.yml"), RULES).toString();
    String scan = "SELECT epoch_ms(time) FROM sigma_scan(?, rules => ?";
    assertThat(
            db.query(scan + ", since => '1970-01-02 00:00:00Z') ORDER BY 1", table, rules).toList())
        .hasToString("[[86407000], [172807000]]");
    try (Result result =
        db.query(scan + ") WHERE event.time_dt >= TIMESTAMP '1970-01-03'", table, rules)) {
      assertThat(result.toList()).hasToString("[[172807000]]");
      assertThat(result.summary().read().files()).isEqualTo(1);
    }
  }

  @Test
  void alertsAreRaisedOnce() throws IOException {
    Hunts hunts = new Hunts(directory);
    hunts.write("rules.yml", RULES);
    String table = "--table " + threeDays();
    assertThat(hunts.raise(table)).hasSize(3);
    assertThat(hunts.raise(table)).isEmpty();
  }

  /** Iceberg's library writes the metadata in memory, from where it is copied to the same paths. */
  private String threeDays() throws IOException {
    try (InMemoryCatalog catalog = new InMemoryCatalog()) {
      catalog.initialize("test", Map.of("warehouse", directory.toString()));
      catalog.createNamespace(Namespace.of("lake"));
      Table table =
          catalog.createTable(
              TableIdentifier.of("lake", "trail"),
              SCHEMA,
              PartitionSpec.builderFor(SCHEMA).day("time_dt").build());
      table
          .updateProperties()
          .set(
              TableProperties.DEFAULT_NAME_MAPPING,
              NameMappingParser.toJson(MappingUtil.create(table.schema())))
          .commit();
      Files.createDirectories(Path.of(table.location(), "metadata"));
      AppendFiles append = table.newAppend();
      for (int day = 0; day < 3; day++) {
        Path file = Path.of(table.location(), day + ".parquet");
        db.execute(
            """
            COPY (SELECT 1000 * (%d * 86400 + range) AS "time", make_timestamp(1000 * "time") AS time_dt, 6003 AS class_uid,
              {'provider': 'AWS'} AS cloud, {'operation': if(range = 7, 'StopLogging', 'ListBuckets')} AS api FROM range(10))
            TO '%s' (FORMAT parquet)"""
                .formatted(day, file));
        PartitionData partition = new PartitionData(table.spec().partitionType());
        partition.set(0, day);
        append.appendFile(
            DataFiles.builder(table.spec())
                .withPath(file.toString())
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(10)
                .withPartition(partition)
                .build());
      }
      append.commit();
      String metadata = ((HasTableOperations) table).operations().current().metadataFileLocation();
      for (String path :
          List.of(
              metadata,
              table.currentSnapshot().manifestListLocation(),
              table.currentSnapshot().allManifests(table.io()).get(0).path())) {
        try (InputStream in = table.io().newInputFile(path).newStream()) {
          Files.copy(in, Path.of(path));
        }
      }
      return table.location();
    }
  }
}
