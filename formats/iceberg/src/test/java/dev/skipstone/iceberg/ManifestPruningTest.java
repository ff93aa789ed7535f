package dev.skipstone.iceberg;

import static dev.skipstone.iceberg.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.iceberg.manifest.Manifests;
import dev.skipstone.iceberg.metadata.Locations;
import dev.skipstone.iceberg.metadata.MetadataFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.scan.Filter;
import dev.skipstone.scan.table.ScanReport;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestPruningTest extends IcebergTestBase {
  private static final int MANIFESTS = 8;

  /** Manifest n has the partitions 20n and 20n + 10, each with one file of two rows. */
  private TestTable byTens(int format) {
    TestTable table =
        new TestTable(
            directory, format, SIMPLE, PartitionSpec.builderFor(SIMPLE).truncate("id", 10).build());
    for (int first = 0; first < 20 * MANIFESTS; first += 20) {
      table.append(
          List.of(
              row(first, "a"), row(first + 1, "b"), row(first + 10, "a"), row(first + 11, "b")));
    }
    return table;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      id = 41                      | 1 | [41]
      id IN (0, 151)               | 2 | [0, 151]
      id BETWEEN 31 AND 40         | 2 | [31, 40]
      id = 41 AND name LIKE '%b%'  | 1 | [41]
      id > 1000                    | 0 | []
      id IS NULL                   | 0 | []
      id = 41 OR name = 'c'        | 8 | [41]
      """)
  void readsOnlyTheManifestsThatCanMatch(String filter, int manifests, String ids) {
    TestTable table = byTens(2);
    assertThat(ids(table.scan("") + " WHERE " + filter)).isEqualTo(ids);
    assertThat(manifestsRead(table)).isEqualTo(manifests);
  }

  @Test
  void soDoJoinsAndQueriesWithoutSql() {
    TestTable table = byTens(1);
    assertThat(
            text(
                "SELECT a.id, b.id FROM "
                    + table.scan("")
                    + " a JOIN "
                    + table.scan("")
                    + " b USING (name) WHERE a.id = 0 AND b.id = 20"))
        .isEqualTo("[[0, 20]]");
    assertThat(db.table(directory.toString()).where(Filter.equal("id", 41)).plan().files())
        .hasSize(1);
    assertThat(manifestsRead(table)).isEqualTo(3);
  }

  @Test
  void aNarrowedScanLeavesTheTableWholeForEveryOtherUse() {
    TestTable table = byTens(2);
    db.execute("CREATE VIEW t AS SELECT * FROM " + table.scan(""));
    assertThat(
            text(
                "SELECT (SELECT count(*) FROM t WHERE id < 20), (SELECT max(id) FROM t WHERE id < 60), count(*) FROM t"))
        .isEqualTo("[[4, 51, 32]]");
    SkipstoneRuntime.shared().clearCache();
    assertThat(
            text(
                "WITH c AS MATERIALIZED (FROM t) SELECT count(*) FROM c a, c b WHERE a.id = 0 AND b.id > 100"))
        .isEqualTo("[[11]]");
    SkipstoneRuntime.shared().clearCache();
    assertThat(
            text(
                "SELECT count(*), count(b.id) FROM t a LEFT JOIN t b ON a.id = b.id AND a.id < 20"))
        .isEqualTo("[[32, 4]]");
    SkipstoneRuntime.shared().clearCache();
    assertThat(text("SELECT b.id FROM t a JOIN t b ON b.id = a.id + 100 WHERE a.id = 41"))
        .isEqualTo("[[141]]");
    SkipstoneRuntime.shared().clearCache();
    assertThat(ids("t WHERE id = 41")).isEqualTo("[41]");
    db.execute("CREATE BLOOMFILTER INDEX ON t FOR COLUMNS (name)");
    assertThat(text("DESCRIBE SKIPPING t")).containsIgnoringCase("bloomfilter 100%");
    SkipstoneRuntime.shared().clearCache();
    assertThat(ids("t WHERE id BETWEEN 120 AND 139 AND name = 'b'")).isEqualTo("[121, 131]");
    assertThat(report("SELECT * FROM t WHERE name = 'ab'").removed().get("indexes").files())
        .isEqualTo(2 * MANIFESTS);
  }

  @Test
  void withoutSkippingAllAreRead() {
    TestTable table = byTens(2);
    db.set("skipping", "none");
    assertThat(ids(table.scan("") + " WHERE id = 41")).isEqualTo("[41]");
    assertThat(manifestsRead(table)).isEqualTo(MANIFESTS);
  }

  @Test
  void reportsTheSameWhetherOrNotAManifestWasRead() {
    TestTable table = byTens(2);
    String sql = "SELECT * FROM " + table.scan("") + " WHERE id = 41";
    db.set("cache_size", "0");
    ScanReport cold = report(sql);
    assertReadsAsIceberg(table);
    ScanReport warm = report(sql);
    assertThat(cold.removed().get("partitions").files()).isEqualTo(2 * MANIFESTS - 1);
    assertThat(cold.removed()).isEqualTo(warm.removed());
    assertThat(cold.total()).isEqualTo(warm.total());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void readsTheDeletesOfItsPartitionsAndThoseOfNoPartition(int format) {
    TestTable table = byTens(format);
    List<List<DataFile>> late =
        Stream.of(200, 300)
            .map(id -> table.append(List.of(row(id, "a"), row(id + 1, "b"), row(id + 2, "c"))))
            .toList();
    late.forEach(files -> table.commit(List.of(), table.positionDeletes(files, 0)));
    table.table().updateSpec().removeField("id_trunc").commit();
    DataFile unpartitioned = table.write(List.of(row(0, ""))).get(0);
    table.commit(
        List.of(),
        List.of(table.equalityDeletes(unpartitioned, List.of("name"), List.of(row("b")))));

    assertThat(ids(table.scan("") + " WHERE id BETWEEN 200 AND 299")).isEqualTo("[202]");
    assertThat(manifestsRead(table)).isEqualTo(3);
    assertReadsAsIceberg(table);
  }

  /** Each group of values is one manifest. The first holds the row that is looked for. */
  @ParameterizedTest(name = "{1} of {0}: {3}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      double       | identity | 1,NaN;2;3                            | > 100                 | 1
      double       | identity | -0.0;2;3                             | = 0                   | 1
      int          | identity | 1,null;2;3                           | IS NULL               | 1
      string       | identity | a,😀;ｚ;b                            | > 'ｚ'                | 1
      string       | truncate | abcd,b;c;d                           | = 'abcd'              | 1
      int          | truncate | -2147483648,5;20;30                  | < 0                   | 1
      decimal(2,0) | truncate | -99,99;20;30                         | = 99                  | 1
      int          | bucket   | 34;7;-1                              | = 34                  | 1
      date         | month    | 1969-12-31,1960-01-01;2024-01-01;2025-01-01 | = '1969-12-31' | 1
      timestamp_ns | hour     | 2024-01-01 00:59:59.999999;2024-01-01 01:00:00;2025-01-01 | < '2024-01-01 01:00:00' | 1
      uuid         | identity | 10000000-0000-0000-0000-000000000000,90000000-0000-0000-0000-000000000000,20000000-0000-0000-0000-000000000000 | LIKE '9%' | 1
      """)
  void judgesEachTypeAndTransform(
      String type, String transform, String groups, String test, int manifests) {
    TestTable table = TestTable.ofOneColumn(directory, type, transform);
    DataType ours = db.prepare("SELECT c FROM " + table.scan("")).columns().get(0).type();
    for (String group : groups.split(";")) {
      table.append(
          Stream.of(group.split(","))
              .map(
                  text ->
                      row(text.equals("null") ? null : ValueText.parse(text, ours, ZoneOffset.UTC)))
              .toList());
    }
    assertThat(rows("SELECT c FROM " + table.scan("") + " WHERE c " + test)).hasSize(1);
    assertThat(manifestsRead(table)).isEqualTo(manifests);
  }

  /** A manifest that has been read is in the cache, so reading it again takes no bytes. */
  private static long manifestsRead(TestTable table) {
    Context context = Context.withDefaults();
    MetadataFile metadata = MetadataFile.at(table.metadataFile(), context);
    Manifests reader =
        new Manifests(
            metadata,
            table.table().specs(),
            Locations.of(metadata, false, Storage.of(context)),
            context);
    long read = 0;
    for (var manifest : table.table().currentSnapshot().allManifests(table.table().io())) {
      long before = context.io().bytesRead();
      if (manifest.content() == ManifestContent.DATA) {
        reader.data(List.of(manifest));
      } else {
        reader.deletes(List.of(manifest));
      }
      read += context.io().bytesRead() == before ? 1 : 0;
    }
    return read;
  }
}
