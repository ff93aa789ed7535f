package dev.skipstone.iceberg;

import static dev.skipstone.iceberg.TestTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Skipstone;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.remote.FaultyRelay;
import dev.skipstone.planner.prune.ScanPlan;
import dev.skipstone.s3.S3Server;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletesTest extends IcebergTestBase {
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void appliesPositionsAndKeepsDeletedRowsOutOfSummaries(int format) {
    TestTable table = simple(format);
    DataFile first = table.append(List.of(row(1, null), row(2, "b"), row(3, "c"))).get(0);
    DataFile second = table.append(List.of(row(4, "d"), row(5, null), row(6, "f"))).get(0);
    table.commit(List.of(), table.positionDeletes(List.of(first, second), 0, 2));
    List<DataFile> third = table.write(List.of(row(7, "g"), row(8, "h")));
    table.commit(third, table.positionDeletes(third, 1));
    assertReadsAsIceberg(table);
    assertThat(text("SELECT count(*), count(name), min(id), max(id) FROM " + table.scan("")))
        .isEqualTo("[[3, 2, 2, 7]]");
  }

  @Test
  void appliesEqualityDeletesOnlyToOlderRowsOfTheirPartition() {
    TestTable table = simple(2);
    DataFile unpartitioned = table.append(List.of(row(1, "a"), row(9, "a"))).get(0);
    table.table().updateSpec().addField("name").commit();
    List<DataFile> files =
        table.append(
            List.of(
                row(1, "a"),
                row(2, "a"),
                row(null, "a"),
                row(9, "a"),
                row(1, "b"),
                row(null, "b")));
    table.commit(
        table.write(List.of(row(2, "a"))),
        List.of(
            table.equalityDeletes(
                files.get(0), List.of("id"), List.of(row(1), row(2), row((Object) null))),
            table.equalityDeletes(
                unpartitioned, List.of("id", "name"), List.of(row(9, "a"), row(1, "z")))));
    assertReadsAsIceberg(table);
    assertThat(text("SELECT * FROM " + table.scan("") + " ORDER BY name, id"))
        .isEqualTo("[[1, a], [2, a], [1, b], [null, b]]");
  }

  @Test
  void appliesEqualityDeletesOfADroppedPartitionColumn() {
    TestTable table =
        new TestTable(
            directory, 2, SIMPLE, PartitionSpec.builderFor(SIMPLE).truncate("name", 1).build());
    List<DataFile> files =
        table.append(List.of(row(1, "aa"), row(2, "ab"), row(3, "ac"), row(3, "bb")));
    table.commit(
        List.of(),
        List.of(
            table.equalityDeletes(files.get(0), List.of("name"), List.of(row("ab"))),
            table.equalityDeletes(files.get(0), List.of("id"), List.of(row(3)))));
    table.table().updateSpec().removeField("name_trunc").commit();
    table.table().updateSchema().deleteColumn("name").commit();
    assertThat(ids(table.scan(""))).isEqualTo("[1, 3]");
  }

  @Test
  void goesByDataSequenceNumbersThroughUpgradesAndRewrites() {
    TestTable table = simple(1);
    DataFile old = table.append(List.of(row(1, "a"), row(2, "b"), row(3, "c"), row(4, "d"))).get(0);
    table.table().updateProperties().set("format-version", "2").commit();
    table.append(List.of(row(5, "e")));
    var before = table.table().currentSnapshot();
    table.commit(
        table.write(List.of(row(1, "again"))),
        List.of(table.equalityDeletes(old, List.of("id"), List.of(row(1)))));
    assertReadsAsIceberg(table);

    // A compaction that began before the delete keeps the row, and the old sequence number.
    DataFile compacted =
        table.write(List.of(row(4, "d"), row(3, "c"), row(2, "b"), row(1, "a"))).get(0);
    table
        .table()
        .newRewrite()
        .validateFromSnapshot(before.snapshotId())
        .dataSequenceNumber(before.sequenceNumber())
        .deleteFile(old)
        .addFile(compacted)
        .commit();
    table.commit(List.of(), table.positionDeletes(List.of(compacted), 0));
    table.table().rewriteManifests().clusterBy(file -> "all").commit();
    assertReadsAsIceberg(table);

    table.table().updateProperties().set("format-version", "3").commit();
    table.commit(List.of(), table.positionDeletes(List.of(compacted), 0, 1));
    assertReadsAsIceberg(table);
    assertThat(text("SELECT name FROM " + table.scan("") + " ORDER BY id"))
        .isEqualTo("[[again], [b], [e]]");
  }

  @Test
  void comparesKeysThatOlderFilesLackOrHoldInAnotherType() {
    TestTable table = simple(3);
    DataFile file =
        table.append(List.of(row(1, "a"), row(2, "b"), row(3, "c"), row(4, "d"))).get(0);
    table.commit(List.of(), List.of(table.equalityDeletes(file, List.of("id"), List.of(row(1)))));
    table
        .table()
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .addColumn("colour", Types.StringType.get(), Literal.of("red"))
        .addColumn("note", Types.StringType.get())
        .commit();
    table.commit(
        List.of(),
        List.of(
            table.equalityDeletes(
                file, List.of("id", "colour"), List.of(row(2, "red"), row(4, null))),
            table.equalityDeletes(
                file, List.of("id", "note"), List.of(row(3, null), row(4, "red")))));
    assertThat(ids(table.scan(""))).isEqualTo("[4]");
  }

  @Test
  void anEqualityDeleteTellsNanosecondsApart() {
    TestTable table =
        new TestTable(
            directory,
            3,
            new Schema(Types.NestedField.optional(1, "t", Types.TimestampNanoType.withZone())),
            PartitionSpec.unpartitioned());
    DataFile file = table.append(List.of(row(1_001L), row(1_002L))).get(0);
    table.commit(
        List.of(), List.of(table.equalityDeletes(file, List.of("t"), List.of(row(1_001L)))));
    assertThat(text("SELECT epoch_ns(t) FROM " + table.scan(""))).isEqualTo("[[1002]]");
  }

  @Test
  void keepsTheLastRowOfEachKeyInAStreamOfUpserts() {
    TestTable table = simple(2);
    for (int commit = 0; commit < 7; commit++) {
      List<DataFile> files =
          table.write(List.of(row(commit % 3, "v" + commit), row(10 + commit / 2, "v" + commit)));
      table.commit(
          files,
          List.of(
              table.equalityDeletes(
                  files.get(0), List.of("id"), List.of(row(commit % 3), row(10 + commit / 2)))));
    }
    assertReadsAsIceberg(table);
    assertThat(text("SELECT name FROM " + table.scan("") + " ORDER BY id"))
        .isEqualTo("[[v6], [v4], [v5], [v1], [v3], [v5], [v6]]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fetchesDeleteFilesSideBySideAndEachOnce(boolean byValue) throws Exception {
    Set<String> names = new HashSet<>();
    TestTable table =
        TestTable.onS3(
            2,
            empty -> {
              List<DataFile> files = new ArrayList<>();
              for (int file = 0; file < 6; file++) {
                files.addAll(
                    empty.append(IntStream.range(0, 5).mapToObj(id -> row(id, "a")).toList()));
              }
              for (int id = 0; id < 4; id++) {
                DeleteFile deletes =
                    byValue
                        ? empty.equalityDeletes(files.get(0), List.of("id"), List.of(row(id)))
                        : empty.positionDeletes(files, id).get(0);
                names.add(Path.of(deletes.location()).getFileName().toString());
                empty.commit(List.of(), List.of(deletes));
              }
            });
    CountDownLatch allAsked = new CountDownLatch(names.size());
    Queue<Boolean> overlapped = new ConcurrentLinkedQueue<>();
    try (FaultyRelay relay = new FaultyRelay(S3Server.PORT)) {
      relay.inject(
          request ->
              names.stream().noneMatch(request::contains)
                  ? FaultyRelay.NONE
                  : (server, client) -> {
                    allAsked.countDown();
                    overlapped.add(allAsked.await(3, TimeUnit.SECONDS));
                    FaultyRelay.NONE.apply(server, client);
                  });
      S3Server.options(relay.port()).forEach(db::set);
      assertThat(ids(table.scan(""))).isEqualTo("[4, 4, 4, 4, 4, 4]");
    }
    assertThat(overlapped).containsExactly(true, true, true, true);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aNewRuntimeFindsManifestsDataAndDeletesOnDisk(int format) throws IOException {
    TestTable table =
        TestTable.onS3(
            format,
            empty -> {
              List<DataFile> files = empty.append(List.of(row(1, "a"), row(2, "a"), row(3, "a")));
              empty.commit(List.of(), empty.positionDeletes(files, 0));
              empty.commit(
                  List.of(),
                  List.of(empty.equalityDeletes(files.get(0), List.of("id"), List.of(row(3)))));
            });
    try (FaultyRelay relay = new FaultyRelay(S3Server.PORT)) {
      Map<String, String> options = S3Server.options(relay.port());
      options.put("cache_directory", directory.resolve("cache").toString());
      for (int run = 0; run < 2; run++) {
        relay.takeRequests();
        try (SkipstoneRuntime runtime = SkipstoneRuntime.builder().build();
            Skipstone fresh = Skipstone.open(options, runtime)) {
          assertThat(fresh.query("SELECT id FROM " + table.scan("")).toList()).hasToString("[[2]]");
        }
      }
      assertThat(relay.takeRequests())
          .hasSize(2)
          .allMatch(request -> request.matches(".*(list-type|version-hint).*"));
    }
  }

  @Test
  void aVectorDoesNotReachALaterFileOfItsName() {
    TestTable table = simple(3);
    DataFile file = table.append(List.of(row(1, "a"), row(2, "b"))).get(0);
    table.table().newDelete().deleteFile(file).commit();
    table.commit(List.of(), table.positionDeletes(List.of(file), 0));
    table.table().newFastAppend().appendFile(file).commit();
    assertThat(table.table().currentSnapshot().deleteManifests(table.table().io())).hasSize(1);
    assertThat(ids(table.scan(""))).isEqualTo("[1, 2]");
  }

  @Test
  void deletesTravelWithAPlan() throws Exception {
    TestTable table = simple(3);
    List<DataFile> files = table.append(List.of(row(1, "a"), row(2, "b"), row(3, "c")));
    table.commit(List.of(), table.positionDeletes(files, 0));
    table.commit(
        List.of(),
        List.of(table.equalityDeletes(files.get(0), List.of("name"), List.of(row("c")))));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(db.table(directory.toString()).plan());
    }
    ScanPlan plan =
        (ScanPlan)
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assertThat(plan.files().get(0).file().deletes().load(Context.withDefaults()).toArray())
        .containsExactly(0, 2);
  }

  @Test
  void aDamagedVectorIsAnError() throws Exception {
    TestTable table = simple(3);
    DeleteFile vector =
        table.positionDeletes(table.append(List.of(row(1, "a"), row(2, "b"))), 0).get(0);
    table.commit(List.of(), List.of(vector));
    byte[] bytes = Files.readAllBytes(Path.of(vector.location()));
    bytes[(int) (vector.contentOffset() + vector.contentSizeInBytes() - 6)] ^= 1;
    Files.write(Path.of(vector.location()), bytes);
    assertFails(ErrorCode.CORRUPT_FILE, "deletion vector " + vector.location(), table.scan(""));
  }
}
