package dev.skipstone.sigma;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.skipstone.core.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rules and searches find the same in a table's shredded columns as in the logs that it came from.
 */
class ShreddedEventsPropertyTest {
  private static final List<String> KEYS =
      List.of("Image", "image", "New Value", "a", "a.b", "b", "rare", "Rarer");
  private static final List<String> FIELDS =
      List.of(
          "Image",
          "IMAGE",
          "NewValue",
          "a",
          "a.b",
          "a.Image",
          "b.a.b",
          "rare",
          "b.rarer",
          "b.*.a",
          "list.only0",
          "LIST.only1",
          "A.rare",
          "B.Image",
          "B.A.b",
          "list.only2",
          "absent",
          "a.absent");
  private static final List<String> WORDS =
      List.of("x.exe", "X.EXE", "y", "7", "-7", "true", "Kelvin", "1.5", "");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aTableAgreesWithItsLogs(int seed) {
    Random random = new Random(seed);
    try (Lake lake = new Lake(directory)) {
      for (int file = 0, n = 0; file < 3; file++) {
        StringBuilder lines = new StringBuilder();
        // Each file has its own usual shape, and strays from it never, seldom or often.
        long shape = random.nextLong();
        double drift = List.of(0.0, 0.01, 0.3).get((file + seed) % 3);
        for (int i = file == 0 ? 5000 : 300; i > 0; i--) {
          lines
              .append("{\"n\": ")
              .append(n++)
              .append(", \"list\": [{\"only" + file + "\": \"y\"}], ")
              .append(members(new Random(shape), random, drift, 0))
              .append("}\n");
        }
        lake.write("logs/" + file + ".json", lines.toString());
        lake.db.execute(
            "COPY INTO '%1$s/table' FROM '%1$s/logs' FILEFORMAT = logs".formatted(directory));
      }
      lake.db.execute("CREATE VIEW logs AS FROM read_logs('" + directory + "/logs')");
      lake.db.execute("CREATE VIEW landed AS FROM delta_scan('" + directory + "/table')");
      String rules = lake.write("rules.yml", rules(random));
      List<String> queries = new ArrayList<>();
      queries.add(
          "SELECT rule_id, count(*), sum(event.n::BIGINT) FROM sigma_scan('$t', rules => '"
              + rules
              + "', mapping => 'none') GROUP BY 1 ORDER BY 1");
      for (String word : WORDS) {
        queries.add(
            "SELECT count(*), sum(event.n::BIGINT) FROM $t WHERE search(event, '" + word + "')");
        queries.add(
            "SELECT count(*), sum(event.n::BIGINT) FROM $t WHERE NOT search(event.b, '"
                + word
                + "') AND event.n < 5100");
      }
      for (String query : queries) {
        List<String> expected = lake.rows(query.replace("$t", "logs"));
        assertThat(expected).isNotEmpty();
        for (String run : List.of("from the files", "while the cache fills", "from the cache")) {
          List<String> found = lake.rows(query.replace("$t", "landed"));
          assertThat(Sets.symmetricDifference(Set.copyOf(found), Set.copyOf(expected)))
              .as("%s, %s", query, run)
              .isEmpty();
        }
      }
    }
  }

  /** The {@code usual} choices are the same for every event of a file. */
  private static String members(Random usual, Random random, double drift, int depth) {
    List<String> members = new ArrayList<>(List.of("\"z\": 0"));
    for (String key : KEYS) {
      Random own = new Random(usual.nextLong());
      Random chosen = random.nextDouble() < drift ? random : own;
      if (key.matches("(?i)rare.*")
          ? random.nextDouble() < drift / 20
          : chosen.nextInt(2 + depth) == 0) {
        members.add('"' + key + "\": " + value(chosen, random, drift, depth));
      }
    }
    return String.join(", ", members);
  }

  private static String value(Random usual, Random random, double drift, int depth) {
    return switch (usual.nextInt(depth < 2 ? 10 : 5)) {
      case 0 -> List.of("7", "-7", "1.5", "true", "null").get(usual.nextInt(5));
      case 1 -> Integer.toString(random.nextInt(9));
      case 2, 3, 4 -> '"' + WORDS.get(random.nextInt(WORDS.size())).replace("K", "\u212A") + '"';
      case 5 ->
          "["
              + value(usual, random, drift, depth + 1)
              + ", "
              + value(usual, random, drift, depth + 1)
              + "]";
      case 6 -> Json.write("{" + members(usual, random, drift, 2) + "}");
      default -> "{" + members(usual, random, drift, depth + 1) + "}";
    };
  }

  private static String rules(Random random) {
    List<String> searches = new ArrayList<>();
    for (String field : FIELDS) {
      for (String test :
          List.of(
              "|exists: true",
              ": null",
              ": [y, 7]",
              "|endswith: .exe",
              ": 'x*e'",
              "|re: '^[xy]'",
              "|gt: 3")) {
        searches.add("{'" + field + test.replaceFirst(":", "':") + "}");
      }
    }
    searches.addAll(List.of("[x.exe]", "['1.5', 'tru']", "['x*xe']"));
    StringBuilder rules = new StringBuilder();
    for (int i = 0; i < searches.size(); i++) {
      String other = searches.get(random.nextInt(searches.size()));
      rules.append(
          "{name: plain%d, detection: {s: %s, condition: s}}\n---\n".formatted(i, searches.get(i)));
      rules.append(
          "{name: but%d, detection: {s: %s, t: %s, condition: s and not t}}\n---\n"
              .formatted(i, searches.get(i), other));
    }
    return rules.toString();
  }
}
