package dev.skipstone.io.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.SkipstoneRuntime;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Adds whole statements to the contract, for stores whose tests have the JDBC driver. */
public abstract class TableOnStoreContract extends ObjectStoreContract {
  protected TableOnStoreContract(int serverPort, String timeoutSetting) {
    super(serverPort, timeoutSetting);
  }

  @Test
  protected void theDiskTierHoldsATableAndHidesNoCommit(@TempDir Path cache) throws SQLException {
    Properties options = new Properties();
    options.putAll(options());
    options.put("cache_directory", cache.toString());
    String table = "delta_scan('" + root + "')";
    String query = "SELECT sum(id) FROM " + table + " WHERE hash = md5('7')";
    try (Connection db = DriverManager.getConnection("jdbc:skipstone:", options);
        Statement sql = db.createStatement()) {
      String copy =
          "COPY (SELECT i AS id, md5(i::VARCHAR) AS hash FROM range(30000) t(i)) TO '" + root + "'";
      sql.execute(copy + " (FORMAT delta)");
      sql.execute("CREATE BLOOMFILTER INDEX ON '" + root + "' FOR COLUMNS (hash)");
      assertThat(withNothingInMemory(sql, query)).isEqualTo(7);
      relay.takeRequests();
      assertThat(withNothingInMemory(sql, query)).isEqualTo(7);
      assertThat(relay.takeRequests())
          .isNotEmpty()
          .noneMatch(request -> request.matches(".*\\.(parquet|json|seg)(\\?.*)?"));
      sql.execute(copy + " (FORMAT delta, MODE 'append')");
      assertThat(withNothingInMemory(sql, query)).isEqualTo(14);
    }
  }

  private static long withNothingInMemory(Statement sql, String query) throws SQLException {
    SkipstoneRuntime.shared().clearCache();
    try (ResultSet rows = sql.executeQuery(query)) {
      rows.next();
      return rows.getLong(1);
    }
  }

  @Test
  protected void writesIndexesAndQueriesADeltaTable() throws SQLException {
    Properties options = new Properties();
    options.putAll(options());
    try (Connection db = DriverManager.getConnection("jdbc:skipstone:", options);
        Statement sql = db.createStatement()) {
      sql.execute(
          "COPY (SELECT i AS id, 'a b' || (i % 3) AS part FROM range(300) t(i)) TO '"
              + root
              + "' (FORMAT delta, PARTITION_BY (part))");
      sql.execute("CREATE BLOOMFILTER INDEX ON '" + root + "' FOR COLUMNS (id)");
      try (ResultSet rows =
          sql.executeQuery("SELECT part FROM delta_scan('" + root + "') WHERE id = 100")) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString("part")).isEqualTo("a b1");
      }
    }
  }
}
