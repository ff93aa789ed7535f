package dev.skipstone.sql.skipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Result;
import dev.skipstone.Skipstone;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.sql.DuckDbComparison;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The law: neither skipping nor the cache changes an answer, whatever the table's history and its
 * indexes' state.
 */
class SkippingPropertyTest {
  private static final List<String> INDEXES =
      List.of(
          "BLOOMFILTER INDEX ON t FOR COLUMNS (i, x, d, wide, ts, lower(s), n.k, tags)",
          "BLOOMFILTER INDEX ON t FOR COLUMNS (u OPTIONS (fpp = 0.3), day)",
          "TEXT INDEX ON t FOR COLUMNS (s, u)",
          "CIDR INDEX ON t FOR COLUMNS (ip)",
          "MINMAX INDEX ON t FOR COLUMNS (u, x, d, n.k, n.p)");

  @TempDir Path directory;
  private final Map<String, Long> bytesRemoved = new HashMap<>();

  private final Skipstone plain = Skipstone.open(Map.of("skipping", "none", "cache_size", "0"));
  private final Skipstone uncached = Skipstone.open(Map.of("cache_size", "0"));
  private final SkipstoneRuntime apart = SkipstoneRuntime.builder().build();
  private final Skipstone tiny = Skipstone.open(Map.of("cache_size", "24KB"), apart);

  @AfterEach
  void close() {
    List.of(plain, uncached, tiny).forEach(Skipstone::close);
    apart.close();
  }

  /** {@code -Dseeds=200} runs more. */
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 3));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void skippingOnSkippingOffAndDuckDbAgree(long seed) throws Exception {
    Random random = new Random(seed);
    try (DuckDbComparison both = new DuckDbComparison()) {
      RandomTable table = new RandomTable(directory, random);
      IntStream.range(0, 7).forEach(i -> table.append());
      compare(both, table, table.versions().size() - 1, random, 150);
      assertThat(Stream.of("partitions", "file_statistics", "row_groups", "pages", "cache"))
          .allMatch(stage -> bytesRemoved.get(stage) > 0);
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void indexesNeverChangeAnAnswer(long seed) throws Exception {
    Random random = new Random(1000 + seed);
    try (DuckDbComparison both = new DuckDbComparison()) {
      RandomTable table = new RandomTable(directory, random);
      table.append();
      table.append();
      both.skipstone().execute("CREATE VIEW t AS SELECT * FROM delta_scan('" + directory + "')");
      INDEXES.forEach(index -> both.skipstone().execute("CREATE " + index));
      for (int step = 0; step < 10; step++) {
        switch (random.nextInt(9)) {
          case 0 -> table.deleteRows();
          case 1 -> table.compact();
          case 2 -> table.swapNames();
          case 3 -> table.widenType();
          case 4 -> damageSegment(random);
          case 5 -> table = recreate(random);
          default -> table.append();
        }
        if (random.nextBoolean()) {
          both.skipstone().execute("REFRESH INDEXES ON '" + directory + "'");
        }
        int latest = table.versions().size() - 1;
        compare(
            both, table, random.nextInt(4) == 0 ? random.nextInt(latest + 1) : latest, random, 20);
      }
    }
  }

  private void compare(
      DuckDbComparison both, RandomTable table, int version, Random random, int count) {
    // A remote store has its own way of sharing out and fetching row groups.
    String location = (random.nextInt(3) == 0 ? "distant://host" : "") + directory;
    both.inDuckDb("CREATE OR REPLACE TABLE t AS " + table.versions().get(version));
    for (Skipstone db : List.of(plain, uncached, both.skipstone(), tiny)) {
      db.execute(
          "CREATE OR REPLACE VIEW t AS SELECT * FROM delta_scan('%s', version => %d)"
              .formatted(location, version));
    }
    RandomQueries queries = new RandomQueries(random);
    for (int i = 0; i < count; i++) {
      boolean hasOracle = i % 10 != 0;
      String sql = hasOracle ? queries.query() : queries.subnetQuery();
      List<Object> unskipped = DuckDbComparison.rowsOf(plain, sql);
      Map.of("with skipping", uncached, "with a cache", both.skipstone(), "with a tiny cache", tiny)
          .forEach(
              (how, db) ->
                  assertThat(DuckDbComparison.rowsOf(db, sql))
                      .as("%s: %s", how, sql)
                      .containsExactlyInAnyOrderElementsOf(unskipped));
      if (hasOracle) {
        assertThat(unskipped)
            .as("against DuckDB: %s", sql)
            .containsExactlyInAnyOrderElementsOf(both.inDuckDb(sql));
      }
      try (Result result = both.skipstone().query(sql)) {
        result.toList();
        result
            .summary()
            .scans()
            .forEach(
                scan ->
                    scan.removed()
                        .forEach(
                            (stage, amount) ->
                                bytesRemoved.merge(stage, amount.bytes(), Long::sum)));
      }
    }
  }

  /** A new table in the old one's place, with the same file names and perhaps the same id. */
  private RandomTable recreate(Random random) throws IOException {
    for (Path file : filesBelow(directory)) {
      if (!file.startsWith(directory.resolve("_skipstone"))) {
        Files.delete(file);
      }
    }
    RandomTable table = new RandomTable(directory, random);
    table.append();
    return table;
  }

  private void damageSegment(Random random) throws IOException {
    List<Path> segments =
        filesBelow(directory).stream().filter(file -> file.toString().endsWith(".seg")).toList();
    Path segment = segments.get(random.nextInt(segments.size()));
    byte[] bytes = Files.readAllBytes(segment);
    bytes[random.nextInt(bytes.length)] ^= 0x10;
    Files.write(segment, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, 1 + bytes.length / 2));
  }

  private static List<Path> filesBelow(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
