package dev.skipstone.hunt.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.layout.TableWriter;
import dev.skipstone.layout.WriteSpec;
import dev.skipstone.planner.commit.Committer;
import dev.skipstone.planner.table.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatermarksTest {
  @TempDir Path table;

  private Watermarks read(String source) {
    Context context = Context.withDefaults();
    Snapshot stored = Committer.of("delta").find(table.toString(), context);
    return new Watermarks(
        stored == null ? Map.of() : Committer.of("delta").markers(stored, context),
        source,
        "alerts");
  }

  private void advance(String source, List<String> definitions, long version) {
    Watermarks watermarks = read(source);
    WriteSpec spec = WriteSpec.to(table.toString()).withMode(WriteSpec.Mode.APPEND);
    TableWriter.open("delta", spec, Context.withDefaults())
        .insertMarked(
            AlertRows.COLUMNS,
            BatchSource.serial(() -> () -> null),
            commit -> watermarks.advance(definitions, version, commit));
  }

  @Test
  void aDefinitionHasGotAsFarAsAnySetWithItInThatSource() {
    advance("s", List.of("a", "b"), 0);
    advance("s", List.of("b", "c"), 4);
    advance("t", List.of("a", "b"), 9);
    Watermarks watermarks = read("s");
    assertThat(List.of("a", "b", "c", "d")).map(watermarks::of).containsExactly(0L, 4L, 4L, null);
    assertThat(read("t").of("c")).isNull();
  }

  @Test
  void aLargeSetIsWrittenOnce() throws IOException {
    List<String> definitions = IntStream.range(0, 4500).mapToObj(i -> "rule " + i).toList();
    advance("s", definitions, 1);
    advance("s", definitions, 2);
    assertThat(definitions).map(read("s")::of).containsOnly(2L);
    assertThat(Files.size(table.resolve("_delta_log/%020d.json".formatted(1)))).isLessThan(1000);
  }
}
