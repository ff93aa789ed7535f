package dev.skipstone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import java.nio.file.Path;

/** What the tests of the embedding API and the driver share. */
public final class Fixtures {
  /** Far more work than any test waits for. */
  public static final String ENDLESS =
      "SELECT count(*) FROM range(1000000000000) t(i) WHERE i % 7 = 9 - i";

  private Fixtures() {}

  /** Writes a Delta table of four files with a hundred ids each, and gives its table function. */
  public static String logs(Path directory) {
    try (Skipstone db = Skipstone.open()) {
      db.execute(
          "COPY (SELECT i AS id, i // 100 AS part, {'ip': '10.0.0.' || i} AS peer FROM range(400) t(i)) TO '"
              + directory
              + "' (FORMAT delta, PARTITION_BY (part))");
    }
    return "delta_scan('" + directory + "')";
  }

  public static void assertFails(ErrorCode code, String words, Runnable action) {
    assertThatThrownBy(action::run)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            SkipstoneException.class, e -> assertThat(e.code()).isEqualTo(code));
  }
}
