package dev.skipstone.sql.skipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Result;
import dev.skipstone.Skipstone;
import dev.skipstone.scan.table.ScanReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table of so many files that they are judged in bulk. Nearly all are links to one. */
class BulkPruningTest {
  private static final int FILES = 17_000;

  @TempDir Path table;
  private final Skipstone db = Skipstone.open();

  @Test
  void statisticsAndAnIndexLeaveExactlyTheFilesThatMatch() throws IOException {
    db.execute(
        "CREATE TABLE t USING delta LOCATION '%s' AS SELECT -1::BIGINT AS id, 'first' AS token"
            .formatted(table));
    StringBuilder adds = new StringBuilder();
    for (String token : List.of("hay", "needle")) {
      db.execute(
          "COPY (SELECT 0::BIGINT AS id, '%1$s' AS token) TO '%2$s/%1$s.parquet'"
              .formatted(token, table));
    }
    for (int file = 0; file < FILES; file++) {
      Path link =
          Files.createLink(
              table.resolve(file + ".parquet"),
              table.resolve(file % 8000 == 7 ? "needle.parquet" : "hay.parquet"));
      adds.append(
          """
          {"add":{"path":"%d.parquet","partitionValues":{},"size":%d,"modificationTime":%d,"dataChange":true,\
          "stats":"{\\"numRecords\\":1,\\"minValues\\":{\\"id\\":0},\\"maxValues\\":{\\"id\\":%d}}"}}
          """
              .formatted(
                  file,
                  Files.size(link),
                  Files.getLastModifiedTime(link).toMillis(),
                  file * 7919L % FILES));
    }
    Files.writeString(table.resolve("_delta_log/00000000000000000001.json"), adds);
    db.execute("CREATE BLOOMFILTER INDEX ON t FOR COLUMNS (token)");
    db.execute("INSERT INTO t VALUES (-2, 'needle')");

    for (int round = 0; round < 6; round++) {
      ScanReport lookup = run("token = 'needle'");
      assertThat(List.of(lookup.rowsKept(), lookup.read().files())).containsExactly(4L, 4L);
      assertThat(run("id >= " + (FILES - 10 - round)).removed().get("file_statistics").files())
          .isEqualTo(FILES + 2 - 10 - round);
    }
  }

  private ScanReport run(String filter) {
    try (Result result = db.query("SELECT id FROM t WHERE " + filter)) {
      result.toList();
      return result.summary().scans().get(0);
    }
  }
}
