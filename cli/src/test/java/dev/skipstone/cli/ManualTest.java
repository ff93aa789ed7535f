package dev.skipstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.io.settings.Setting;
import dev.skipstone.io.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the manual's examples. */
class ManualTest {
  @TempDir Path directory;

  private static String page(String name) throws IOException {
    return Files.readString(Path.of("../docs", name));
  }

  private static String blocks(String language, String text) {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(text)
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  @Test
  void theJavaExamplesRunWithNoJvmFlag() throws Exception {
    Files.writeString(
        directory.resolve("Examples.java"),
        """
        import dev.skipstone.*;
        import dev.skipstone.scan.*;
        import java.sql.*;
        import java.time.*;
        import java.util.*;
        import org.apache.arrow.vector.ipc.ArrowReader;
        class Examples { public static void main(String[] arguments) throws Exception { %s } }
        """
            .formatted(blocks("java", page("embedding.md") + page("../README.md"))));
    assertThat(Jvms.run(directory, Jvms.java("Examples.java")))
        .contains("2 10.0.0.2", "[[40]]", "42 {ip=10.0.0.42}");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void theShellAndSqlExamplesRun() throws Exception {
    String pages = page("command-line.md") + page("settings.md");
    Files.writeString(directory.resolve("examples.sql"), blocks("sql", pages));
    String launcher =
        Jvms.skipstone().stream()
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" "));
    Files.writeString(
        directory.resolve("examples.sh"),
        "skipstone() { "
            + launcher
            + " \"$@\"; }\n"
            + blocks("sh", pages)
            + "skipstone -f examples.sql\n");
    assertThat(Jvms.run(directory, List.of("sh", "-e", "examples.sh")))
        .contains("2,10.0.0.2", "\"files_read\":1");
    assertThat(directory.resolve("rows.csv")).content().startsWith("id;peer");
  }

  @ParameterizedTest
  @CsvSource({"hunt.md, powershell -EncodedCommand", "indexes.md, BLOOMFILTER 100%"})
  void aPagesSqlRunsAsOneScript(String name, String shown) throws Exception {
    Files.writeString(directory.resolve("page.sql"), blocks("sql", page(name)));
    List<String> command = new ArrayList<>(Jvms.skipstone());
    command.addAll(List.of("--format", "csv", "-f", "page.sql"));
    assertThat(Jvms.run(directory, command)).contains(shown, "read 1 of ");
  }

  @Test
  void everySettingOfTheCoreIsDescribed() throws Exception {
    for (var field : Settings.class.getFields()) {
      if (field.get(null) instanceof Setting<?> setting) {
        assertThat(page("settings.md")).contains("| `" + setting.name() + "` |");
      }
    }
  }
}
