package dev.skipstone.delta;

import static dev.skipstone.delta.LogWriter.PROTOCOL;
import static dev.skipstone.delta.LogWriter.field;
import static dev.skipstone.delta.LogWriter.metadata;
import static dev.skipstone.delta.LogWriter.remove;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.planner.commit.Committer;
import dev.skipstone.planner.table.FileIndex;
import dev.skipstone.planner.table.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AddedFilesTest {
  @TempDir Path root;
  private LogWriter log;

  @BeforeEach
  void writeTwoVersions() {
    log =
        new LogWriter(root)
            .commit(PROTOCOL, metadata("", "", field("v", "long")), add("a"))
            .commit(add("b"));
  }

  private static String add(String path) {
    return LogWriter.add(path, "", "{'numRecords':1}");
  }

  private static String unchanged(String action) {
    return action.replace("'dataChange':true", "'dataChange':false");
  }

  private String since(long version) {
    Context context = Context.withDefaults();
    Snapshot.Added added =
        Committer.of("delta").find(root.toString(), context).addedSince(version, context);
    if (added == null) {
      return "unknown";
    }
    FileIndex files = added.rows().files();
    return (added.isExact() ? "exactly " : "among ")
        + IntStream.range(0, files.count())
            .mapToObj(i -> Path.of(files.file(i).info().path()).getFileName().toString())
            .sorted()
            .toList();
  }

  @Test
  void appendsAreExact() {
    log.commit(add("c"), add("d"));
    assertThat(since(0)).isEqualTo("exactly [b, c, d]");
    assertThat(since(1)).isEqualTo("exactly [c, d]");
    assertThat(since(2)).isEqualTo("exactly []");
  }

  @Test
  void aCompactedFileServesUntilItIsVacuumed() throws IOException {
    log.commit(unchanged(remove("a")), unchanged(remove("b")), unchanged(add("ab")));
    Files.createFile(root.resolve("b"));
    assertThat(since(0)).isEqualTo("exactly [b]");
    Files.delete(root.resolve("b"));
    assertThat(since(0)).isEqualTo("among [ab]");
    assertThat(since(1)).isEqualTo("exactly []");
  }

  @Test
  void droppingOldFilesLeavesAppendsExact() {
    log.commit(remove("a")).commit(add("c"));
    assertThat(since(0)).isEqualTo("exactly [b, c]");
  }

  @Test
  void aRewriteMayHoldOlderRows() {
    log.commit(add("c"), remove("a"));
    assertThat(since(0)).isEqualTo("among [b, c]");
  }

  @Test
  void aRestoreBringsOlderRowsBack() {
    log.commit(remove("a")).commit("{'commitInfo':{'operation':'RESTORE'}}", add("a"));
    assertThat(since(2)).isEqualTo("among [a]");
  }

  @Test
  void aLaterVersionTellsNothing() {
    assertThat(since(5)).isEqualTo("unknown");
  }
}
