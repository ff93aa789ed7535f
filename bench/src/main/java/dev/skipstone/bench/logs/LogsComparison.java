package dev.skipstone.bench.logs;

import dev.skipstone.bench.engine.Answer;
import dev.skipstone.bench.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Lands CloudTrail logs in both engines, and then times queries on their paths: in our table, in
 * typed columns, and in DuckDB's files of JSON text and of variants. All answers must agree.
 */
public final class LogsComparison {
  /** A path is in braces. It holds text, unless {@code #} marks a number. */
  private static final Map<String, String> QUERIES = new LinkedHashMap<>();

  private static final Pattern PATH = Pattern.compile("\\{(#?)([\\w.]+)}");

  /** Its fastest way that we found. It neither finds the events' times nor sorts by them. */
  static final String DUCKDB_LANDING =
      """
      SET preserve_insertion_order = false;
      COPY (SELECT unnest(json_extract(json, '$.Records[*]'))::%s AS event FROM read_json_objects('%s/*.gz'))
      TO '%s' (FORMAT parquet, COMPRESSION zstd)""";

  static {
    QUERIES.put("count a rare value", "SELECT count(*) FROM $t WHERE {errorCode} = 'AccessDenied'");
    QUERIES.put("one address", "SELECT count(*) FROM $t WHERE {sourceIPAddress} = '10.0.6.34'");
    QUERIES.put("a substring", "SELECT count(*) FROM $t WHERE {userAgent} LIKE '%/2.17 %'");
    QUERIES.put(
        "top calls", "SELECT {eventName}, count(*) FROM $t GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10");
    QUERIES.put(
        "users in a region",
        "SELECT {userIdentity.userName}, count(*) FROM $t WHERE {awsRegion} = 'eu-west-1' AND {userIdentity.type} = 'IAMUser' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10");
    QUERIES.put(
        "bytes by service",
        "SELECT {eventSource}, sum({#additionalEventData.bytesTransferredOut}) FROM $t GROUP BY 1 ORDER BY 1");
  }

  /** A way to keep the events, and to spell a path in it. */
  private record Form(String name, Connection engine, String table, UnaryOperator<String> path) {
    String sql(String query) {
      return PATH.matcher(query.replace("$t", table))
          .replaceAll(
              found ->
                  path.apply(found.group(2))
                      + (found.group(1).isEmpty() ? "::VARCHAR" : "::BIGINT"));
    }
  }

  private LogsComparison() {}

  /** Takes a directory, a number of events, and DuckDB's types to compare with: JSON, VARIANT. */
  public static void main(String[] arguments) throws IOException, SQLException {
    if (arguments.length < 2) {
      throw new IllegalArgumentException("Usage: LogsComparison DIRECTORY EVENTS [JSON] [VARIANT]");
    }
    int events = Integer.parseInt(arguments[1]);
    Path root = Path.of(arguments[0]).toAbsolutePath();
    Path raw = root.resolve("cloudtrail-" + events);
    if (!Files.exists(raw)) {
      CloudTrailFiles.write(raw, events);
    }
    Path out = Files.createTempDirectory(root, "landed");
    try (Connection ours = Engine.UNCACHED.connect();
        Connection theirs = Engine.DUCKDB.connect()) {
      System.out.printf(
          Locale.ROOT, "| Landing %,d MB of gzip | s | MB |%n|---|--:|--:|%n", megabytes(raw));
      land(
          "Skipstone",
          ours,
          "COPY INTO '%s' FROM '" + raw + "' FILEFORMAT = logs",
          out.resolve("table"));
      Form paths = new Form("Paths", ours, "'" + out + "/table'", path -> "event." + path);
      Engine.run(
          ours,
          "COPY ("
              + paths.sql(typedColumns())
              + ") TO '"
              + out
              + "/typed' (FORMAT delta, COMPRESSION zstd)");
      List<Form> forms =
          new ArrayList<>(
              List.of(
                  paths,
                  new Form(
                      "Typed columns", ours, "'" + out + "/typed'", path -> '"' + path + '"')));
      for (String type : List.of(arguments).subList(2, arguments.length)) {
        Path file = out.resolve(type + ".parquet");
        land("DuckDB, " + type, theirs, DUCKDB_LANDING.formatted(type, raw, "%s"), file);
        forms.add(
            new Form(
                "DuckDB, " + type,
                theirs,
                "'" + file + "'",
                type.equals("JSON") ? path -> "(event->>'\\$." + path + "')" : paths.path));
      }
      compare(forms);
    } finally {
      PathUtils.deleteDirectory(out);
    }
  }

  private static String typedColumns() {
    return QUERIES.values().stream()
        .flatMap(query -> PATH.matcher(query).results())
        .map(path -> path.group() + " AS \"" + path.group(2) + '"')
        .distinct()
        .collect(Collectors.joining(", ", "SELECT time, ", " FROM $t"));
  }

  private static void land(String label, Connection engine, String sql, Path target)
      throws IOException, SQLException {
    long start = System.nanoTime();
    Engine.run(engine, sql.replace("%s", target.toString()));
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %d |%n",
        label,
        (System.nanoTime() - start) / 1e9,
        megabytes(target));
  }

  private static void compare(List<Form> forms) throws SQLException {
    System.out.printf(
        "%n| ms | %s |%n|---|%s%n",
        forms.stream().map(Form::name).collect(Collectors.joining(" | ")),
        "--:|".repeat(forms.size()));
    for (Map.Entry<String, String> query : QUERIES.entrySet()) {
      StringBuilder row = new StringBuilder("| " + query.getKey() + " |");
      for (List<Double> times : timeByTurns(forms, query.getValue())) {
        row.append(
            String.format(
                Locale.ROOT, " %.1f |", times.stream().sorted().toList().get(times.size() / 2)));
      }
      System.out.println(row);
    }
  }

  /** Each form's milliseconds, for as many runs as fit in three seconds, and at least one. */
  private static List<List<Double>> timeByTurns(List<Form> forms, String query)
      throws SQLException {
    Answer expected = Engine.run(forms.get(0).engine, forms.get(0).sql(query));
    List<List<Double>> times = forms.stream().<List<Double>>map(form -> new ArrayList<>()).toList();
    for (int round = 0; round < 100; round++) {
      for (int i = 0; i < forms.size(); i++) {
        if (times.get(i).stream().mapToDouble(time -> time).sum() < 3000) {
          String sql = forms.get(i).sql(query);
          long start = System.nanoTime();
          Answer answer = Engine.run(forms.get(i).engine, sql);
          times.get(i).add((System.nanoTime() - start) / 1e6);
          answer
              .differenceFrom(expected)
              .ifPresent(
                  difference -> {
                    throw new IllegalStateException(sql + ": " + difference);
                  });
        }
      }
    }
    return times;
  }

  static long megabytes(Path path) throws IOException {
    try (Stream<Path> all = Files.walk(path)) {
      return all.mapToLong(file -> file.toFile().length()).sum() / 1_000_000;
    }
  }
}
