package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import java.sql.SQLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Queries that read every row, on two threads and on one. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class ThreadsBenchmark extends SuiteBenchmark {
  @Param({"GROUP_BY_USER", "DISTINCT_ADDRESSES"})
  public EventQuery query;

  @Param({"2 threads", "1 thread"})
  public String variant;

  @Setup
  public void connect() throws SQLException {
    prepare(Engine.UNCACHED, "SET threads = " + variant.split(" ")[0], query.sql);
  }

  @Benchmark
  public Answer run() throws SQLException {
    return ask(query.sql);
  }
}
