package dev.skipstone.bench.sigma;

import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.bench.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Times a rule set in Skipstone and in DuckDB, and checks that each rule matches the same events.
 * DuckDB takes minutes, so it runs once. Skipstone's first run includes starting the JVM's compiler
 * and reading the rules.
 */
public final class SigmaComparison {
  private SigmaComparison() {}

  /** Takes a directory of rules, a number of events, and any number of {@link DuckDbForm}s. */
  public static void main(String[] arguments) throws IOException, SQLException {
    if (arguments.length < 2) {
      throw new IllegalArgumentException(
          "Usage: SigmaComparison RULES EVENTS [" + DuckDbForm.USAGE + "]...");
    }
    String rules = arguments[0];
    long rows = Long.parseLong(arguments[1]);
    try (Skipstone db = Skipstone.open()) {
      Path file = launches(db, rules, rows);
      Map<String, RuleMatches> ours = Map.of();
      for (String run : List.of("first run", "second run", "third run")) {
        long start = System.nanoTime();
        ours = inSkipstone(db, file, rules);
        report("Skipstone, " + run, start);
      }
      Map<String, String> conditions = conditions(db, file, rules);
      System.out.printf(
          Locale.ROOT,
          "%,d events; %,d of %,d rules match, %,d times, with the checksum %x%n",
          rows,
          ours.size(),
          conditions.size(),
          ours.values().stream().mapToLong(RuleMatches::events).sum(),
          ours.toString().hashCode());
      for (String form : List.of(arguments).subList(2, arguments.length)) {
        if (!inDuckDb(form, file, conditions).equals(ours)) {
          throw new IllegalStateException("Skipstone and DuckDB disagree.");
        }
      }
    }
  }

  /** A Parquet file of {@link ProcessEvents}, which is made once. */
  static Path launches(Skipstone db, String rules, long rows) throws IOException {
    Path file =
        Files.createDirectories(Path.of("target/sigma"))
            .resolve("events-" + rows + ".parquet")
            .toAbsolutePath();
    if (!Files.exists(file)) {
      // The rules' SQL, which the events are made from, needs a table with their columns.
      ProcessEvents.write(db, file.toString(), 1, List.of(""));
      Collection<String> conditions = conditions(db, file, rules).values();
      Files.delete(file);
      ProcessEvents.write(db, file.toString(), rows, conditions);
    }
    return file;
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

  private static Map<String, RuleMatches> inSkipstone(Skipstone db, Path file, String rules) {
    Map<String, RuleMatches> found = new TreeMap<>();
    for (Row rule :
        db.query(
            "SELECT rule_id, count(*), sum(event.id) FROM sigma_scan(?, rules => ?, mapping => 'none') GROUP BY 1",
            file.toString(),
            rules)) {
      found.put(
          String.valueOf(rule.get(0)),
          new RuleMatches(
              Long.parseLong(String.valueOf(rule.get(1))),
              Long.parseLong(String.valueOf(rule.get(2)))));
    }
    return found;
  }

  private static Map<String, RuleMatches> inDuckDb(
      String name, Path file, Map<String, String> conditions) throws SQLException {
    DuckDbForm form = DuckDbForm.named(name);
    try (Connection duckDb = Engine.DUCKDB.connect()) {
      long start = System.nanoTime();
      form.load(duckDb, file, conditions.values());
      report("DuckDB, " + name + ", loading", start);
      start = System.nanoTime();
      Map<String, RuleMatches> found = form.run(duckDb, conditions);
      report("DuckDB, " + name + ", queries", start);
      return found;
    }
  }

  private static void report(String label, long start) {
    System.out.printf(Locale.ROOT, "%s: %.2f s%n", label, (System.nanoTime() - start) / 1e9);
  }
}
