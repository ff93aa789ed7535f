import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Writes, indexes and queries a Delta table in the working directory. */
public final class Embedder {
  private Embedder() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:skipstone:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          COPY (SELECT i AS id, {'ip': '10.0.0.' || i} AS peer FROM range(250) t(i))
          TO 'logs' (FORMAT delta, COMPRESSION zstd)\
          """);
      statement.execute("CREATE BLOOMFILTER INDEX ON 'logs' FOR COLUMNS (peer.ip)");
      try (ResultSet rows =
          statement.executeQuery(
              "SELECT id, peer.ip FROM delta_scan('logs') WHERE peer.ip = '10.0.0.42'")) {
        while (rows.next()) {
          System.out.println(rows.getLong("ID") + " " + rows.getString("IP"));
        }
      }
    }
  }
}
