package dev.skipstone.sql.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Result;
import dev.skipstone.Skipstone;
import dev.skipstone.scan.table.ScanReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers share the rows of a row group that is large. */
class LargeRowGroupTest {
  private static final int ROWS = 1_500_000;

  @TempDir static Path directory;

  @BeforeAll
  static void writeOneRowGroup() {
    try (Skipstone db = Skipstone.open()) {
      db.execute(
          "COPY (SELECT i, nullif(i * 7919 %% 1000003, 5) AS x, [i, i %% 7] AS pair FROM range(%d) r(i) ORDER BY i) TO '%s/one.parquet' (ROW_GROUP_SIZE %1$d)"
              .formatted(ROWS, directory));
    }
  }

  @Test
  void rowsKeepTheirOrderWhereItShows() {
    try (Skipstone db = Skipstone.open(Map.of("threads", "16"))) {
      db.execute("CREATE VIEW t AS FROM '%s/one.parquet' WHERE x > 0".formatted(directory));
      try (Result ends = db.query("SELECT first(i), last(i) FROM t")) {
        assertThat(ends.toList().get(0).values()).containsExactly(1L, ROWS - 1L);
      }
      try (Result rows = db.query("SELECT i, x FROM t WHERE x < 1000")) {
        assertThat(rows.toList().stream().map(row -> (Long) row.values().get(0)).toList())
            .hasSizeGreaterThan(1000)
            .isSorted();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "x % 3 = 1", "i NOT BETWEEN 200000 AND 900000 AND x > 1000"})
  void everyRowIsReadOnceAndTheRowGroupIsCountedOnce(String filter) {
    List<List<Object>> outcomes = new ArrayList<>();
    for (int threads : new int[] {1, 2, 16}) {
      try (Skipstone db = Skipstone.open()) {
        db.execute("SET threads = " + threads);
        try (Result result =
            db.query(
                "SELECT count(*), sum(i), sum(x), sum(pair[2]) FROM '%s/one.parquet' WHERE %s"
                    .formatted(directory, filter))) {
          List<?> answer = result.toList().get(0).values();
          ScanReport scan = result.summary().scans().get(0);
          assertThat(scan.read().rowGroups()).isOne();
          assertThat(scan.read().pages()).isLessThanOrEqualTo(scan.total().pages());
          outcomes.add(List.of(answer, scan.rowsKept(), scan.rowsScanned(), scan.read().files()));
        }
      }
    }
    assertThat(outcomes).containsOnly(outcomes.get(0));
  }
}
