package dev.skipstone.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the public sqllogictest suite. By default that is one query in 25 of a few files; {@code
 * -Dsqllogictest=all} runs every query of the files below, and {@code -Dsqllogictest=a.test,b.test}
 * of those named.
 */
class SqlLogicTest {
  private static final String CHOICE = System.getProperty("sqllogictest", "");
  private static final List<String> QUICK =
      List.of("select1.test", "select2.test", "select4.test", "random/aggregates/slt_good_0.test");
  private static final List<String> MORE =
      List.of(
          "select3.test",
          "select5.test",
          "random/expr/slt_good_0.test",
          "random/groupby/slt_good_0.test",
          "random/select/slt_good_0.test",
          "index/random/10/slt_good_0.test",
          "index/between/10/slt_good_0.test",
          "index/in/10/slt_good_0.test",
          "index/orderby/10/slt_good_0.test");

  static List<String> files() {
    return CHOICE.isEmpty()
        ? QUICK
        : CHOICE.equals("all")
            ? Stream.concat(QUICK.stream(), MORE.stream()).toList()
            : List.of(CHOICE.split(","));
  }

  @ParameterizedTest
  @MethodSource("files")
  void givesNoWrongAnswer(String file, @TempDir Path directory) throws Exception {
    assumeTrue(
        ClassLoader.getSystemResource("test/select1.test") != null,
        "the suite's jar is on the class path");
    LogicScript script = LogicScript.run(file, CHOICE.isEmpty() ? 25 : 1, directory);
    System.out.println(file + ": " + script);
    assertThat(script.wrong).isEmpty();
    assertThat(script.refused).hasSizeLessThan(script.right / 50 + 1);
  }
}
