package dev.skipstone.bench.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.Skipstone;
import dev.skipstone.bench.engine.Engine;
import dev.skipstone.cli.sample.SampleTable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a person waits for: each engine starts afresh, rests, and answers every query once. */
public final class FirstRunComparison {
  private static final int STARTS = 5;
  private static final Duration REST = Duration.ofSeconds(3);
  private static final EventQuery[] QUERIES = EventQuery.values();

  private FirstRunComparison() {}

  /** One start of an engine, which gives the milliseconds of each query. */
  private interface Session {
    double[] run() throws IOException, InterruptedException;
  }

  /** Takes the launcher, and a directory for the table. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    String launcher = arguments[0];
    String directory = arguments[1];
    Path table = samplesIn(directory).events();
    new ProcessBuilder(launcher, "--prepare-fast-start").start().waitFor();
    Map<String, Session> sessions = new LinkedHashMap<>();
    sessions.put("Command line", () -> atPrompt(launcher, table));
    sessions.put("JDBC", () -> inNewJvm(directory, Engine.SKIPSTONE, false));
    sessions.put("JDBC with `warmUp`", () -> inNewJvm(directory, Engine.SKIPSTONE, true));
    sessions.put("DuckDB", () -> inNewJvm(directory, Engine.DUCKDB, false));
    Map<String, List<double[]>> times = new LinkedHashMap<>();
    for (int start = 0; start < STARTS; start++) {
      for (Map.Entry<String, Session> session : sessions.entrySet()) {
        times
            .computeIfAbsent(session.getKey(), name -> new ArrayList<>())
            .add(session.getValue().run());
      }
    }
    System.out.println("| First run, ms | " + String.join(" | ", times.keySet()) + " |");
    System.out.println("|---|" + "--:|".repeat(times.size()));
    for (EventQuery query : QUERIES) {
      System.out.print("| " + query.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " |");
      for (List<double[]> starts : times.values()) {
        double[] sorted =
            starts.stream().mapToDouble(run -> run[query.ordinal()]).sorted().toArray();
        System.out.printf(Locale.ROOT, " %.0f |", sorted[STARTS / 2]);
      }
      System.out.println();
    }
  }

  private static Samples samplesIn(String directory) {
    return new Samples(Path.of(directory).toAbsolutePath(), SampleTable.DEFAULT_ROWS);
  }

  private static double[] atPrompt(String launcher, Path table)
      throws IOException, InterruptedException {
    Process shell =
        new ProcessBuilder(launcher, "--format", "jsonl")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    double[] times = new double[QUERIES.length];
    try (BufferedReader out = shell.inputReader(UTF_8);
        Writer in = shell.outputWriter(UTF_8)) {
      ask("CREATE VIEW events AS SELECT * FROM delta_scan(" + Samples.quote(table) + ")", in, out);
      Thread.sleep(REST.toMillis());
      for (EventQuery query : QUERIES) {
        long start = System.nanoTime();
        ask(query.sql, in, out);
        times[query.ordinal()] = (System.nanoTime() - start) / 1e6;
      }
    }
    shell.waitFor();
    return times;
  }

  private static void ask(String sql, Writer in, BufferedReader out) throws IOException {
    in.write(sql + ";\nSELECT 0 AS end_of_rows;\n");
    in.flush();
    if (out.lines().noneMatch(line -> line.contains("end_of_rows"))) {
      throw new IOException("The command line ended at: " + sql);
    }
  }

  private static double[] inNewJvm(String directory, Engine engine, boolean warmsUp)
      throws IOException, InterruptedException {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Embedder.class.getName(),
                directory,
                engine.name(),
                Boolean.toString(warmsUp))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String printed = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    if (jvm.waitFor() != 0) {
      throw new IOException(engine + " failed.");
    }
    return Arrays.stream(printed.strip().split("\\s+")).mapToDouble(Double::parseDouble).toArray();
  }

  /** A program with default JVM settings. */
  public static final class Embedder {
    private Embedder() {}

    public static void main(String[] arguments) throws SQLException {
      try (Connection connection = samplesIn(arguments[0]).connect(Engine.valueOf(arguments[1]))) {
        if (Boolean.parseBoolean(arguments[2])) {
          connection.unwrap(Skipstone.class).warmUp(REST);
        }
        for (EventQuery query : QUERIES) {
          long start = System.nanoTime();
          Engine.run(connection, query.sql);
          System.out.println((System.nanoTime() - start) / 1e6);
        }
      }
    }
  }
}
