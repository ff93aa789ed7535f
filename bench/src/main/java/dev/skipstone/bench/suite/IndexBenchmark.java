package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import java.sql.SQLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Finds one token among many files, with and without the index on it. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class IndexBenchmark extends SuiteBenchmark {
  @Param({"1000", "10000", "100000"})
  public int files;

  @Param({"indexed", "unindexed"})
  public String variant;

  private String sql;

  @Setup
  public void connect() throws SQLException {
    long id = ManyFiles.middleId(files);
    while (!ManyFiles.tokenOf(id).startsWith("8")) {
      id++; // Until the token is one that no file's bounds rule out.
    }
    sql =
        "SELECT id FROM delta_scan("
            + Samples.quote(ManyFiles.table(samples(), files))
            + ") WHERE token = '"
            + ManyFiles.tokenOf(id)
            + "'";
    use(Engine.UNCACHED.connect());
    if (variant.equals("unindexed")) {
      ask("SET skipping = 'partitions, file_statistics, row_groups, blooms, dictionaries, pages'");
    }
    check(ask(sql), row(id));
  }

  @Benchmark
  public Answer run() throws SQLException {
    return ask(sql);
  }
}
