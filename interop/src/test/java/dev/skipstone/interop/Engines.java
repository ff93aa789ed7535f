package dev.skipstone.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/** The three engines, working in one directory. In their SQL, {@code $d} is its path. */
record Engines(Path directory) {
  private static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.log.level", "ERROR")
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
          .config(
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
          .config("spark.sql.shuffle.partitions", 1)
          .config("spark.sql.codegen.wholeStage", false)
          .config("spark.databricks.delta.snapshotPartitions", 1)
          .getOrCreate();

  void spark(String... statements) {
    for (String statement : statements) {
      SPARK.sql(expand(statement));
    }
  }

  /** A query's rows in Spark, as sorted JSON with every digit of each timestamp. */
  List<String> rows(String query) {
    return SPARK
        .sql(expand(query))
        .selectExpr(
            "to_json(struct(*), map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))")
        .as(Encoders.STRING())
        .collectAsList()
        .stream()
        .sorted()
        .toList();
  }

  void createHistoryView(String table) {
    SPARK
        .sql(expand("DESCRIBE HISTORY delta.`$d/" + table + "`"))
        .createOrReplaceTempView("history");
  }

  void skipstone(String... statements) throws IOException, InterruptedException {
    run(
        List.of(
            System.getProperty("skipstone.launcher"),
            "-c",
            expand(String.join(";\n", statements))));
  }

  /** Exports each table's rows, changes or history; skips the test if no Python was named. */
  void deltaRs(String kind, List<String> tables) throws IOException, InterruptedException {
    String python = System.getenv("SKIPSTONE_PYTHON");
    assumeTrue(python != null, "Set SKIPSTONE_PYTHON to a Python that has deltalake and pyarrow.");
    List<String> command =
        new ArrayList<>(List.of(python, "src/test/python/read_with_delta_rs.py", kind));
    tables.forEach(table -> command.add(directory.resolve(table).toString()));
    run(command);
  }

  private String expand(String sql) {
    return sql.replace("$d", directory.toString());
  }

  private static void run(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
