package dev.skipstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what a newcomer would: the demo, and the examples of the page on writing. */
class WritingTest {
  @TempDir Path directory;

  @Test
  void theDemoShowsEachStageSkipping() throws Exception {
    assertThat(Jvms.run(directory, Jvms.skipstone("demo", "it's here")))
        .containsSubsequence(
            "read 0 of 28 files",
            "read 4 of 28 files",
            "read 1 of 28 files",
            "Bloom",
            "read 1 of 28 files",
            "Dictionaries",
            "read 1 of 28 files",
            "Indexes",
            "read 28 of 28 files",
            "CREATE BLOOMFILTER INDEX",
            "read 1 of 28 files",
            "EXPLAIN ANALYZE",
            "it''s here')");
  }

  @Test
  void theExamplesRun() throws Exception {
    String examples =
        Pattern.compile("(?s)```sql\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/writing.md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    assertThat(
            Jvms.run(
                directory,
                Jvms.skipstone(
                    "--format", "csv", "-c", examples + "SELECT count(*), max(note) FROM alerts")))
        .contains("overlap_after", "2,encoded command");
  }
}
