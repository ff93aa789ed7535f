package dev.skipstone.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.bench.suite.QueryBenchmark;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

class SuiteTest {
  @TempDir static Path tables;

  static Set<String> benchmarks() {
    return Main.benchmarksNamed(QueryBenchmark.class.getPackageName());
  }

  /** A wrong answer fails a benchmark's set-up. */
  @ParameterizedTest
  @MethodSource("benchmarks")
  void everyCaseGivesTheRightAnswerOnSmallTables(String benchmark) throws Exception {
    System.setProperty("jmh.ignoreLock", "true"); // Nothing is being measured.
    var options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark + "."))
            .param("tables", tables.toString())
            .param("rows", "28000")
            .param("files", "30")
            .mode(Mode.SingleShotTime)
            .forks(0)
            .warmupIterations(0)
            .measurementIterations(1)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    assertThat(Figures.of(new Runner(options).run()).rows().values())
        .isNotEmpty()
        .allMatch(row -> row.size() >= 2);
  }

  @Test
  void theTableAndTheChartShowLossesAsWellAsWins() {
    Map<String, Double> times = new LinkedHashMap<>();
    times.put("uncached", 3.0);
    times.put("duckdb", 1.5);
    Figures figures = new Figures("Title", "ms/op", Map.of("one day", times));
    assertThat(figures.toMarkdown())
        .contains("| ms/op | uncached | duckdb |", "| one day | 3 | 1.5 (0.5x) |");
    assertThat(SpeedChart.draw(figures)).contains("one day", "2x slower");
  }
}
