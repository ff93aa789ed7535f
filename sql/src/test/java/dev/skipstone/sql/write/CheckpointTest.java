package dev.skipstone.sql.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.SkipstoneRuntime;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a checkpoint holds. */
class CheckpointTest extends Scratch {
  private static final String DOMAIN =
      "{\"domainMetadata\":{\"domain\":\"%s\",\"configuration\":\"{}\",\"removed\":%s}}\n";

  @Test
  void aRemovedDomainIsDropped() throws IOException {
    run(
        "CREATE TABLE t (n INT) LOCATION $p TBLPROPERTIES ('delta.checkpointInterval' = '3', 'delta.feature.domainMetadata' = 'supported')");
    Files.writeString(commit(1), DOMAIN.formatted("kept", false) + DOMAIN.formatted("gone", false));
    Files.writeString(commit(2), DOMAIN.formatted("gone", true));
    run("INSERT INTO t VALUES (1)");
    assertThat(rows("SELECT domainMetadata.domain" + from(3, "domainMetadata")))
        .containsExactly("kept");
  }

  @Test
  void eachApplicationKeepsItsNewestTransactionFromOneCheckpointToTheNext() throws IOException {
    String txn = "{\"txn\":{\"appId\":\"%s\",\"version\":%d}}\n";
    run("CREATE TABLE t (n INT) LOCATION $p TBLPROPERTIES ('delta.checkpointInterval' = '2')");
    Files.writeString(commit(1), txn.formatted("a", 1) + txn.formatted("b", 2));
    run("INSERT INTO t VALUES (1)");
    Files.writeString(commit(3), txn.formatted("a", 3));
    run("INSERT INTO t VALUES (2)");
    assertThat(rows("SELECT txn.appId, txn.version" + from(4, "txn")))
        .containsExactlyInAnyOrder("a 3", "b 2");
  }

  @Test
  void tombstonesAndTagsLastFromOneCheckpointToTheNext() {
    run(
        "CREATE TABLE t LOCATION $p TBLPROPERTIES ('delta.checkpointInterval' = '1') AS SELECT i AS n FROM range(9) r(i)");
    run("INSERT INTO t VALUES (4)");
    run("OPTIMIZE t ZORDER BY (n)");
    run("INSERT INTO t VALUES (5)");
    assertThat(rows("SELECT count(*)" + from(3, "remove"))).containsExactly("2");
    assertThat(rows("SELECT count(*), count(\"add\".tags)" + from(3, "add")))
        .containsExactly("2 1");
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false", "false,", "true,"})
  void statisticsHaveTheFormsThatTheTableAsksFor(boolean json, Boolean asked) {
    run(
        "CREATE TABLE t (n INT, p DATE) PARTITIONED BY (p) LOCATION $p TBLPROPERTIES ('delta.checkpointInterval' = '1', 'delta.checkpoint.writeStatsAsJson' = '%s'%s)"
            .formatted(
                json, asked == null ? "" : ", 'delta.checkpoint.writeStatsAsStruct' = " + asked));
    run("INSERT INTO t VALUES (1, '2024-01-01')");
    run("INSERT INTO t VALUES (2, NULL)");

    boolean struct = asked == null ? !json : asked;
    String type = rows("SELECT typeof(\"add\")" + from(2, "add")).get(0);
    assertThat(type.contains("stats VARCHAR")).as(type).isEqualTo(json);
    assertThat(type.contains("stats_parsed")).as(type).isEqualTo(struct);
    assertThat(type.contains("partitionValues_parsed")).as(type).isEqualTo(struct);
    SkipstoneRuntime.shared().clearCache();
    assertThat(rows("SELECT * FROM t ORDER BY n")).containsExactly("1 2024-01-01", "2 null");
    assertThat(rows("SELECT count(*), max(n) FROM t")).containsExactly("2 2");
    run("SET skipping = 'file_statistics'"); // Or the footers would answer.
    assertThat(read("SELECT count(*), max(n) FROM t").files()).isEqualTo(json || struct ? 0 : 2);
  }

  @Test
  void parsedStatisticsKeepEveryDigitFromOneCheckpointToTheNext() {
    run(
        """
        CREATE TABLE t PARTITIONED BY (p) LOCATION $p TBLPROPERTIES (
          'delta.checkpointInterval' = '1', 'delta.checkpoint.writeStatsAsJson' = 'false')
        AS SELECT 12345678901234567890.123456::DECIMAL(38, 6) AS d, 0.1::FLOAT AS f, [1] AS l,
          {'s': '東京', 'ts': TIMESTAMP '1969-12-31 23:59:59.123', 'b': 'x'::BLOB} AS n, 7 AS p""");
    run("INSERT INTO t (p) VALUES (8)");
    run("INSERT INTO t (p) VALUES (9)");
    assertThat(
            rows(
                "SELECT s.minValues::VARCHAR, s.nullCount::VARCHAR FROM (SELECT \"add\".stats_parsed AS s"
                    + from(2, "add")
                    + " AND \"add\".partitionValues_parsed.p = 7)"))
        .containsExactly(
            "{'d': 12345678901234567890.123456, 'f': 0.1, 'n': {'s': 東京, 'ts': '1969-12-31 23:59:59.123'}} {'d': 0, 'f': 0, 'n': {'s': 0, 'ts': 0, 'b': 0}}");
  }

  @Test
  void aFormIsTrueOrFalse() {
    assertRefused(
        "CREATE TABLE t (n INT) LOCATION $p TBLPROPERTIES ('delta.checkpoint.writeStatsAsJson' = 'no')",
        "Give true or false");
  }

  private String from(long version, String kind) {
    return " FROM read_parquet('%s/_delta_log/%020d.checkpoint.parquet') WHERE \"%s\" IS NOT NULL"
        .formatted(table, version, kind);
  }
}
