package dev.skipstone.sql.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.layout.WriteSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest extends Scratch {
  @Test
  void eachModeTreatsAnExistingTableItsOwnWay() {
    assertThat(run("COPY (SELECT 1 AS n) TO $p (FORMAT delta)")).isEqualTo(1);
    assertRefused("COPY (SELECT 2 AS n) TO $p (FORMAT delta)", "already a table");
    assertThat(run("COPY (SELECT 3 AS n) TO $p (FORMAT delta, MODE 'ignore')")).isZero();
    run("COPY (SELECT 4 AS n) TO $p (FORMAT delta, MODE 'append')");
    assertThat(rows("SELECT n FROM $t ORDER BY n")).containsExactly("1", "4");
    run("COPY (SELECT n + 1 AS n FROM $t) TO $p (FORMAT delta, MODE 'overwrite')");
    assertThat(rows("SELECT n FROM $t ORDER BY n")).containsExactly("2", "5");
    run("COPY (SELECT 'x' AS s) TO $p (FORMAT delta, MODE 'replace')");
    assertThat(rows("SELECT s FROM $t")).containsExactly("x");
    assertThat(rows("SELECT n FROM delta_scan($p, version => 1) ORDER BY n"))
        .containsExactly("1", "4");
  }

  @Test
  void createsAndInsertsByPositionListAndName() {
    run(
        "CREATE TABLE t (id BIGINT, day DATE, note VARCHAR) USING delta PARTITIONED BY (day) LOCATION $p");
    run("INSERT INTO t VALUES (1, '2024-02-29', 'a')");
    run("INSERT INTO t (note, id) VALUES ('b', 2)");
    run("INSERT INTO t BY NAME SELECT 3 AS ID");
    assertThat(rows("SELECT * FROM t ORDER BY id"))
        .containsExactly("1 2024-02-29 a", "2 null b", "3 null null");
    assertRefused("INSERT INTO t VALUES (1)", "1 values for the 3 columns");
    assertRefused("INSERT INTO t VALUES (1, 'soon', 'a')", "column day", "soon");
    run("CREATE OR REPLACE TABLE t AS SELECT count(*) AS n FROM t");
    run("INSERT OVERWRITE t SELECT n + 1 FROM t");
    assertThat(rows("SELECT * FROM t")).containsExactly("4");
    assertThat(query("DESCRIBE HISTORY t"))
        .extracting(row -> row.get("operation"))
        .containsExactly(
            "WRITE",
            "CREATE OR REPLACE TABLE AS SELECT",
            "WRITE",
            "WRITE",
            "WRITE",
            "CREATE TABLE");
  }

  @Test
  void matchesColumnsAndFieldsByNameAndRefusesWhatDoesNotFit() {
    run(
        "COPY (SELECT 1 AS id, {'ip': 'a', 'port': 1} AS src, [{'x': 1, 'y': 2}] AS l) TO $p (FORMAT delta)");
    String append = "COPY (SELECT %s) TO $p (FORMAT delta, MODE 'append')";
    run(
        append.formatted(
            "{'port': 2::BIGINT, 'IP': 'b'} AS src, 2::BIGINT AS id, [{'y': 4, 'x': 3}] AS l"));
    run(append.formatted("{'port': 3} AS src"));
    assertThat(rows("SELECT id, src.ip, src.port, l[1].x FROM $t ORDER BY 3"))
        .containsExactly("1 a 1 1", "2 b 2 3", "null null 3 null");
    assertRefused(append.formatted("1 AS idd"), "column idd", "Did you mean id?");
    assertRefused(append.formatted("1.5 AS id"), "column id", "INTEGER");
    assertRefused(append.formatted("{'port': 'x'} AS src"), "column src.port", "VARCHAR");
    assertRefused(append.formatted("{'port': 1, 'mac': 1} AS src"), "column src.mac");
    assertRefused(append.formatted("5000000000 AS id"), "column id");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      count(*) FROM range(1)               |                                 | Rename it with AS
      1 AS a, 2 AS A                       |                                 | two columns named
      INTERVAL 1 DAY AS a                  |                                 | column a
      1 AS a, 2 AS day                     | , PARTITION_BY (dai)            | Did you mean day?
      1 AS a                               | , PARTITION_BY (a)              | every column
      1 AS a, '' AS b                      | , PARTITION_BY (b)              | empty string
      1 AS a, 'infinity'::TIMESTAMP AS b   | , PARTITION_BY (b)              | 1 to 9999
      1 AS a                               | , COMPRESSION lzo               | snappy
      1 AS a                               | , BLOOM_FILTER_COLUMNS (z)      | bloom filter for z
      1 AS a                               | , MODE 'merge'                  | 'append'
      """)
  void aRefusedNewTableLeavesNothing(String select, String options, String message) {
    assertRefused(
        "COPY (SELECT " + select + ") TO $p (FORMAT delta" + Objects.toString(options, "") + ")",
        message);
    assertThat(table).doesNotExist();
  }

  @Test
  void aWriteThatFailsLateLeavesTheTableAsItWas() {
    run("SET target_file_size = '16KB'");
    String copy =
        "COPY (SELECT (i * 20000)::INTEGER AS n, i % 3 AS p FROM range(200000) r(i)) TO $p (FORMAT delta, MODE 'append', PARTITION_BY (p))";
    assertRefused(copy, "INTEGER");
    assertThat(table).doesNotExist();
    run(copy.replace("200000", "10"));
    assertRefused(copy, "INTEGER");
    assertThat(rows("SELECT count(n) FROM $t")).containsExactly("10");
  }

  @Test
  void aTableDoesNotAdoptOtherFilesButIgnoresWhatAKilledWriteLeft() throws IOException {
    Files.createDirectories(table);
    Files.writeString(table.resolve("part-" + UUID.randomUUID() + ".parquet"), "half");
    Path notes = Files.writeString(table.resolve("notes.txt"), "mine");
    assertRefused("COPY (SELECT 1 AS n) TO $p (FORMAT delta)", "notes.txt");
    Files.delete(notes);
    run("COPY (SELECT 1 AS n) TO $p (FORMAT delta)");
    assertThat(rows("SELECT n FROM $t")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'a/b=c %20+?#:東京'",
        "repeat('é', 300)",
        "NULL::VARCHAR",
        "true",
        "-7::TINYINT",
        "-0.05::DECIMAL(20,2)",
        "0.1::FLOAT",
        "'NaN'::DOUBLE",
        "'-Infinity'::DOUBLE",
        "DATE '0001-01-01'",
        "TIMESTAMP '1969-12-31 23:59:59.999999'",
        "TIMESTAMPTZ '2024-03-01 10:00:00.000001+02'"
      })
  void partitionValuesSurvive(String value) {
    run("SET time_zone = 'Asia/Tokyo'");
    run("COPY (SELECT 1 AS n, " + value + " AS p) TO $p (FORMAT delta, PARTITION_BY (p))");
    assertThat(rows("SELECT n FROM $t WHERE p IS NOT DISTINCT FROM " + value)).containsExactly("1");
  }

  @Test
  void manyPartitionsGetOneFileEachInLittleMemory() throws IOException {
    run("SET memory_limit = '12MB'");
    run(
        "COPY (SELECT i, i % 200 AS p, repeat('x', 40) || i AS s FROM range(400000) r(i)) TO $p (FORMAT delta, PARTITION_BY (p))");
    assertThat(actions(0, "add")).hasSize(200);
    assertThat(
            rows("SELECT count(*), sum(i) FROM $t WHERE p = i % 200 AND s = repeat('x', 40) || i"))
        .containsExactly("400000 79999800000");
  }

  @Test
  void filesComeOutNearTheTargetSize() throws IOException {
    run("SET target_file_size = '256KB'");
    run(
        "COPY (SELECT i * 7919 AS n FROM range(600000) r(i)) TO $p (FORMAT delta, COMPRESSION none)");
    assertThat(actions(0, "add"))
        .map(add -> add.get("size").asLong())
        .allMatch(size -> size < 384 << 10)
        .filteredOn(size -> size < 170 << 10)
        .hasSizeLessThan(2);
  }

  @Test
  void statisticsAreRoundedOutwardsOrLeftOut() throws IOException {
    run(
        "COPY (SELECT TIMESTAMPTZ '1969-12-31 23:59:59.000250Z' AS ts, repeat('z', 40) AS s, {'x': x} AS f, 0.00000001::DECIMAL(30,8) AS d FROM (VALUES (1e0), ('NaN'::DOUBLE)) v(x)) TO $p (FORMAT delta)");
    assertThat(statistics(0))
        .isEqualTo(
            ("{'numRecords':2,'minValues':{'ts':'1969-12-31T23:59:59.000Z','s':'%sz','d':0.00000001},"
                    + "'maxValues':{'ts':'1969-12-31T23:59:59.001Z','s':'%1$s{','d':0.00000001},'nullCount':{'ts':0,'s':0,'f':{'x':0},'d':0}}")
                .formatted("z".repeat(31)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      'delta.dataSkippingNumIndexedCols' = '3'      | {'a':0,'s':{'x':0}}
      'delta.dataSkippingStatsColumns' = '`S`.y, b' | {'s':{'y':0},'b':0}
      """)
  void propertiesChooseTheColumnsWithStatistics(String property, String nullCounts)
      throws IOException {
    run(
        "CREATE TABLE t LOCATION $p TBLPROPERTIES ("
            + property
            + ") AS SELECT 1 AS a, [1] AS l, {'x': 1, 'y': 2} AS s, 3 AS b");
    assertThat(statistics(0)).endsWith("'nullCount':" + nullCounts + "}");
  }

  @Test
  void laterWritesKeepTheBloomFiltersOfTheFirst() {
    String select = "SELECT {'id': i * 2} AS s FROM range(1000) r(i)";
    run(
        "COPY ("
            + select
            + ") TO $p (FORMAT delta, BLOOM_FILTER_COLUMNS (s.id), COMPRESSION zstd)");
    run("INSERT INTO $p " + select);
    run("SET skipping = 'blooms'");
    assertThat(read("SELECT * FROM $t WHERE s.id = 501").files()).isZero();
    assertThat(read("SELECT * FROM $t WHERE s.id = 500").files()).isEqualTo(2);
  }

  @Test
  void enforcesNotNull() throws IOException {
    run(
        "CREATE TABLE t (id INTEGER NOT NULL, p INTEGER NOT NULL, l INTEGER[]) PARTITIONED BY (p) LOCATION $p");
    Files.writeString(
        commit(0),
        Files.readString(commit(0)).replace("containsNull\\\":true", "containsNull\\\":false"));
    assertRefused("INSERT INTO t VALUES (NULL, 1, [1])", "column id, which is NOT NULL");
    assertRefused("INSERT INTO t VALUES (1, NULL, [1])", "column p, which is NOT NULL");
    assertRefused("INSERT INTO t VALUES (1, 1, [1, NULL])", "column l.element, which is NOT NULL");
    assertThat(run("INSERT INTO t VALUES (1, 1, [1])")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "minWriterVersion":2 | "minWriterVersion":7,"writerFeatures":["futureThing"] | futureThing
      "minWriterVersion":2 | "minWriterVersion":7,"writerFeatures":["rowTracking"] | rowTracking
      "configuration":{}   | "configuration":{"delta.constraints.c":"n > 0"}       | checkConstraints
      "configuration":{}   | "configuration":{"delta.appendOnly":"true"}           | delta.appendOnly
      """)
  void refusesWhatItDoesNotHonourByName(String from, String to, String name) throws IOException {
    run("COPY (SELECT 1 AS n) TO $p (FORMAT delta)");
    Files.writeString(commit(0), Files.readString(commit(0)).replace(from, to));
    assertRefused("INSERT OVERWRITE $p VALUES (2)", name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"name", "id"})
  void writesColumnMappedTables(String mode) throws IOException {
    run(
        "CREATE TABLE t PARTITIONED BY (p) LOCATION $p TBLPROPERTIES ('delta.columnMapping.mode' = '"
            + mode
            + "') AS SELECT {'a b': 1} AS s, 'x' AS p");
    run("INSERT INTO t VALUES ({'a b': 2}, 'y')");
    assertThat(rows("SELECT s.\"a b\", p FROM t ORDER BY p")).containsExactly("1 x", "2 y");
    assertThat(read("SELECT * FROM t WHERE s.\"a b\" = 2").files()).isEqualTo(1);
    assertThat(statistics(1)).contains("col-").doesNotContain("a b");
  }

  @Test
  void aCheckpointStandsForTheCommitsBeforeItAndDeletesNone() throws IOException {
    run(
        "CREATE TABLE t LOCATION $p TBLPROPERTIES ('delta.checkpointInterval' = '2', 'delta.logRetentionDuration' = 'interval 1 millisecond') AS SELECT -1 AS n");
    run("INSERT OVERWRITE t VALUES (1)");
    for (int n = 2; n <= 4; n++) {
      run("INSERT INTO t VALUES (" + n + ")");
    }
    assertThat(json(table.resolve("_delta_log/_last_checkpoint")).get("version").asInt())
        .isEqualTo(4);
    for (int version = 0; version < 4; version++) {
      Files.delete(commit(version));
    }
    Path moved = Files.move(table, directory.resolve("moved"));
    table = moved;
    assertThat(rows("SELECT n FROM $t ORDER BY n")).containsExactly("1", "2", "3", "4");
    assertThat(read("SELECT n FROM $t WHERE n = 2").files()).isEqualTo(1);
    assertThat(
            rows(
                "SELECT count(add), count(remove) FROM read_parquet('"
                    + moved
                    + "/_delta_log/00000000000000000004.checkpoint.parquet')"))
        .containsExactly("4 1");
  }

  @Test
  void copiesToOneParquetFile() {
    run(
        "COPY (SELECT i FROM range(5000) r(i) ORDER BY i DESC) TO $p (FORMAT parquet, ROW_GROUP_SIZE 1000, COMPRESSION gzip)");
    assertThat(rows("SELECT sum(i) FROM read_parquet($p)")).containsExactly("12497500");
    assertThat(read("SELECT * FROM read_parquet($p) WHERE i = 7").rowGroups()).isEqualTo(1);
  }

  @Test
  void writesArrowBatches() {
    try (dev.skipstone.Result source =
        db.query("SELECT i, {'half': i % 2} AS s, i % 3 AS p FROM range(10000) r(i)")) {
      assertThat(
              db.write(
                  source.arrow(), WriteSpec.to(table.toString()).withPartitionBy(List.of("p"))))
          .isEqualTo(10000);
    }
    assertThat(rows("SELECT sum(i), sum(s.half), count(DISTINCT p) FROM $t"))
        .containsExactly("49995000 5000 3");
  }
}
