package dev.skipstone.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.skipstone.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlline.SqlLine;

class JdbcToolsTest {
  @TempDir Path directory;

  @Test
  void hikariPoolsConnectionsThatShareACatalog() throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setDataSourceClassName(SkipstoneDataSource.class.getName());
    config.addDataSourceProperty("url", "jdbc:skipstone:" + directory.resolve("names.json"));
    config.setMaximumPoolSize(2);
    config.setAutoCommit(false);
    try (HikariDataSource pool = new HikariDataSource(config);
        Connection first = pool.getConnection();
        Connection second = pool.getConnection()) {
      first
          .createStatement()
          .execute("CREATE VIEW logs AS SELECT * FROM " + Fixtures.logs(directory.resolve("logs")));
      ResultSet rows = second.prepareStatement("SELECT count(*) FROM logs").executeQuery();
      rows.next();
      assertThat(rows.getLong(1)).isEqualTo(400);
    }
  }

  @Test
  void sqlLineBrowsesAndQueries() throws IOException {
    Path script =
        Files.writeString(
            directory.resolve("script.sql"),
            """
        CREATE VIEW logs AS SELECT * FROM %s;
        !tables
        !columns logs
        !primarykeys logs
        !typeinfo
        !dbinfo
        SELECT id, peer FROM logs WHERE id = 123;
        """
                .formatted(Fixtures.logs(directory.resolve("logs"))));
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    SqlLine sqlLine = new SqlLine();
    sqlLine.setOutputStream(output);
    sqlLine.setErrorStream(output);
    String[] arguments = {
      "-u",
      "jdbc:skipstone:",
      "-n",
      "",
      "-p",
      "",
      "--outputformat=csv",
      "--historyfile=" + directory.resolve("history"),
      "--run=" + script
    };
    SqlLine.Status status = sqlLine.begin(arguments, InputStream.nullInputStream(), false);
    assertThat(output.toString(UTF_8))
        .contains("'logs','VIEW'", "STRUCT(ip VARCHAR)", "10.0.0.123")
        .doesNotContain("Error");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
