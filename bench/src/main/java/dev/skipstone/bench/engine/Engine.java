package dev.skipstone.bench.engine;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A query engine under comparison, reached through its JDBC driver. */
public enum Engine {
  SKIPSTONE("Skipstone"),
  UNCACHED("Without its cache"),

  /** Its JDBC driver has no Delta reader built in, so it is given the table's Parquet files. */
  DUCKDB("DuckDB"),

  /** With the tables copied into its own storage in memory, which is not timed. */
  DUCKDB_LOADED("DuckDB, loaded");

  final String label;

  Engine(String label) {
    this.label = label;
  }

  public boolean isSkipstone() {
    return this == SKIPSTONE || this == UNCACHED;
  }

  public Connection connect() throws SQLException {
    if (isSkipstone()) {
      return DriverManager.getConnection(
          "jdbc:skipstone:" + (this == UNCACHED ? ";cache_size=0" : ""));
    }
    Connection connection =
        DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
    // Skipstone keeps parsed footers too.
    run(connection, "SET parquet_metadata_cache = true; SET TimeZone = 'UTC'");
    return connection;
  }

  /** Names an unpartitioned Delta table from which no file has been removed. */
  public void createView(Connection connection, String name, Path table) throws SQLException {
    String directory = table.toAbsolutePath().toString().replace("'", "''");
    name(
        connection,
        name,
        isSkipstone()
            ? "delta_scan('" + directory + "')"
            : "read_parquet('" + directory + "/*.parquet')");
  }

  /** Gives a name to the rows of a table function. */
  public void name(Connection connection, String name, String source) throws SQLException {
    run(
        connection,
        "CREATE "
            + (this == DUCKDB_LOADED ? "TABLE " : "VIEW ")
            + name
            + " AS SELECT * FROM "
            + source);
  }

  /** The bytes of data that the engine holds between statements. */
  public long heldBytes(Connection connection) throws SQLException {
    boolean isOurs = isSkipstone();
    long bytes = 0;
    for (List<@Nullable Object> row :
        run(connection, isOurs ? "SHOW CACHE" : "SELECT memory_usage_bytes FROM duckdb_memory()")
            .rows()) {
      bytes += ((Number) Objects.requireNonNull(row.get(isOurs ? 4 : 0))).longValue();
    }
    return this == UNCACHED ? 0 : bytes;
  }

  /** Runs statements, which semicolons separate, and reads every value of the last query. */
  public static Answer run(Connection connection, String script) throws SQLException {
    Answer answer = new Answer(List.of());
    for (String sql : script.strip().split(";")) {
      try (Statement statement = connection.createStatement()) {
        if (statement.execute(sql)) {
          try (ResultSet rows = statement.getResultSet()) {
            answer = Answer.read(rows);
          }
        }
      }
    }
    return answer;
  }
}
