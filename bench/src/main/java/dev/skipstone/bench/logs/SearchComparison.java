package dev.skipstone.bench.logs;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;

/**
 * Times a search of every field of landed CloudTrail logs, with and without an index, beside DuckDB
 * on the same events as JSON text. Each run looks for another rare value. Then it times a sweep for
 * many indicators, of which one is rare or common and the rest are absent.
 */
public final class SearchComparison {
  private static final int INDICATORS = 100_000;
  private static final int RUNS = 7;
  private static final int INDEXED_RUNS = 60;

  /** Less than a search does: it heeds case, and takes a part of a word or a key too. */
  private static final String DUCKDB = "SELECT count(*) FROM '%s' WHERE contains(event, '%%s')";

  private static final String DUCKDB_EXACT =
      "SELECT count(*) FROM '%s' WHERE contains(lower(event), '%%s') AND regexp_matches(event, '(?i)(^|[^\\pL\\pN])\\Q%%1$s\\E([^\\pL\\pN]|$)')";

  private static final String RARE_IDS =
      "SELECT event.eventID::VARCHAR FROM '%s' ORDER BY hash(event.requestID::VARCHAR) LIMIT 400";

  private static final String ADDRESSES =
      "SELECT event.sourceIPAddress::VARCHAR AS ip FROM '%s' WHERE ip LIKE '10.%%' GROUP BY ip ORDER BY count(*) %s, hash(ip) LIMIT 20";

  private SearchComparison() {}

  /** Takes a directory, where the tables are made once, and a number of events. */
  public static void main(String[] arguments) throws IOException, SQLException {
    if (arguments.length != 2) {
      throw new IllegalArgumentException("Usage: SearchComparison DIRECTORY EVENTS");
    }
    Path root = Path.of(arguments[0], "search-" + arguments[1]).toAbsolutePath();
    Path table = root.resolve("table");
    Path text = root.resolve("text.parquet");
    try (Connection uncached = Engine.UNCACHED.connect();
        Connection cached = Engine.SKIPSTONE.connect();
        Connection theirs = Engine.DUCKDB.connect()) {
      if (!Files.exists(text)) {
        CloudTrailFiles.write(root.resolve("raw"), Integer.parseInt(arguments[1]));
        Engine.run(
            uncached, "COPY INTO '%s' FROM '%s/raw' FILEFORMAT = logs".formatted(table, root));
        Engine.run(
            theirs, LogsComparison.DUCKDB_LANDING.formatted("JSON", root.resolve("raw"), text));
      }
      if (Files.exists(table.resolve("_skipstone"))) {
        PathUtils.deleteDirectory(table.resolve("_skipstone"));
      }
      long tableSize = LogsComparison.megabytes(table);
      Iterator<String> rare = values(uncached, RARE_IDS.formatted(table)).iterator();
      Iterator<String> addresses = values(uncached, ADDRESSES.formatted(table, "ASC")).iterator();
      String common = values(uncached, ADDRESSES.formatted(table, "DESC")).get(0);
      String search = "SELECT count(*) FROM '%s' t WHERE search(t, '%%s')".formatted(table);
      String sweep =
          "SELECT count(*) FROM indicator_scan('%s', indicators => '%%s')".formatted(table);
      Supplier<String> feeds = () -> feed(root, addresses.next());
      System.out.printf("| | ms |%n|---|--:|%n");
      time("DuckDB, a substring in its case", theirs, DUCKDB.formatted(text), rare::next, 3);
      time("DuckDB, the same search", theirs, DUCKDB_EXACT.formatted(text), rare::next, 3);
      time("No index, no cache", uncached, search, rare::next, RUNS);
      time("Indicators, no cache", uncached, sweep, feeds, RUNS);
      time("No index", cached, search, rare::next, RUNS);
      time("Indicators", cached, sweep, feeds, RUNS);
      time("Indicators, one in many events", cached, sweep, () -> feed(root, common), 3);
      time("Building the index", uncached, "CREATE SEARCH INDEX ON '%s'", table::toString, 1);
      time("Index, no cache", uncached, search, rare::next, INDEXED_RUNS);
      time("Index", cached, search, rare::next, INDEXED_RUNS);
      time(
          "Index, whole events",
          cached,
          search.replace("count(*)", "event"),
          rare::next,
          INDEXED_RUNS);
      System.out.printf(
          Locale.ROOT,
          "%nThe table takes %d MB, and its index %d.%n",
          tableSize,
          LogsComparison.megabytes(table.resolve("_skipstone")));
    }
  }

  private static List<String> values(Connection ours, String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = ours.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  /** A new file each time, of addresses, networks, domains, URLs and hashes. */
  private static String feed(Path root, String occurring) {
    SplittableRandom random = new SplittableRandom();
    List<String> lines = new ArrayList<>(List.of(occurring));
    while (lines.size() < INDICATORS) {
      String host = Long.toString(random.nextLong(1L << 50), 36) + ".example";
      String network =
          (11 + random.nextInt(200)) + "." + random.nextInt(256) + "." + random.nextInt(256);
      String hash =
          HexFormat.of().toHexDigits(random.nextLong())
              + HexFormat.of().toHexDigits(random.nextLong());
      lines.addAll(
          List.of(
              network + "." + random.nextInt(256),
              network + ".0/24",
              host,
              "http://" + host + "/a",
              hash));
    }
    try {
      return Files.write(root.resolve("feed.txt"), lines).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void time(
      String label, Connection engine, String sql, Supplier<String> values, int runs)
      throws SQLException {
    double[] millis = new double[runs];
    for (int run = 0; run < runs; run++) {
      String statement = sql.formatted(values.get());
      long start = System.nanoTime();
      Answer answer = Engine.run(engine, statement);
      millis[run] = (System.nanoTime() - start) / 1e6;
      if (statement.startsWith("SELECT count")
          && answer.rows().get(0).get(0).toString().equals("0")) {
        throw new IllegalStateException(statement + " found nothing.");
      }
    }
    Arrays.sort(millis);
    System.out.printf(Locale.ROOT, "| %s | %,.0f |%n", label, millis[runs / 2]);
  }
}
