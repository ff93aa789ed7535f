package dev.skipstone.catalog.unity;

import dev.skipstone.Skipstone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Makes a catalog-managed Delta table out of an ordinary one, whose version n has the ids 0 to n.
 */
final class ManagedLog {
  private ManagedLog() {}

  /**
   * Leaves only version 0 in the log, and gives the others as staged commits in the form of Unity's
   * API.
   */
  static List<Map<String, Object>> write(Path root, int latest) throws IOException {
    try (Skipstone db = Skipstone.open()) {
      db.execute("COPY (SELECT 0 AS id) TO '" + root + "' (FORMAT delta)");
      IntStream.rangeClosed(1, latest)
          .forEach(id -> db.execute("INSERT INTO '" + root + "' VALUES (" + id + ")"));
    }
    Files.writeString(
        published(root, 0),
        Files.readString(published(root, 0))
            .replaceFirst(
                "\"protocol\":\\{[^}]*}",
                "\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[\"catalogManaged\"],\"writerFeatures\":[\"catalogManaged\"]}"));
    Path folder = Files.createDirectories(root.resolve("_delta_log/_staged_commits"));
    List<Map<String, Object>> commits = new ArrayList<>();
    for (int version = 1; version <= latest; version++) {
      Path staged =
          Files.move(
              published(root, version),
              folder.resolve("%020d.%s.json".formatted(version, UUID.randomUUID())));
      long time = Files.getLastModifiedTime(staged).toMillis();
      commits.add(
          Map.of(
              "version",
              version,
              "timestamp",
              time,
              "file_name",
              staged.getFileName().toString(),
              "file_size",
              Files.size(staged),
              "file_modification_timestamp",
              time));
    }
    return commits;
  }

  static void publish(Path root, Map<String, Object> commit) throws IOException {
    Files.move(
        root.resolve("_delta_log/_staged_commits/" + commit.get("file_name")),
        published(root, (Integer) commit.get("version")));
  }

  static List<Object> ids(Skipstone db, String from) {
    return db.query("SELECT id FROM " + from + " ORDER BY id").toList().stream()
        .map(row -> row.get(0))
        .toList();
  }

  private static Path published(Path root, int version) {
    return root.resolve("_delta_log/%020d.json".formatted(version));
  }
}
