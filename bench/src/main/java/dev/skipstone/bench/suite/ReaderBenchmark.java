package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import dev.skipstone.core.value.Timestamps;
import io.delta.kernel.Snapshot;
import io.delta.kernel.expressions.And;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Sums a column over a span of time, which is a query that readers without SQL can answer too. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class ReaderBenchmark extends SuiteBenchmark {
  public enum Contender {
    SKIPSTONE,
    DUCKDB,
    ARROW_DATASET,
    KERNEL
  }

  public enum Span {
    ONE_HOUR(Duration.ofHours(1)),
    ONE_DAY(Duration.ofDays(1)),
    SIX_DAYS(Duration.ofDays(6));

    private final Instant end;

    Span(Duration length) {
      end = START.plus(length);
    }
  }

  private static final Instant START = Instant.parse("2025-03-01T02:14:00Z");

  @Param public Span span;
  @Param public Contender system;

  private String sql;
  private Path table;
  private KernelReader kernel;
  private Snapshot snapshot;

  @Setup
  public void connect() throws Exception {
    sql =
        "SELECT sum(severity_id) FROM events WHERE time >= TIMESTAMPTZ '"
            + START
            + "' AND time < TIMESTAMPTZ '"
            + span.end
            + "'";
    table = samples().events();
    use(samples().connect(system == Contender.DUCKDB ? Engine.DUCKDB : Engine.UNCACHED));
    kernel = new KernelReader();
    snapshot = kernel.load(table.toString());
    check(run(), samples().reference(sql));
  }

  @Benchmark
  public Answer run() throws Exception {
    return switch (system) {
      case SKIPSTONE, DUCKDB -> ask(sql);
      case ARROW_DATASET -> row(DatasetReader.sum(table, this::sumInSpan, "time", "severity_id"));
      case KERNEL ->
          row(
              kernel.sum(
                  snapshot,
                  "severity_id",
                  "time",
                  new And(timeIs(">=", START), timeIs("<", span.end))));
    };
  }

  private static Predicate timeIs(String comparison, Instant bound) {
    return new Predicate(comparison, new Column("time"), Literal.ofTimestamp(Timestamps.of(bound)));
  }

  /**
   * The Java API of arrow-dataset takes a filter only as a Substrait message, so it is given none.
   */
  private long sumInSpan(VectorSchemaRoot batch) {
    TimeStampVector times = (TimeStampVector) batch.getVector("time");
    IntVector severities = (IntVector) batch.getVector("severity_id");
    long from = Timestamps.of(START);
    long to = Timestamps.of(span.end);
    long sum = 0;
    for (int row = 0; row < batch.getRowCount(); row++) {
      long time = times.get(row);
      if (time >= from && time < to) {
        sum += severities.get(row);
      }
    }
    return sum;
  }
}
