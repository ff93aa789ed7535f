package dev.skipstone.sql.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipstone.Result;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.planner.prune.Amount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A connection and a place for one table. In SQL, {@code $p} is its quoted path and {@code $t} a
 * scan of it.
 */
abstract class Scratch {
  private static final ObjectMapper JSON = new ObjectMapper();

  final Skipstone db = Skipstone.open();
  Path table;
  @TempDir Path directory;

  @BeforeEach
  void choosePath() {
    table = directory.resolve("a table");
  }

  @AfterEach
  void disconnect() {
    db.close();
  }

  private String expand(String sql) {
    return sql.replace("$t", "delta_scan($p)").replace("$p", "'" + table + "'");
  }

  long run(String sql) {
    return db.execute(expand(sql));
  }

  List<Row> query(String sql) {
    try (Result result = db.query(expand(sql))) {
      return result.toList();
    }
  }

  /** Each row's values, joined by spaces. */
  List<String> rows(String sql) {
    return query(sql).stream()
        .map(row -> row.values().stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .toList();
  }

  Amount read(String sql) {
    try (Result result = db.query(expand(sql))) {
      result.toList();
      return result.summary().read();
    }
  }

  /** Also checks that the statement left every file as it was. */
  void assertRefused(String sql, String... message) {
    List<Path> before = files();
    assertThatThrownBy(() -> run(sql))
        .isInstanceOf(SkipstoneException.class)
        .hasMessageContainingAll(message);
    assertThat(files()).isEqualTo(before);
  }

  List<Path> files() {
    try (Stream<Path> all = Files.walk(directory)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path commit(long version) {
    return table.resolve("_delta_log/%020d.json".formatted(version));
  }

  List<JsonNode> actions(long version, String kind) throws IOException {
    return JSON
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(Files.readAllBytes(commit(version)))
        .readAll()
        .stream()
        .filter(line -> line.has(kind))
        .map(line -> line.get(kind))
        .toList();
  }

  String statistics(long version) throws IOException {
    return actions(version, "add").get(0).get("stats").asText().replace('"', '\'');
  }

  static JsonNode json(Path file) throws IOException {
    return JSON.readTree(file.toFile());
  }
}
