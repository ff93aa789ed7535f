package dev.skipstone.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.layout.LoadedFiles.Entry;
import dev.skipstone.layout.LoadedFiles.Status;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadedFilesTest {
  /** Format 1, of the first remote and the first local file below. Never write it anew. */
  private static final String FROZEN =
      "skipstone.loaded.1.sVZ-wawSqv3lyswKEWc7O4l-yNHOT2V60GgpYH3Evif3Ew74";

  private static Entry remote(String name, String tag) {
    return Entry.of(new FileInfo("s3://logs/" + name, 10, 1000, tag), true);
  }

  private static Entry local(long modified) {
    return Entry.of(new FileInfo("/logs/é.json", 20, modified, "inode"), false);
  }

  @Test
  void formatOneKeepsItsMeaning() {
    LoadedFiles loaded = new LoadedFiles(List.of("other", FROZEN), "t");
    assertThat(
            List.of(
                remote("a.gz", "x"), local(5), remote("a.gz", "y"), local(6), remote("b.gz", "x")))
        .map(loaded::statusOf)
        .containsExactly(Status.LOADED, Status.LOADED, Status.CHANGED, Status.CHANGED, Status.NEW);
  }

  @Test
  void manyFilesShareFewMarkers() {
    List<Entry> entries = IntStream.range(0, 5000).mapToObj(i -> remote(i + ".gz", "x")).toList();
    List<String> markers = List.copyOf(LoadedFiles.markersOf(entries).keySet());
    assertThat(markers).hasSize(3);
    assertThat(entries).map(new LoadedFiles(markers, "t")::statusOf).containsOnly(Status.LOADED);
  }

  @Test
  void aLaterFormatStopsALoad() {
    assertThatThrownBy(() -> new LoadedFiles(List.of("skipstone.loaded.2.abc"), "t"))
        .hasMessageContaining("Upgrade");
  }
}
