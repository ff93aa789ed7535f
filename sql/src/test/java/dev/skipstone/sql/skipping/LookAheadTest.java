package dev.skipstone.sql.skipping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Skipstone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scans of a remote table with more files than are ever in flight. */
class LookAheadTest {
  @TempDir Path table;

  @Test
  void aFileThatCannotBePlannedFailsTheScanInsteadOfBeingLeftOut() throws IOException {
    try (Skipstone db = Skipstone.open()) {
      db.execute(
          "COPY (SELECT n AS p, 1 AS v FROM range(150) r(n)) TO '"
              + table
              + "' (FORMAT delta, PARTITION_BY (p))");
      String sum = "SELECT sum(v) FROM delta_scan('distant://host" + table + "')";
      assertThat(db.query(sum).toList().get(0).get(0)).isEqualTo(150L);

      Path commit = table.resolve("_delta_log/%020d.json".formatted(0));
      Files.writeString(
          commit, Files.readString(commit).replace("{\"p\":\"140\"}", "{\"p\":\"abcd\"}"));
      assertThatThrownBy(() -> db.query(sum).toList()).hasMessageContaining("abcd");
    }
  }
}
