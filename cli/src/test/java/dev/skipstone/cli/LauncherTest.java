package dev.skipstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs({OS.LINUX, OS.MAC})
class LauncherTest {
  @TempDir Path directory;

  @Test
  void runsQuietlyThroughALinkInAnyLocaleWithNowhereToCache() throws Exception {
    Path home = directory.resolve("with spaces");
    Files.copy(
        Path.of("src/main/dist/bin/skipstone"),
        Files.createDirectories(home.resolve("bin")).resolve("skipstone"));
    writeJarForTheClassPath(
        Files.createDirectories(home.resolve("lib")).resolve("skipstone-cli.jar"));
    Files.copy(Path.of("src/main/dist/lib/compiler.options"), home.resolve("lib/compiler.options"));
    Files.createSymbolicLink(directory.resolve("link"), Path.of("with spaces/bin/skipstone"));
    Files.writeString(directory.resolve("options"), "-XX:+UseSerialGC");
    Files.writeString(
        directory.resolve("run.sh"),
        """
        LC_ALL=C XDG_CACHE_HOME=/dev/null/cache JAVA_HOME="$1" JAVA_OPTS='-Xmx64m @options' \\
          sh link --format csv -c "SELECT length('東京') AS é"
        """);
    assertThat(Jvms.run(directory, List.of("sh", "run.sh", System.getProperty("java.home"))))
        .isEqualTo("é\n2\n");
  }

  @Test
  void theTrainingRunNeedsNothingButItsDirectory() throws Exception {
    List<String> command = new ArrayList<>(Jvms.skipstone("--stats"));
    command.add(1, "-Dskipstone.training=true");
    assertThat(Jvms.run(directory, command))
        .containsPattern("read 2 of \\d+ files .*, \\d+ requests");
  }

  private static void writeJarForTheClassPath(Path jar) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toUri().toString())
            .collect(Collectors.joining(" ")));
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
  }
}
