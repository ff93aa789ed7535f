package dev.skipstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the page on Sigma: its files are written under the names in their first lines. */
class HuntTest {
  @TempDir Path directory;

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void theExamplesRun() throws Exception {
    StringBuilder script =
        new StringBuilder(
            "skipstone() { "
                + String.join(
                    " ",
                    Jvms.skipstone().stream()
                        .map(word -> "'" + word.replace("'", "'\\''") + "'")
                        .toList())
                + " \"$@\"; }\n");
    String page = Files.readString(Path.of("../docs/sigma.md")).split("## Speed")[0];
    for (MatchResult block :
        Pattern.compile("(?s)```(\\w+)\n(.*?)```").matcher(page).results().toList()) {
      String text = block.group(2);
      switch (block.group(1)) {
        case "yaml" ->
            Files.writeString(directory.resolve(text.substring(2, text.indexOf('\n'))), text);
        case "sql" -> script.append("skipstone <<'END'\n").append(text).append("END\n");
        default -> script.append(text);
      }
    }
    Files.writeString(directory.resolve("examples.sh"), script);
    assertThat(Jvms.run(directory, List.of("sh", "-e", "examples.sh")))
        .contains(
            "Logon after password guessing",
            "4 of 4 rules matched",
            "\"author\":\"Skipstone\"",
            "-- Hidden, encoded PowerShell",
            "ws-0117");
  }
}
