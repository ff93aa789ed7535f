package dev.skipstone.spark.cluster;

import static dev.skipstone.spark.cluster.Cluster.SPARK;
import static dev.skipstone.spark.cluster.Cluster.sortedRows;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.MetadataBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A table committed by an unshaded Iceberg in the same JVM. */
@ExtendWith(Cluster.class)
class IcebergTest {
  @TempDir Path directory;

  @Test
  void readsSnapshotsAndAppliesDeletes() throws IOException {
    String location = directory.resolve("table").toString();
    Table table =
        new HadoopTables(new Configuration())
            .create(
                new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())), location);
    Path data = writeIds(0, 3);
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(data.toString())
                .withFileSizeInBytes(Files.size(data))
                .withRecordCount(3)
                .build())
        .commit();
    long first = table.currentSnapshot().snapshotId();
    Path deletes = writeIds(1, 2);
    table
        .newRowDelta()
        .addDeletes(
            FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .ofEqualityDeletes(1)
                .withPath(deletes.toString())
                .withFileSizeInBytes(Files.size(deletes))
                .withRecordCount(1)
                .build())
        .commit();

    assertThat(sortedRows(Cluster.skipstone(location))).containsExactly("{\"id\":0}", "{\"id\":2}");
    assertThat(Cluster.skipstone(location).count()).isEqualTo(2);
    assertThat(
            sortedRows(
                SPARK
                    .read()
                    .format("skipstone")
                    .option("snapshot-id", first)
                    .load(location)
                    .where("id > 0")))
        .containsExactly("{\"id\":1}", "{\"id\":2}");
  }

  private Path writeIds(long from, long to) throws IOException {
    Path folder = directory.resolve("ids-from-" + from);
    SPARK
        .range(from, to, 1, 1)
        .select(
            functions
                .col("id")
                .as("id", new MetadataBuilder().putLong("parquet.field.id", 1).build()))
        .write()
        .parquet(folder.toString());
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }
}
