package dev.skipstone.sql.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.io.SkipstoneException;
import dev.skipstone.sql.DuckDbComparison;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/**
 * One sqllogictest file. DuckDB runs its statements, and the tables that they leave are copied to
 * Delta. DuckDB judges each answer; the suite does where DuckDB refuses the query or orders ties
 * otherwise.
 */
final class LogicScript {
  final List<String> wrong = new ArrayList<>();
  final List<String> refused = new ArrayList<>();
  int right;
  private int refusedByBoth;
  private int copies;
  private boolean stale;

  private LogicScript() {}

  static LogicScript run(String file, int oneIn, Path directory) throws Exception {
    LogicScript script = new LogicScript();
    try (InputStream text = ClassLoader.getSystemResourceAsStream("test/" + file);
        DuckDbComparison both = new DuckDbComparison()) {
      both.inDuckDb("SET threads = 1");
      int queries = 0;
      for (String block : new String(text.readAllBytes(), UTF_8).replace("\r", "").split("\n\n+")) {
        if (block.contains("onlyif ") || block.contains("skipif postgresql")) {
          continue;
        }
        List<String> lines =
            block
                .lines()
                .filter(line -> !line.startsWith("#") && !line.startsWith("skipif "))
                .toList();
        String header = lines.isEmpty() ? "" : lines.get(0);
        int results = lines.contains("----") ? lines.indexOf("----") : lines.size();
        String sql = lines.isEmpty() ? "" : String.join("\n", lines.subList(1, results));
        if (header.startsWith("statement ok") && !sql.contains(" INDEX ")) {
          both.inDuckDb(sql);
          script.stale = true;
        } else if (header.startsWith("query ") && queries++ % oneIn == 0) {
          script.copyTables(both, directory);
          script.judge(
              both,
              sql,
              header.split(" "),
              lines.subList(Math.min(results + 1, lines.size()), lines.size()));
        }
      }
    }
    return script;
  }

  private void copyTables(DuckDbComparison both, Path directory) {
    for (Object row : stale ? both.inDuckDb("SHOW TABLES") : List.of()) {
      Object name = ((List<?>) row).get(0);
      Path table = directory.resolve("table" + copies++);
      both.inDuckDb("COPY %s TO '%s.parquet'".formatted(name, table));
      both.skipstone()
          .execute("COPY (FROM '%s.parquet') TO '%1$s' (FORMAT delta)".formatted(table));
      both.skipstone()
          .execute("CREATE OR REPLACE VIEW %s AS FROM delta_scan('%s')".formatted(name, table));
    }
    stale = false;
  }

  private void judge(DuckDbComparison both, String sql, String[] header, List<String> recorded)
      throws Exception {
    List<Object> expected = null;
    try {
      expected = both.inDuckDb(sql);
    } catch (IllegalStateException duckDbRefuses) {
      // Then only the recorded answer can judge.
    }
    List<Object> actual;
    try {
      actual = both.inSkipstone(sql);
    } catch (SkipstoneException refusal) {
      if (expected == null) {
        refusedByBoth++;
      } else {
        refused.add(sql + "\n  " + refusal.getMessage());
      }
      return;
    }
    boolean ordered = header[2].equals("nosort") && sql.contains("ORDER BY");
    boolean sameRows = expected == null || sorted(actual).equals(sorted(expected));
    if (sameRows
        && ((expected != null && (!ordered || actual.equals(expected)))
            || isRecorded(actual, header, recorded))) {
      right++;
    } else {
      wrong.add(
          "%s\n  gave %.200s\n  not %.200s"
              .formatted(sql, actual, expected == null ? recorded : expected));
    }
  }

  private static List<String> sorted(List<Object> rows) {
    return rows.stream().map(Object::toString).sorted().toList();
  }

  private static boolean isRecorded(List<Object> rows, String[] header, List<String> recorded)
      throws Exception {
    List<String> lines = new ArrayList<>();
    for (Object row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < header[1].length(); i++) {
        line.append(format(((List<?>) row).get(i), header[1].charAt(i))).append('\n');
      }
      lines.add(line.toString());
    }
    if (header[2].equals("rowsort")) {
      Collections.sort(lines);
    }
    List<String> values = new ArrayList<>(String.join("", lines).lines().toList());
    if (header[2].equals("valuesort")) {
      Collections.sort(values);
    }
    byte[] digest =
        MessageDigest.getInstance("MD5").digest((String.join("\n", values) + "\n").getBytes(UTF_8));
    return recorded.equals(values)
        || recorded.equals(
            List.of(values.size() + " values hashing to " + HexFormat.of().formatHex(digest)));
  }

  private static String format(Object value, char type) {
    if (value instanceof BigDecimal number && type != 'T') {
      return type == 'I'
          ? number.toBigInteger().toString()
          : String.format(Locale.ROOT, "%.3f", number);
    }
    return value == null ? "NULL" : value.toString().isEmpty() ? "(empty)" : value.toString();
  }

  @Override
  public String toString() {
    return "%d right, %d wrong, %d refused by Skipstone alone, %d refused by both"
        .formatted(right, wrong.size(), refused.size(), refusedByBoth);
  }
}
