package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Engine;
import dev.skipstone.bench.iceberg.IcebergCopy;
import java.nio.file.Path;
import java.sql.SQLException;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The selective queries on one set of Parquet files, as a Delta table and as an Iceberg table. The
 * two take turns in one JVM, since a JIT's luck differs by more than they do.
 */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
@Warmup(iterations = 8, time = 1)
public class TableFormatBenchmark extends SuiteBenchmark {
  /** The mean milliseconds of each format in one iteration. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Times {
    private long deltaNanos;
    private long icebergNanos;
    private long turns;

    @Setup(Level.Iteration)
    public void reset() {
      deltaNanos = 0;
      icebergNanos = 0;
      turns = 0;
    }

    public double delta() {
      return deltaNanos / 1e6 / turns;
    }

    public double iceberg() {
      return icebergNanos / 1e6 / turns;
    }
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

  private String onIceberg;

  @Setup
  public void connect() throws SQLException {
    Path copy = samples().directory().resolve("events-iceberg-" + rows);
    if (IcebergCopy.write(samples().events(), copy)) {
      Samples.run(
          Engine.UNCACHED,
          "CREATE BLOOMFILTER INDEX ON " + Samples.quote(copy) + " FOR COLUMNS (file.sha256)");
    }
    prepare(
        Engine.UNCACHED,
        "CREATE VIEW copied AS SELECT * FROM iceberg_scan(" + Samples.quote(copy) + ")",
        query.sql);
    onIceberg = query.sql.replace("FROM events", "FROM copied");
    check(ask(onIceberg), samples().reference(query.sql));
  }

  @Benchmark
  public void run(Times times) throws SQLException {
    times.deltaNanos += nanosOf(query.sql);
    times.icebergNanos += nanosOf(onIceberg);
    times.turns++;
  }

  private long nanosOf(String sql) throws SQLException {
    long start = System.nanoTime();
    ask(sql);
    return System.nanoTime() - start;
  }
}
