package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import dev.skipstone.cli.sample.Attack;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** One filter over the same events in four layouts. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class LayoutBenchmark extends SuiteBenchmark {
  public enum Stored {
    JSON("jsonl", "read_json"),
    PARQUET("parquet", "read_parquet"),
    DELTA("delta", "delta_scan"),
    CLUSTERED_DELTA("delta", "delta_scan");

    private final String format;
    private final String reader;

    Stored(String format, String reader) {
      this.format = format;
      this.reader = reader;
    }
  }

  private static final String QUERY =
      "SELECT count(*), sum(severity_id) FROM %s WHERE device.hostname = '"
          + Attack.HOST
          + "' AND dst_endpoint.ip >= '240.'";

  @Param public Stored variant;

  private String sql;

  @Setup
  public void connect() throws SQLException {
    use(samples().connect(Engine.UNCACHED));
    Path path =
        samples()
            .generated(
                "as-" + variant.name().toLowerCase(Locale.ROOT) + "-" + rows + "." + variant.format,
                this::write);
    sql = QUERY.formatted(variant.reader + "(" + Samples.quote(path) + ")");
    check(ask(sql), samples().reference(QUERY.formatted("events")));
  }

  private void write(Path path) throws SQLException {
    ask("SET target_file_size = '512KB'");
    ask(
        "COPY (SELECT time, class_name, severity_id, device, dst_endpoint FROM events) TO "
            + Samples.quote(path)
            + " (FORMAT "
            + variant.format
            + ")");
    if (variant == Stored.CLUSTERED_DELTA) {
      ask("OPTIMIZE " + Samples.quote(path) + " CLUSTER BY (device.hostname, dst_endpoint.ip)");
    }
  }

  @Benchmark
  public Answer run() throws SQLException {
    return ask(sql);
  }
}
