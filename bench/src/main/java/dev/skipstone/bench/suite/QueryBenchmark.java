package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import java.sql.SQLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Whole queries, from their text to the last value read through JDBC. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class QueryBenchmark extends SuiteBenchmark {
  @Param public EventQuery query;
  @Param public Engine system;

  @Setup
  public void connect() throws SQLException {
    prepare(system, "", query.sql);
  }

  @Benchmark
  public Answer run() throws SQLException {
    return ask(query.sql);
  }
}
