package dev.skipstone.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.cli.output.Screen;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  private static final String HOSTILE = "chr(27) || '[2J' || chr(155) || chr(8238) || chr(13)";

  @TempDir Path directory;

  private record Output(int status, String out, String err) {}

  private static Output run(int width, String input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(
            arguments,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new Screen(out, err, width));
    return new Output(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  @Test
  void pipedStatementsGiveOnlyRows() {
    String script =
        "\uFEFF-- first\r\n.format csv\r\nSELECT 'a;\n.b' AS s; /* ;\n.quit */ SELECT\n2 AS n";
    assertThat(run(0, script)).isEqualTo(new Output(0, "s\n\"a;\n.b\"\nn\n2\n", ""));
  }

  @Test
  void anErrorNamesItsLineAndStopsUnlessToldToGoOn() throws IOException {
    String script =
        Files.writeString(
                directory.resolve("a b.sql"), "SELECT 1 AS n;\n\nSELECT nothing;\nSELECT 2 AS n;")
            .toString();
    Output stopped = run(0, "", "--format", "jsonl", "-f", script);
    assertThat(stopped.status()).isEqualTo(1);
    assertThat(stopped.out()).isEqualTo("{\"n\":1}\n");
    assertThat(stopped.err()).startsWith("Error in the statement at line 3 of " + script);
    assertThat(run(0, "", "--format", "jsonl", "-f", script, "--keep-going"))
        .isEqualTo(new Output(1, "{\"n\":1}\n{\"n\":2}\n", stopped.err()));
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void aConfinedShellReadsNoScriptOutsideItsRoots() throws IOException {
    Path root = Files.createDirectory(directory.resolve("root"));
    Path outside = Files.createDirectory(directory.resolve("outside"));
    Files.writeString(outside.resolve("notes"), "hunter2");
    Files.createSymbolicLink(root.resolve("door"), outside);
    for (String path :
        List.of(outside + "/notes", root + "/door/notes", root + "/door/../outside/notes")) {
      Output output = run(0, ".read " + path, "-s", "allowed_roots=" + root);
      assertThat(output.status()).isOne();
      assertThat(output.err()).doesNotContain("hunter2");
    }
  }

  @Test
  void aCommandHasItsOwnHelpAndUsageErrors() {
    assertThat(run(0, "", "--help").out()).contains("-f, --file FILE", "demo", "hunt");
    assertThat(run(0, "", "hunt", "--help").out()).contains("--rules PATH");
    assertThat(run(0, "", "demo", "--token=hunter2"))
        .isEqualTo(
            new Output(2, "", "Error: There is no option --token. See skipstone demo --help.\n"));
  }

  @Test
  void wrongUsageIsOneLine() {
    assertThat(run(0, "", "--fromat", "csv"))
        .isEqualTo(
            new Output(2, "", "Error: There is no option --fromat. See skipstone --help.\n"));
    assertThat(run(0, "", "-f", "absent.sql").err())
        .contains(Path.of("absent.sql").toAbsolutePath().toString());
    assertThat(run(0, "", "--format", "csv", "-c", "-- a comment\nSELECT 1 AS n").out())
        .isEqualTo("n\n1\n");
  }

  @Test
  void tablesAlignWideCharactersAndFitTheTerminal() {
    assertThat(
            run(
                    40,
                    "",
                    "--format",
                    "table",
                    "-c",
                    "SELECT '東京' AS city, 5 AS num, 'C:' || repeat('x', 50) || '.exe' AS text, 1 AS extra")
                .out())
        .startsWith(
            """
        ┌──────┬─────┬─────────────────────────┐
        │ city │ num │ text                    │
        ├──────┼─────┼─────────────────────────┤
        │ 東京 │   5 │ C:xxxxxxxxx…xxxxxxx.exe │
        └──────┴─────┴─────────────────────────┘
        1 more column in .format vertical: extra
        1 row in""");
    assertThat(run(0, "", "-c", "SELECT repeat('x', 500)").out()).contains("x".repeat(500));
  }

  @Test
  void aShortenedValueKeepsWideCharactersWhole() {
    assertThat(
            run(24, "", "--format", "table", "-c", "SELECT repeat('東', 30) || '😀' AS text").out())
        .contains("│ 東東東東…東東東東😀  │");
  }

  @Test
  void aWideRowTurnsVerticalWithDottedNamesAndNoNulls() {
    assertThat(
            run(30, "", "-c", "SELECT {'ip': '::1', 'geo': {'city': NULL}} AS peer, 1 AS n").out())
        .contains(
            """
        peer.ip       │ ::1
        n             │ 1
        """);
  }

  @Test
  void theRowLimitIsAnnouncedAndSparesCsv() {
    assertThat(run(80, "", "-c", ".rows 2\nSELECT * FROM range(9)").out())
        .contains("first 2 rows in");
    assertThat(run(0, "", "-c", ".rows 2\nSELECT * FROM range(9)").err())
        .contains("first 2 rows in");
    assertThat(run(0, "", "--format", "csv", "-c", ".rows 2\nSELECT * FROM range(9)").out())
        .hasLineCount(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "vertical", "csv", "jsonl"})
  void controlCharactersNeverReachTheTerminal(String format) {
    Output output =
        run(
            200,
            "",
            "--format",
            format,
            "--keep-going",
            "-c",
            "SELECT "
                + HOSTILE
                + " AS \"\u001bc\", ["
                + HOSTILE
                + "]; EXPLAIN SELECT "
                + HOSTILE
                + " || i FROM range(2) t(i); SELECT ("
                + HOSTILE
                + ")::INTEGER; SELECT \u001b");
    assertThat(output.out()).containsIgnoringCase("\\u001b[2J\\u009b\\u202e\\r");
    assertThat(output.err()).contains("\\u001b");
    assertThat(output.out() + output.err()).doesNotContain("\u001b", "\u009b", "\u202e", "\r");
  }

  @Test
  void csvGuardsFormulasUnlessTold() {
    assertThat(run(0, "", "--format", "csv", "-c", "SELECT '=A1' AS f").out())
        .isEqualTo("\"f\"\n'=A1\n");
    assertThat(
            run(0, "", "--format", "csv", "-s", "escape_formulas=false", "-c", "SELECT '=A1' AS f")
                .out())
        .isEqualTo("f\n=A1\n");
  }
}
