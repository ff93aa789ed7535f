package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import dev.skipstone.io.settings.SkippingStage;
import java.sql.SQLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Each stage of skipping alone against none, on a query that suits it. Alone, as stages stand in
 * for one another.
 */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class StageBenchmark extends SuiteBenchmark {
  @Param public SkippingStage stage;

  @Param({"on", "off"})
  public String variant;

  private String sql;

  @Setup
  public void connect() throws SQLException {
    EventQuery query =
        switch (stage) {
          case PARTITIONS -> EventQuery.ONE_DAY;
          case FILE_STATISTICS, ROW_GROUPS, PAGES, CACHE -> EventQuery.TWO_MINUTES;
          case INDEXES -> EventQuery.INDEXED_FILE_HASH;
          case BLOOMS -> EventQuery.ONE_EVENT_ID;
          case DICTIONARIES -> EventQuery.COMMAND_LINE_TEXT;
        };
    sql = query.sql;
    prepare(
        stage == SkippingStage.CACHE ? Engine.SKIPSTONE : Engine.UNCACHED,
        "SET skipping = '" + (variant.equals("on") ? stage.label() : "none") + "'",
        sql);
  }

  @Benchmark
  public Answer run() throws SQLException {
    return ask(sql);
  }
}
