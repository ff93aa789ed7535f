package dev.skipstone.sql.skipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Result;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Aggregates that a log cannot answer, but footers can. */
class FooterSummariesTest {
  @TempDir static Path directory;

  @BeforeAll
  static void writeTables() {
    String rows =
        "SELECT i % 3 AS p, TIMESTAMPTZ '2025-01-01' + INTERVAL 1 MICROSECOND * (i * 7919 % 100003) AS t,"
            + " CASE WHEN i > 2500 THEN i END AS late, NULL::INTEGER AS nothing, i / 7 AS real,"
            + " CASE WHEN i % 5 > 0 THEN {'n': nullif(i % 77, 76)} END AS s FROM range(6000) r(i) ORDER BY i";
    try (Skipstone db = Skipstone.open()) {
      db.execute("COPY (" + rows + ") TO '" + directory + "/d' (FORMAT delta, PARTITION_BY (p))");
      db.execute("COPY (" + rows + ") TO '" + directory + "/f.parquet' (ROW_GROUP_SIZE 1000)");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT min(t), max(t), count(*) FROM '$/d'                               | false
          SELECT p, max(t), count(late) FROM '$/d' WHERE p < 2 GROUP BY p ORDER BY p | false
          SELECT min(late), max(nothing), count(nothing), count(*) FROM '$/f.parquet' | false
          SELECT min(s.n), max(s.n), count(s.n) FROM '$/f.parquet'                 | false
          SELECT max(t) FROM 'distant://host$/f.parquet'                           | false
          SELECT count(s) FROM '$/f.parquet'                                       | true
          SELECT max(t) FROM '$/f.parquet' WHERE late % 2 = 0                      | true
          SELECT min(real) FROM '$/f.parquet'                                      | true
          """)
  void theAnswerIsThatOfAScan(String text, boolean readsPages) {
    String sql = text.replace("$", directory.toString());
    try (Skipstone db = Skipstone.open(Map.of("cache_size", "0"));
        Skipstone plain = Skipstone.open(Map.of("skipping", "none"));
        Result result = db.query(sql)) {
      List<Row> rows = result.toList();
      assertThat(rows.stream().map(Row::values).toList())
          .isEqualTo(plain.query(sql).stream().map(Row::values).toList());
      assertThat(result.summary().scans().get(0).read().pages() > 0).isEqualTo(readsPages);
    }
  }
}
