package dev.skipstone.bench.suite;

import dev.skipstone.bench.Answer;
import dev.skipstone.bench.Engine;
import dev.skipstone.bench.iceberg.IcebergCopy;
import java.nio.file.Path;
import java.sql.SQLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The selective queries on one set of Parquet files, as a Delta table and as an Iceberg table. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class TableFormatBenchmark extends SuiteBenchmark {
  public enum Kind {
    DELTA,
    ICEBERG
  }

  @Param({
    "COUNT_AND_DATES",
    "ONE_DAY",
    "TWO_MINUTES",
    "ONE_EVENT_ID",
    "COMMAND_LINE_TEXT",
    "INDEXED_FILE_HASH",
    "LATEST_TEN"
  })
  public EventQuery query;

  @Param public Kind variant;

  @Setup
  public void connect() throws SQLException {
    Path copy = samples().directory().resolve("events-iceberg-" + rows);
    if (IcebergCopy.write(samples().events(), copy)) {
      Samples.run(
          Engine.SKIPSTONE,
          "CREATE BLOOMFILTER INDEX ON " + Samples.quote(copy) + " FOR COLUMNS (file.sha256)");
    }
    prepare(
        Engine.SKIPSTONE,
        variant == Kind.DELTA
            ? ""
            : "CREATE OR REPLACE VIEW events AS SELECT * FROM iceberg_scan("
                + Samples.quote(copy)
                + ")",
        query.sql);
  }

  @Benchmark
  public Answer run() throws SQLException {
    return ask(query.sql);
  }
}
