package dev.skipstone.spark.cluster;

import static dev.skipstone.spark.cluster.Cluster.SPARK;
import static dev.skipstone.spark.cluster.Cluster.sortedRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.planner.TrapTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Naming a table, its versions and its store. */
@ExtendWith(Cluster.class)
class SourceTest {
  @TempDir Path directory;

  @Test
  void theJarHoldsNoClassThatCouldClashWithSpark() throws IOException {
    try (ZipFile jar = new ZipFile(Cluster.JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .filteredOn(name -> !name.startsWith("dev/skipstone/") || name.contains("calcite"))
          .isEmpty();
    }
  }

  @Test
  void eachQuerySeesTheLatestCommitUnlessItTravels() throws IOException {
    String table = directory.toString();
    SPARK.range(0, 2, 1, 1).write().format("delta").save(table);
    Files.setLastModifiedTime(
        directory.resolve("_delta_log/00000000000000000000.json"),
        FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
    SPARK.sql("CREATE OR REPLACE TEMP VIEW numbers USING skipstone OPTIONS (path '" + table + "')");
    assertThat(SPARK.table("numbers").count()).isEqualTo(2);

    SPARK.range(2, 5, 1, 1).write().format("delta").mode("append").save(table);
    assertThat(SPARK.table("numbers").count()).isEqualTo(5);
    assertThat(sortedRows(reader().option("versionAsOf", 0).load(table)))
        .containsExactly("{\"id\":0}", "{\"id\":1}");
    assertThat(reader().option("timestampAsOf", "2020-06-01 12:00:00").load(table).count())
        .isEqualTo(2);

    SPARK
        .sql("SELECT 'a' AS id")
        .write()
        .format("delta")
        .mode("overwrite")
        .option("overwriteSchema", true)
        .save(table);
    assertThatThrownBy(() -> SPARK.table("numbers").count()).hasMessageContaining("Load it again");
  }

  @Test
  void refusesWhatItDoesNotUnderstand() {
    String table = TrapTables.path("null_logic").toString();
    assertThatThrownBy(() -> reader().option("verison", 0).load(table))
        .hasMessageContaining("no option verison");
    assertThatThrownBy(() -> reader().load(table, table)).hasMessageContaining("reads one table");
    assertThatThrownBy(() -> reader().option("s3_secret_access_key", "hunter2").load(table))
        .hasMessageContaining("cannot be an option")
        .message()
        .doesNotContain("hunter2");
  }

  @Test
  void readsS3WithSparksKeysAndShowsThemNowhere() throws IOException {
    Path table = TrapTables.path("deletion_vector_row_groups");
    try (LoopbackBucket bucket = new LoopbackBucket(table.getParent(), "key-of-the-bucket")) {
      Cluster.with(
          Map.of(
              "fs.s3a.endpoint",
              bucket.endpoint(),
              "fs.s3a.bucket.lake.access.key",
              "key-of-the-bucket",
              "fs.s3a.bucket.lake.secret.key",
              "secret-of-the-bucket"),
          () -> {
            Dataset<Row> query = Cluster.skipstone("s3a://lake/" + table.getFileName());
            assertThat(sortedRows(query))
                .isNotEmpty()
                .isEqualTo(sortedRows(Cluster.skipstone(table)));
            assertThat(query.queryExecution() + query.queryExecution().analyzed().toJSON())
                .doesNotContain("of-the-bucket");
            assertThat(Cluster.scans(query.queryExecution().executedPlan()))
                .singleElement()
                .satisfies(
                    scan ->
                        assertThat(scan.readerFactory() + " " + scan.inputPartitions())
                            .doesNotContain("of-the-bucket"));
          });
    }
  }

  private static DataFrameReader reader() {
    return SPARK.read().format("skipstone");
  }
}
