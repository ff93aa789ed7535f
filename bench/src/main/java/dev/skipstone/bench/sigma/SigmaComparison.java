package dev.skipstone.bench.sigma;

import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.bench.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Times a rule set in Skipstone and in DuckDB, and checks that each rule matches the same events. A
 * run takes seconds or minutes, so it is timed once, and Skipstone's first run is shown as well.
 */
public final class SigmaComparison {
  private static final Pattern LOWER = Pattern.compile("lower\\(\"(\\w+)\"\\)");

  /** The ways to give DuckDB the rules. All lower each column only once for a query. */
  private enum Form {
    /** One query, with aggregates for each rule. */
    ONE,
    /** A query for each rule. */
    MANY,
    /** A query for each rule, after loading the lowered columns into memory. */
    LOADED
  }

  private SigmaComparison() {}

  /**
   * Takes a directory of rules, a number of events, and DuckDB's forms: by default all, or none.
   */
  public static void main(String[] arguments) throws IOException, SQLException {
    if (arguments.length < 2) {
      throw new IllegalArgumentException(
          "Usage: SigmaComparison RULES EVENTS [one|many|loaded|none]...");
    }
    String rules = arguments[0];
    long rows = Long.parseLong(arguments[1]);
    Path file =
        Files.createDirectories(Path.of("target/sigma"))
            .resolve("events-" + rows + ".parquet")
            .toAbsolutePath();
    try (Skipstone db = Skipstone.open()) {
      if (!Files.exists(file)) {
        ProcessEvents.write(db, file.toString(), 1, List.of(""));
        Collection<String> conditions = conditions(db, file, rules).values();
        Files.delete(file);
        ProcessEvents.write(db, file.toString(), rows, conditions);
      }
      Map<String, String> ours = new TreeMap<>();
      for (String run : List.of("first run", "second run", "third run")) {
        long start = System.nanoTime();
        for (Row rule :
            db.query(
                "SELECT rule_id, count(*), sum(event.id) FROM sigma_scan(?, rules => ?, mapping => 'none') GROUP BY 1",
                file.toString(),
                rules)) {
          ours.put(String.valueOf(rule.get(0)), rule.get(1) + " " + rule.get(2));
        }
        report("Skipstone, " + run, start);
      }
      Map<String, String> conditions = conditions(db, file, rules);
      System.out.printf(
          Locale.ROOT,
          "%,d events; %,d of %,d rules match, %,d times%n",
          rows,
          ours.size(),
          conditions.size(),
          ours.values().stream().mapToLong(found -> Long.parseLong(found.split(" ")[0])).sum());
      List<String> asked = List.of(arguments).subList(2, arguments.length);
      for (Form form : Form.values()) {
        if ((asked.isEmpty() || asked.contains(form.name().toLowerCase(Locale.ROOT)))
            && !inDuckDb(form, file, conditions).equals(ours)) {
          throw new IllegalStateException("Skipstone and DuckDB disagree.");
        }
      }
    }
  }

  private static Map<String, String> conditions(Skipstone db, Path file, String rules) {
    Map<String, String> conditions = new TreeMap<>();
    for (Row rule :
        db.query(
            "SELECT rule_id, sql FROM sigma_rules(?, rules => ?, mapping => 'none') WHERE status = 'runs'",
            file.toString(),
            rules)) {
      String[] parts = String.valueOf(rule.get(1)).split(" WHERE ", 2);
      conditions.put(String.valueOf(rule.get(0)), parts.length == 2 ? parts[1] : "true");
    }
    return conditions;
  }

  /** For each rule that matches, the number of its events and the sum of their ids. */
  private static Map<String, String> inDuckDb(Form form, Path file, Map<String, String> conditions)
      throws SQLException {
    Set<String> lowered = new TreeSet<>();
    conditions
        .values()
        .forEach(
            sql ->
                LOWER
                    .matcher(sql)
                    .results()
                    .forEach(call -> lowered.add(call.group() + " AS lower_" + call.group(1))));
    List<String> ids = List.copyOf(conditions.keySet());
    List<String> tests =
        conditions.values().stream().map(sql -> LOWER.matcher(sql).replaceAll("lower_$1")).toList();
    Map<String, String> found = new TreeMap<>();
    try (Connection connection = Engine.DUCKDB.connect();
        Statement statement = connection.createStatement()) {
      long start = System.nanoTime();
      statement.execute(
          "CREATE "
              + (form == Form.LOADED ? "TABLE" : "VIEW")
              + " events AS SELECT *, "
              + String.join(", ", lowered)
              + " FROM read_parquet('"
              + file.toString().replace("'", "''")
              + "')");
      List<String> queries =
          form == Form.ONE
              ? List.of(
                  "SELECT "
                      + String.join(
                          ", ",
                          IntStream.range(0, tests.size())
                              .mapToObj(i -> "count(r" + i + "), sum(r" + i + ")")
                              .toList())
                      + " FROM (SELECT "
                      + String.join(
                          ", ",
                          IntStream.range(0, tests.size())
                              .mapToObj(i -> "CASE WHEN " + tests.get(i) + " THEN id END AS r" + i)
                              .toList())
                      + " FROM events)")
              : tests.stream()
                  .map(test -> "SELECT count(*), sum(id) FROM events WHERE " + test)
                  .toList();
      Iterator<String> rule = ids.iterator();
      for (String query : queries) {
        try (ResultSet row = statement.executeQuery(query)) {
          row.next();
          for (int column = 1; column < row.getMetaData().getColumnCount(); column += 2) {
            String id = rule.next();
            if (row.getLong(column) > 0) {
              found.put(id, row.getLong(column) + " " + row.getString(column + 1));
            }
          }
        }
      }
      report("DuckDB, " + form.name().toLowerCase(Locale.ROOT), start);
    }
    return found;
  }

  private static void report(String label, long start) {
    System.out.printf(Locale.ROOT, "%s: %.2f s%n", label, (System.nanoTime() - start) / 1e9);
  }
}
