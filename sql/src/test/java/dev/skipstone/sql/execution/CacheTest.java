package dev.skipstone.sql.execution;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Result;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.scan.table.ScanReport;
import dev.skipstone.sql.DuckDbComparison;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the column cache keeps, what it spares, and who may see it. */
class CacheTest {
  private static final int ROWS = 200_000;

  @TempDir static Path directory;

  private final SkipstoneRuntime runtime = SkipstoneRuntime.builder().memoryBytes(32 << 20).build();
  private final Skipstone db = Skipstone.open(Map.of(), runtime);
  private final Skipstone uncached = Skipstone.open(Map.of("cache_size", "0"), runtime);

  @BeforeAll
  static void writeFiles() throws Exception {
    try (DuckDbComparison both = new DuckDbComparison()) {
      String rows =
          "SELECT i, i * 7919 % 1000003 AS x, md5(i::VARCHAR) AS hash, 'host-' || i % 50 AS host,"
              + " {'port': i % 999, 'tags': ['a', 'b' || i % 3]} AS peer, nullif(i % 1000, 7) / 100 AS price"
              + " FROM range("
              + ROWS
              + ") r(i) ORDER BY i";
      both.skipstone()
          .execute(
              "COPY (%s) TO '%s/paged.parquet' (ROW_GROUP_SIZE 50000)".formatted(rows, directory));
      // One row group, and no page index.
      both.inDuckDb(
          "COPY (%s) TO '%s/whole.parquet' (ROW_GROUP_SIZE %d, WRITE_BLOOM_FILTER false)"
              .formatted(rows, directory, ROWS));
      both.skipstone()
          .execute(
              "COPY (SELECT to_json(peer)::VARIANT AS v FROM (%s)) TO '%s/variant.parquet'"
                  .formatted(rows, directory));
      for (int file = 0; file < 12; file++) {
        both.skipstone()
            .execute(
                "COPY (SELECT (i + %d) * 2654435761 %% 4294967291 AS x FROM range(25000) r(i)) TO '%s/part%1$d.parquet'"
                    .formatted(file, directory));
      }
    }
  }

  @AfterEach
  void close() {
    runtime.close();
  }

  private record Run(List<Object> rows, ScanReport scan) {
    long bytesRead() {
      return scan.read().bytes();
    }
  }

  private static Run run(Skipstone connection, String sql) {
    try (Result result = connection.query(sql.replace("$", directory.toString()))) {
      List<Object> rows =
          result.toList().stream()
              .<Object>map(Row::values)
              .sorted(Comparator.comparing(Object::toString))
              .toList();
      return new Run(rows, result.summary().scans().get(0));
    }
  }

  private Run checked(String sql) {
    Run cached = run(db, sql);
    assertThat(cached.rows().equals(run(uncached, sql).rows())).as(sql).isTrue();
    return cached;
  }

  private static long heldBytes(Skipstone connection) {
    return connection.query("SHOW CACHE").stream().mapToLong(row -> (Long) row.get("bytes")).sum();
  }

  @ParameterizedTest
  @ValueSource(strings = {"$", "distant://host$"})
  void anotherQuestionOfTheSameColumnsReadsNothing(String place) {
    String table = " FROM '" + place + "/paged.parquet'";
    checked(
        "SELECT host, sum(x), max(price), max(peer.tags[2])"
            + table
            + " WHERE x % 2 = 0 GROUP BY 1");
    Run second =
        checked(
            "SELECT max(host), min(x), count(price), min(peer.tags[1])"
                + table
                + " WHERE x % 3 = 0");

    assertThat(second.bytesRead()).isZero();
    assertThat(second.scan().bytesFromCache()).isPositive();
    assertThat(second.scan().read().files()).isOne();
    assertThat(db.query("SHOW CACHE").toList())
        .allMatch(row -> row.get("rows").equals((long) ROWS) && row.get("hit_rate").equals(0.5))
        .extracting(row -> row.get("column_name"))
        .containsExactly("host", "peer.tags", "price", "x");
  }

  @Test
  void aLargeColumnIsKeptAfterAScanButNotAfterALookup(@TempDir Path root) {
    String file = "'" + root + "/large.parquet'";
    uncached.execute(
        "COPY (SELECT i, i * 2654435761 % 4294967291 * 2147483647 AS x FROM range(500000) r(i)) TO "
            + file
            + " (ROW_GROUP_SIZE 500000)");
    checked("SELECT x FROM " + file + " WHERE i = 77");
    checked("SELECT bit_xor(x) FROM " + file);
    assertThat(checked("SELECT bit_or(x) FROM " + file).bytesRead()).isGreaterThan(1 << 20);
    assertThat(checked("SELECT bit_and(x) FROM " + file).bytesRead()).isZero();
  }

  @Test
  void thePathsOfVariantsAreCachedAsColumns() {
    checked("SELECT sum(v:port::BIGINT) FROM '$/variant.parquet'");
    assertThat(checked("SELECT avg(v:port::BIGINT) FROM '$/variant.parquet'").bytesRead()).isZero();
  }

  @Test
  void aFileWithoutAPageIndexSkipsFinelyFromTheSecondQueryOn() {
    assertThat(
            checked("SELECT i FROM '$/whole.parquet' WHERE i BETWEEN 5 AND 9").scan().rowsScanned())
        .isEqualTo(ROWS);
    ScanReport range =
        checked("SELECT i FROM '$/whole.parquet' WHERE i BETWEEN 70000 AND 70100").scan();
    assertThat(range.rowsScanned()).isEqualTo(4096);
    assertThat(range.removed().get("cache").bytes()).isPositive();

    checked("SELECT 1 FROM '$/whole.parquet' WHERE hash = md5('1')");
    Run lookup = checked("SELECT 1 FROM '$/whole.parquet' WHERE hash = md5('123456')");
    assertThat(lookup.rows()).hasSize(1);
    assertThat(lookup.scan().rowsScanned()).isLessThan(ROWS / 5);

    db.execute("SET skipping = 'pages'");
    assertThat(checked("SELECT i FROM '$/whole.parquet' WHERE i = 70000").scan().rowsScanned())
        .isEqualTo(ROWS);
  }

  @Test
  void aNeedleReadsNoMoreThanWithoutTheCacheAndKeepsOnlyPagesThatAreNeededAgain() {
    String needle = "SELECT hash, host FROM '$/paged.parquet' WHERE i = ";
    run(uncached, needle + 77_000);
    Amount without = run(uncached, needle + 77_000).scan().read();

    assertThat(checked(needle + 77_000).scan().read()).isEqualTo(without);
    assertThat(db.query("SHOW CACHE").toList())
        .extracting(row -> row.get("column_name"))
        .containsExactly("i");
    assertThat(checked(needle + 77_001).scan().read().pages()).isLessThan(without.pages());
    assertThat(checked(needle + 77_002).bytesRead()).isZero();
  }

  @Test
  void cachedAndUncachedBlocksMixInOneScan() {
    for (int i = 1000; i < ROWS; i += 37_000) {
      db.execute("CACHE SELECT * FROM '%s/paged.parquet' WHERE i = %d".formatted(directory, i));
    }
    Run mixed = checked("SELECT * FROM '$/paged.parquet' WHERE x % 11 = 0");
    assertThat(mixed.bytesRead()).isPositive();
    assertThat(mixed.scan().bytesFromCache()).isPositive();
    checked("SELECT * FROM '$/paged.parquet' WHERE x % 12 = 0");
    assertThat(checked("SELECT * FROM '$/paged.parquet' WHERE x % 10 = 0").bytesRead()).isZero();
    checked("SELECT * FROM '$/paged.parquet' ORDER BY x DESC LIMIT 7");
  }

  @Test
  void oneScanOfALargeTableDisplacesNothing() {
    db.execute("SET cache_size = '300KB'");
    checked("SELECT sum(x) FROM '$/part0.parquet'");
    checked("SELECT sum(x) FROM '$/part[1-9].parquet'");
    assertThat(checked("SELECT sum(x) FROM '$/part0.parquet'").bytesRead()).isZero();
    assertThat(heldBytes(db)).isLessThanOrEqualTo(300 << 10);
  }

  @Test
  void aLoopOverTwiceTheCacheGainsAndANewFavouriteGetsIn() {
    db.execute("SET cache_size = '520KB'");
    for (int round = 0; round < 4; round++) {
      ScanReport scan = checked("SELECT sum(x) FROM '$/part[0-9].parquet'").scan();
      assertThat(round == 0 || 3 * scan.bytesFromCache() > 2 * scan.read().bytes()).isTrue();
    }
    checked("SELECT sum(x) FROM '$/part11.parquet'");
    checked("SELECT sum(x) FROM '$/part11.parquet'");
    assertThat(checked("SELECT sum(x) FROM '$/part11.parquet'").bytesRead()).isZero();
  }

  @Test
  void theCacheGivesItsMemoryToAStatementThatNeedsIt() {
    db.execute("CACHE TABLE '" + directory + "/paged.parquet'");
    db.execute("CACHE TABLE '" + directory + "/whole.parquet'");
    assertThat(heldBytes(db)).isGreaterThan(12 << 20);

    Context statement = new Context(Settings.defaults(), runtime);
    try (Reservation table = new Reservation(statement.memory(), "a test")) {
      assertThat(table.tryResize(24 << 20)).isTrue();
      assertThat(heldBytes(db)).isBetween(1L, 8L << 20);
    }
  }

  @Test
  void whatIsNotWorthKeepingStaysInItsFileAndCacheSaysSo(@TempDir Path root) {
    db.execute(
        "COPY (SELECT i, i || repeat(' and so on', 30) AS line, i::DECIMAL(38, 0) * 10000000000000000000 AS wide FROM range(50000) r(i)) TO '%s/t.parquet' (COMPRESSION zstd)"
            .formatted(root));
    for (int run = 0; run < 2; run++) {
      try (Result held = db.query("CACHE TABLE '" + root + "/t.parquet'")) {
        assertThat(held.toList())
            .extracting(row -> row.get("column_name"))
            .contains("i")
            .doesNotContain("wide");
        assertThat(held.warnings())
            .satisfiesExactlyInAnyOrder(
                warning -> assertThat(warning).contains("line", "many times what the files do"),
                warning -> assertThat(warning).contains("wide", "over 18 digits"));
      }
    }
    checked("SELECT max(line), max(wide) FROM '" + root + "/t.parquet' WHERE i % 5003 = 7");
    String remote = "SELECT max(line) FROM 'distant://host" + root + "/t.parquet'";
    checked(remote);
    assertThat(checked(remote).bytesRead()).isZero();
  }

  @Test
  void itCanBeEmptiedShrunkAndTurnedOff() {
    String sum = "SELECT sum(x) FROM '$/part0.parquet'";
    checked(sum);
    assertThat(run(uncached, sum).scan().bytesFromCache()).isZero();
    db.execute("CLEAR CACHE");
    assertThat(checked(sum).bytesRead()).isPositive();
    db.execute("SET cache_size = 0");
    assertThat(heldBytes(db)).isZero();
    assertThatThrownBy(() -> db.execute("CACHE SELECT 1")).hasMessageContaining("cache_size is 0");
    assertThatThrownBy(() -> db.execute("SET cache_size = 'much'"))
        .hasMessageContaining("'auto', 0 or a size");
  }

  @Test
  void aConfinedConnectionNeitherSeesNorEmptiesWhatOthersCached(@TempDir Path root) {
    String sum = "SELECT sum(x) FROM '$/part0.parquet'";
    checked(sum);
    try (Skipstone confined =
        Skipstone.open(Map.of("allowed_roots", root.toString(), "cache_size", "1MB"), runtime)) {
      assertThatThrownBy(() -> run(confined, sum)).hasMessageContaining("allowed_roots");
      assertThat(heldBytes(confined)).isZero();
      confined.execute("CLEAR CACHE");
      confined.execute("SET cache_size = 0");
      assertThatThrownBy(() -> confined.execute("SET cache_size = '1GB'"))
          .hasMessageContaining("Cannot raise");
    }
    assertThat(checked(sum).bytesRead()).isZero();
  }

  @Test
  void aFileThatIsReplacedOrRemovedIsNotServed(@TempDir Path root) throws IOException {
    for (String name : List.of("t", "other")) {
      db.execute(
          "COPY (FROM (VALUES (1), (%d), (9)) v(x)) TO '%s/%s' (FORMAT delta, COMPRESSION uncompressed)"
              .formatted(name.length() + 1, root, name));
    }
    String sum = "SELECT sum(x) FROM delta_scan('" + root + "/t')";
    assertThat(run(db, sum).rows()).containsExactly(List.of(12L));

    Files.copy(dataFile(root.resolve("other")), dataFile(root.resolve("t")), REPLACE_EXISTING);
    assertThat(run(db, sum).rows()).containsExactly(List.of(16L));

    Files.delete(dataFile(root.resolve("t")));
    assertThatThrownBy(() -> run(db, sum)).isInstanceOf(SkipstoneException.class);
  }

  private static Path dataFile(Path table) throws IOException {
    try (Stream<Path> files = Files.list(table)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }
}
