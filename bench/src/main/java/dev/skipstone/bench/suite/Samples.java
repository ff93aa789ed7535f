package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import dev.skipstone.cli.sample.SampleTable;
import dev.skipstone.core.runtime.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** The generated tables in a directory. Each is written when it is first needed. */
record Samples(Path directory, long rows) {
  interface Generator {
    void write(Path path) throws IOException, SQLException;
  }

  /** The demo's table, with an index on {@code file.sha256}. */
  Path events() {
    return generated(
        "events-" + rows,
        path -> {
          SampleTable.write(path.toString(), rows, 1, Context.withDefaults());
          run(
              Engine.SKIPSTONE,
              "CREATE BLOOMFILTER INDEX ON " + quote(path) + " FOR COLUMNS (file.sha256)");
        });
  }

  /** A connection on which {@code events} names that table. */
  Connection connect(Engine engine) throws SQLException {
    String scan =
        engine.isSkipstone()
            ? "delta_scan(" + quote(events()) + ")"
            : "read_parquet("
                + quote(events() + "/day=*/*.parquet")
                + ", hive_partitioning = true)";
    Connection connection = engine.connect();
    engine.name(connection, "events", scan);
    return connection;
  }

  /** DuckDB's answer to a query of the events. */
  Answer reference(String sql) throws SQLException {
    try (Connection connection = connect(Engine.DUCKDB)) {
      return Engine.run(connection, sql);
    }
  }

  /** The file or table of this name. One that was left half written is never used. */
  Path generated(String name, Generator generator) {
    Path path = directory.resolve(name);
    if (Files.exists(path)) {
      return path;
    }
    System.err.println("Generating " + path);
    try {
      Path unfinished =
          Files.createTempDirectory(Files.createDirectories(directory), "unfinished-");
      generator.write(unfinished.resolve(name));
      Files.move(unfinished.resolve(name), path);
      Files.delete(unfinished);
      return path;
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("Cannot generate " + path, e);
    }
  }

  static Answer run(Engine engine, String script) throws SQLException {
    try (Connection connection = engine.connect()) {
      return Engine.run(connection, script);
    }
  }

  static String quote(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }
}
