package dev.skipstone.bench.engine;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Queries by name over Delta tables, each named as its folder, for both engines to run. */
public record Workload(List<Path> tables, Map<String, String> queries) {
  private static final int WARM_UP_RUNS = 3;
  private static final int TIMED_RUNS = 5;

  /** A line for each query on which the engines disagree. */
  public List<String> crossCheck() throws SQLException {
    List<String> differences = new ArrayList<>();
    try (Connection skipstone = connect(Engine.SKIPSTONE);
        Connection duckDb = connect(Engine.DUCKDB)) {
      for (Map.Entry<String, String> query : queries.entrySet()) {
        String sql = query.getValue();
        // Ties may fall either way, so a difference counts only if the unlimited rows differ too.
        String unlimited = sql.replaceFirst("(?i)\\sLIMIT \\d+\\s*;?\\s*$", "");
        Answer expected = Engine.run(duckDb, sql);
        // The first run may read the files, and the second what that has cached.
        List<Answer> answers = List.of(Engine.run(skipstone, sql), Engine.run(skipstone, sql));
        if (answers.stream().anyMatch(answer -> answer.differenceFrom(expected).isPresent())) {
          Engine.run(skipstone, unlimited)
              .sorted()
              .differenceFrom(Engine.run(duckDb, unlimited).sorted())
              .ifPresent(
                  difference -> differences.add("Query " + query.getKey() + ": " + difference));
        }
      }
    }
    return differences;
  }

  /**
   * Checks the answers, and prints the times. All queries share one JVM, as in a server, so the JIT
   * cannot tailor the operators to any of them.
   */
  public void compare() throws SQLException {
    List<String> differences = crossCheck();
    if (!differences.isEmpty()) {
      throw new IllegalStateException(
          "Skipstone and DuckDB disagree:\n" + String.join("\n", differences));
    }
    Engine[] engines = Engine.values();
    Connection[] connections = new Connection[engines.length];
    double[] logs = new double[engines.length];
    System.out.println(
        Stream.of(engines)
            .map(engine -> engine.label + ", ms")
            .collect(
                Collectors.joining(
                    " | ",
                    "| Query | ",
                    " | Lead | Lead without cache |\n|---|" + "--:|".repeat(engines.length + 2))));
    try {
      for (Engine engine : engines) {
        connections[engine.ordinal()] = connect(engine);
      }
      for (Map.Entry<String, String> query : queries.entrySet()) {
        double[] times = new double[engines.length];
        for (int i = 0; i < engines.length; i++) {
          times[i] = medianMillis(connections[i], query.getValue());
          logs[i] += Math.log(times[i]);
        }
        print(query.getKey(), times);
      }
      print(
          "Geometric mean",
          Arrays.stream(logs).map(sum -> Math.exp(sum / queries.size())).toArray());
      System.out.print("| Data held, MB |");
      for (Engine engine : engines) {
        System.out.print(" " + (engine.heldBytes(connections[engine.ordinal()]) >> 20) + " |");
      }
      System.out.println(" | |");
    } finally {
      for (Connection connection : connections) {
        if (connection != null) {
          connection.close();
        }
      }
    }
  }

  private Connection connect(Engine engine) throws SQLException {
    Connection connection = engine.connect();
    for (Path table : tables) {
      engine.createView(connection, table.getFileName().toString(), table);
    }
    return connection;
  }

  private static double medianMillis(Connection engine, String sql) throws SQLException {
    double[] times = new double[WARM_UP_RUNS + TIMED_RUNS];
    for (int run = 0; run < times.length; run++) {
      long start = System.nanoTime();
      Engine.run(engine, sql);
      times[run] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(times, WARM_UP_RUNS, times.length);
    return times[WARM_UP_RUNS + TIMED_RUNS / 2];
  }

  /** The leads are over DuckDB on the same files. */
  private static void print(String label, double[] times) {
    System.out.print("| " + label + " |");
    for (double time : times) {
      System.out.printf(Locale.ROOT, " %.0f |", time);
    }
    double theirs = times[Engine.DUCKDB.ordinal()];
    System.out.printf(
        Locale.ROOT,
        " %.2fx | %.2fx |%n",
        theirs / times[Engine.SKIPSTONE.ordinal()],
        theirs / times[Engine.UNCACHED.ordinal()]);
  }
}
