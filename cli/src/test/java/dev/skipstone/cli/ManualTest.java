package dev.skipstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.io.settings.Setting;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.sql.parse.Sql;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples of every page in docs/, each page in an empty directory. */
class ManualTest {
  private static final Path DOCS = Path.of("../docs");

  /** Some of what a page's text promises that its examples show. */
  private static final Map<String, List<String>> SHOWN =
      Map.of(
          "alerts.md", List.of("new alerts in", "\n0 new alerts in", "The report is"),
          "command-line.md", List.of("2,10.0.0.2", "\"\"files_read\"\":1"),
          "embedding.md", List.of("2 10.0.0.2", "[[40]]", "42 {ip=10.0.0.42}"),
          "hunt.md", List.of("powershell -EncodedCommand", "read 1 of 2 files"),
          "indexes.md", List.of("BLOOMFILTER 100%", "read 1 of "),
          "sigma.md",
              List.of(
                  "Logon after password guessing",
                  "4 of 4 rules matched",
                  "\"author\":\"Skipstone\"",
                  "-- Hidden, encoded PowerShell",
                  "ws-0117"),
          "writing.md", List.of("overlap_after"));

  static List<String> pages() throws IOException {
    try (Stream<Path> files = Files.walk(DOCS)) {
      return files
          .map(file -> DOCS.relativize(file).toString().replace(File.separatorChar, '/'))
          .filter(name -> name.endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  private static String page(String name) throws IOException {
    return Files.readString(DOCS.resolve(name));
  }

  @ParameterizedTest
  @MethodSource("pages")
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void theExamplesRun(String name, @TempDir Path directory) throws Exception {
    // The README's example reads the table that this page writes.
    PageScript script =
        new PageScript(page(name) + (name.equals("embedding.md") ? page("../README.md") : ""));
    script.onlyParsed().forEach(Sql::parse);
    Files.writeString(directory.resolve("examples.sh"), script.text());
    String output = Jvms.run(directory, List.of("sh", "-e", "examples.sh"));
    assertThat(SHOWN.getOrDefault(name, List.of()))
        .allSatisfy(text -> assertThat(output).contains(text));
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    for (String name : Stream.concat(pages().stream(), Stream.of("../README.md")).toList()) {
      for (var link :
          Pattern.compile("\\]\\(([\\w./-]*)(?:#([\\w-]+))?\\)")
              .matcher(page(name).replaceAll("(?s)```.*?```|`[^`\n]*`", ""))
              .results()
              .toList()) {
        Path target =
            link.group(1).isEmpty()
                ? DOCS.resolve(name)
                : DOCS.resolve(name).resolveSibling(link.group(1));
        assertThat(target).as("%s in %s", link.group(), name).exists();
        if (link.group(2) != null) {
          assertThat(
                  Files.readAllLines(target).stream()
                      .filter(line -> line.startsWith("#"))
                      .map(ManualTest::anchor))
              .as("%s in %s", link.group(), name)
              .contains(link.group(2));
        }
      }
    }
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-');
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(page("../README.md"))
        .contains(pages().stream().map(name -> "(docs/" + name).toList());
  }

  @Test
  void everySettingIsDescribedOnSomePage() throws IOException {
    StringBuilder manual = new StringBuilder();
    for (String name : pages()) {
      manual.append(page(name));
    }
    assertThat(Settings.all())
        .map(Setting::name)
        .allMatch(name -> manual.indexOf("`" + name + "`") >= 0);
  }
}
