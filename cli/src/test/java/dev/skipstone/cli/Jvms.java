package dev.skipstone.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Starts child JVMs on the tests' class path. */
final class Jvms {
  private Jvms() {}

  static List<String> java(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Stream.concat(
            Stream.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path")),
            Stream.of(arguments))
        .toList();
  }

  static List<String> skipstone(String... arguments) {
    return Stream.concat(
            java("--add-opens=java.base/java.nio=ALL-UNNAMED", Main.class.getName()).stream(),
            Stream.of(arguments))
        .toList();
  }

  /** Asserts that the command succeeds, and gives what it printed. */
  static String run(Path directory, List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
