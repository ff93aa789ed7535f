package dev.skipstone.hunt.indicator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Result;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.io.type.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sweeps of the same events as typed columns and as raw logs, with an index and without. */
class IndicatorScanTest {
  private static final int FILES = 4;
  private static final List<String> TABLES = List.of("typed", "landed");

  @TempDir static Path directory;
  private static Skipstone db;
  private static Skipstone plain;

  /** Each file has 500 events. */
  @BeforeAll
  static void createTables() {
    db = Skipstone.open(Map.of("cache_size", "0"));
    plain = Skipstone.open(Map.of("skipping", "none"));
    for (int file = 0; file < FILES; file++) {
      String rows =
          """
          (SELECT TIMESTAMPTZ '2026-03-01 00:00:00Z' + INTERVAL 1 MINUTE * n AS time,
                  {'ip': '10.' || n // 250 || '.' || n %% 250 || '.7', 'v6': printf('2001:DB8:%%x::%%04x', 4096 + n, n)} AS peer,
                  'GET https://cdn.W' || n || '.example:443/p/' || n || '?q=1 by u' || n || '@corp.example' AS message,
                  ['MD5=' || upper(md5(n::VARCHAR)), if(n = 1234, 'www.xn--bcher-kva.example', NULL)] AS tags
           FROM range(%d, %d) r(n))"""
              .formatted(500 * file, 500 * file + 500);
      db.execute("COPY " + rows + " TO " + path("typed") + " (FORMAT delta, MODE append)");
      db.execute("COPY " + rows + " TO " + path("raw/" + file + ".jsonl") + " (FORMAT jsonl)");
      db.execute("COPY INTO " + path("landed") + " FROM " + path("raw") + " FILEFORMAT = logs");
    }
    TABLES.forEach(table -> db.execute("CREATE SEARCH INDEX ON " + path(table)));
  }

  @AfterAll
  static void close() {
    db.close();
    plain.close();
  }

  private static String path(String name) {
    return "'" + directory.resolve(name) + "'";
  }

  private static String scan(String tables, String feed, String options) throws IOException {
    Path file = Files.writeString(Files.createTempFile(directory, "feed", ".txt"), feed);
    return "indicator_scan(" + tables + ", indicators => '" + file + "'" + options + ")";
  }

  private static List<String> lines(Result result) {
    return result.toList().stream()
        .map(row -> row.values().stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          10[.]4[.]234[.]7                    | ip      | peer.ip | 1    | 1
          2001:db8:14d2:0:0:0:0:4d2           | ip      | peer.v6 | 1    | 1
          10.4.0.0/17                         | network | peer.ip | 128  | 1
          2001:db8:14d2::/48                  | network | peer.v6 | 1    | 1
          0.0.0.0/1                           | network | peer.ip | 2000 | 4
          w1234.example                       | domain  | message | 1    | 1
          bücher.example                      | domain  | tags[2] | 1    | 1
          hxxp://cdn.w1234.example/p          | url     | message | 1    | 1
          U1234@corp.example                  | email   | message | 1    | 1
          81dc9bdb52d04dc20036dbd8313ed055    | hash    | tags[1] | 1    | 1
          """)
  void anIndexSkipsFilesAndChangesNoAnswer(
      String indicator, String kind, String field, int count, long files) throws IOException {
    for (String table : TABLES) {
      String sql =
          "SELECT kind, field, time FROM " + scan(path(table), indicator, "") + " ORDER BY time";
      try (Result result = db.query(sql)) {
        assertThat(lines(result))
            .as(table)
            .hasSize(count)
            .isEqualTo(lines(plain.query(sql)))
            .allMatch(line -> line.startsWith(kind + " " + field + " 2026"));
        assertThat(result.summary().scans().get(0).read().files()).as(table).isEqualTo(files);
      }
    }
  }

  @Test
  void aLongFeedSkipsFilesToo() throws IOException {
    String feed =
        IntStream.range(1999, 4000)
            .mapToObj(n -> "w" + n + ".example")
            .collect(Collectors.joining("\n"));
    for (String table : TABLES) {
      try (Result result = db.query("SELECT indicator FROM " + scan(path(table), feed, ""))) {
        assertThat(lines(result)).containsExactly("w1999.example");
        assertThat(result.summary().scans().get(0).read().files()).as(table).isOne();
      }
    }
  }

  @Test
  void aRowForEachTableEventFieldAndIndicator() throws IOException {
    String both = "[" + path("typed") + ", " + path("landed") + "]";
    try (Result result =
        db.query("FROM " + scan(both, "w7.example\n10.0.7.7\nnonsense\n10.0.7.0/24", ""))) {
      List<Row> rows = result.toList();
      assertThat(result.columns())
          .map(Field::name)
          .containsExactly("table", "indicator", "kind", "field", "time", "event");
      assertThat(rows)
          .map(row -> row.get("table") + " " + row.get("indicator"))
          .hasSize(6)
          .doesNotHaveDuplicates();
      assertThat(rows)
          .allSatisfy(row -> assertThat(row.get("event")).asString().contains("u7@corp.example"));
      assertThat(result.warnings()).singleElement().asString().contains(".txt:3: 'nonsense'");
    }
  }

  @Test
  void timesChooseEvents() throws IOException {
    for (String table : TABLES) {
      String sweep =
          scan(
              path(table),
              "corp.example",
              ", since => '2026-03-01 01:00:00Z', until => '2026-03-01 02:00:00Z'");
      try (Result result = db.query("SELECT count(*) FROM " + sweep)) {
        assertThat(lines(result)).containsExactly("60");
        assertThat(result.summary().scans().get(0).read().files()).isOne();
      }
    }
    db.execute("CREATE VIEW odd AS SELECT n AS seen, 'a.example' AS host FROM range(100) r(n)");
    assertThat(
            lines(db.query("SELECT count(*), count(time) FROM " + scan("'odd'", "a.example", ""))))
        .containsExactly("100 0");
    String timed =
        scan(
            "'odd'",
            "a.example",
            ", time_column => 'seen', time_unit => 's', since => '1970-01-01 00:01:00Z'");
    assertThat(lines(db.query("SELECT count(time) FROM " + timed))).containsExactly("40");
    String untimed = scan("'odd'", "a.example", ", since => '7d'");
    assertThatThrownBy(() -> db.query("FROM " + untimed).toList())
        .hasMessageContaining("time_column");
  }
}
