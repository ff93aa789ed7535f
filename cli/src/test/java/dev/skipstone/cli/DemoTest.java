package dev.skipstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.cli.sample.Attack;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void showsEachStageSkippingAndReplacesTheLastDemo(@TempDir Path directory) throws Exception {
    Path caches = directory.resolve("it's here");
    Path stale = Files.createDirectories(caches.resolve("skipstone/demo/_delta_log/old"));
    List<String> command = new ArrayList<>(List.of("env", "XDG_CACHE_HOME=" + caches));
    command.addAll(Jvms.skipstone("demo"));
    assertThat(Jvms.run(directory, command))
        .containsSubsequence(
            "read 0 of 28 files",
            "read 4 of 28 files",
            "read 1 of 28 files",
            "Bloom",
            "read 1 of 28 files",
            "Dictionaries",
            "read 1 of 28 files",
            "Indexes",
            "read 28 of 28 files",
            "CREATE BLOOMFILTER INDEX",
            "read 1 of 28 files",
            "EXPLAIN ANALYZE",
            "COPY INTO",
            "search_paths",
            "DestinationIp",
            "--indicators",
            "2 of 3 indicators matched",
            "it''s here/skipstone/demo')");
    assertThat(caches.resolve("skipstone/demo/_hunt/report.html"))
        .content()
        .contains(Attack.SERVER_IP, Attack.HOST, "Logon after password guessing");
    assertThat(stale).doesNotExist();
  }
}
