package dev.skipstone.sigma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipstone.Result;
import dev.skipstone.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every rule against every event, beside {@link PlainRule}. */
class AgreementTest {
  private static final List<String> TEXTS =
      List.of(
          "a",
          "Ab",
          "ab c",
          " -x",
          "-a -b /c-d -e",
          "a*c",
          "?b",
          "\\a",
          "a\\*",
          "a\\\\*b",
          "100%",
          "a_!",
          "É",
          "it's",
          "a\nb",
          "",
          "*",
          "12",
          "a long value, beyond any key");
  private static final List<String> TEXT_MODIFIERS =
      List.of(
          "",
          "|contains",
          "|contains",
          "|startswith",
          "|endswith",
          "|contains|all",
          "|cased",
          "|contains|cased",
          "|windash|contains",
          "|endswith|windash",
          "|neq",
          "|contains|neq");
  private static final List<String> OTHER_TESTS =
      List.of(
          "A: null",
          "B|exists: true",
          "C|exists: false",
          "D|neq: null",
          "Absent: x",
          "Absent: null",
          "A|re: '^a.?[bB]'",
          "B|re|i: 'AB|é'",
          "C|re|m: '^b'",
          "C|re|s: 'a.b'",
          "Ip|cidr: [10.1.0.0/16, 'fe80::/10']",
          "Ip|cidr|neq: 10.0.0.0/8",
          "A|fieldref: B",
          "A|fieldref|contains: C",
          "B|fieldref|neq: D",
          "C|fieldref|endswith: D",
          "Size|gt: 12",
          "Size|lte: 12.5",
          "Size|gte: 12",
          "Size|lt: 13",
          "A|base64: hello",
          "B|base64offset|contains: 'http://'",
          "C|wide|base64offset|contains: ping",
          "D|utf16be|base64: ab",
          "D|utf16|base64|cased: ab",
          "'|all': [ab, ' -x']");
  private static final List<String> CONDITIONS =
      List.of(
          "s1",
          "s1 and s2",
          "s1 or s2 and not s3",
          "(s1 or s2) and not filter",
          "not s1 and not (s2 or s3)",
          "1 of s* and not 1 of *ilt*",
          "all of s*",
          "1 of them",
          "all of them",
          "not all of s* and _x",
          "[s1 and s2, not not s3]");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void randomRulesAgreeAloneTogetherAndAsSql(int seed) {
    Random random = new Random(seed);
    // A few rules are the scan's own filter, and many are searched for together.
    List<String> texts =
        IntStream.range(0, seed < 3 ? 8 : 200).mapToObj(id -> randomRule(id, random)).toList();
    List<PlainRule> rules = texts.stream().map(PlainRule::new).toList();
    List<Map<String, String>> events = near(rules, 1000 / rules.size(), random);
    events.forEach(event -> event.remove("absent"));
    events.add(Map.of("a", "", "b", "", "c", "", "d", "", "ip", "", "size", ""));
    try (Lake lake = new Lake(directory)) {
      String file = lake.write("rules.yml", String.join("---\n", texts));
      String table = view(lake, events);
      Map<String, Set<Long>> found = agree(lake, table, file, rules, events);
      for (Row rule :
          lake.db.query(
              "SELECT rule_id, sql FROM sigma_rules(?, rules => ?, mapping => 'none') LIMIT 60",
              table,
              file)) {
        assertThat(lake.rows("SELECT n FROM (" + rule.get(1) + ") ORDER BY n"))
            .as("%s", rule.get(1))
            .isEqualTo(
                found.getOrDefault(rule.get(0), Set.of()).stream().map(String::valueOf).toList());
      }
    }
  }

  @Test
  void outsideRulesAgreeAndMatchTheirRecordedEvents() throws IOException {
    String rulesDirectory = System.getProperty("skipstone.sigma.rules");
    assumeTrue(rulesDirectory != null, "Set skipstone.sigma.rules to a directory of rules.");
    List<PlainRule> rules = new ArrayList<>();
    for (Path file : files(rulesDirectory, ".yml")) {
      rules.add(new PlainRule(Files.readString(file)));
    }
    List<Map<String, String>> events = new ArrayList<>();
    Map<Path, List<Long>> recorded = new LinkedHashMap<>();
    for (Path file : files(System.getProperty("skipstone.sigma.events", rulesDirectory), ".json")) {
      for (JsonNode event :
          new ObjectMapper()
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(file.toFile())
              .readAll()) {
        recorded.computeIfAbsent(file, key -> new ArrayList<>()).add((long) events.size());
        events.add(windowsFields(event.get("Event")));
      }
    }
    events.addAll(near(rules, 2, new Random(1)));
    try (Lake lake = new Lake(directory)) {
      Map<String, Set<Long>> found = agree(lake, view(lake, events), rulesDirectory, rules, events);
      for (Map.Entry<Path, List<Long>> file : recorded.entrySet()) {
        Set<Long> matched =
            found.getOrDefault(
                file.getKey().getFileName().toString().replace(".json", ""), Set.of());
        long wanted =
            Pattern.compile("match_count: (\\d+)")
                .matcher(Files.readString(file.getKey().resolveSibling("info.yml")))
                .results()
                .mapToLong(count -> Long.parseLong(count.group(1)))
                .findFirst()
                .orElse(1);
        assertThat(file.getValue().stream().filter(matched::contains).count())
            .as("%s", file.getKey())
            .isGreaterThanOrEqualTo(wanted);
      }
      System.out.printf(
          "%d rules agree on %d events; %d rules match %d times; %d rules pass their recorded events.%n",
          rules.size(),
          events.size(),
          found.size(),
          found.values().stream().mapToInt(Set::size).sum(),
          recorded.size());
    }
  }

  /** The position is a column too, so a keyword can be found in it. */
  private static String view(Lake lake, List<Map<String, String>> events) {
    String table = lake.table(events);
    for (int n = 0; n < events.size(); n++) {
      Map<String, String> numbered = new HashMap<>(events.get(n));
      numbered.put("n", String.valueOf(n));
      events.set(n, numbered);
    }
    return table;
  }

  private static Map<String, Set<Long>> agree(
      Lake lake,
      String table,
      String path,
      List<PlainRule> rules,
      List<Map<String, String>> events) {
    Map<String, Set<Long>> found = new HashMap<>();
    try (Result matches =
        lake.db.query(
            "SELECT rule_id, event.n FROM sigma_scan(?, rules => ?, mapping => 'none')",
            table,
            path)) {
      assertThat(matches.warnings()).allMatch(warning -> warning.contains("cannot match"));
      for (Row match : matches) {
        assertThat(
                found
                    .computeIfAbsent((String) match.get(0), id -> new TreeSet<>())
                    .add((Long) match.get(1)))
            .isTrue();
      }
    }
    List<String> differences =
        rules.parallelStream()
            .flatMap(
                rule -> {
                  Set<Long> matched = found.getOrDefault(rule.id, Set.of());
                  return IntStream.range(0, events.size())
                      .filter(n -> rule.matches(events.get(n)) != matched.contains((long) n))
                      .limit(1)
                      .mapToObj(
                          n ->
                              rule.id
                                  + (matched.contains((long) n) ? " matches " : " misses ")
                                  + events.get(n));
                })
            .toList();
    assertThat(differences).isEmpty();
    assertThat(found.size()).isGreaterThan(rules.size() / 2);
    return found;
  }

  private static List<Map<String, String>> near(List<PlainRule> rules, int each, Random random) {
    List<Map<String, String>> events = new ArrayList<>();
    rules.forEach(
        rule -> IntStream.range(0, each).forEach(i -> events.add(rule.eventNear(random))));
    return events;
  }

  private static String randomRule(int id, Random random) {
    StringBuilder rule = new StringBuilder("id: r" + id + "\ndetection:\n");
    for (String name : List.of("s1", "s2", "s3", "filter", "_x")) {
      rule.append("  ")
          .append(name)
          .append(": ")
          .append(
              switch (random.nextInt(8)) {
                case 0 -> "[" + text(random) + ", " + text(random) + "]";
                case 1 -> "[{" + test("A", random) + "}, {" + test("B", random) + "}]";
                case 2, 3 -> "{" + pick(OTHER_TESTS, random) + "}";
                case 4 -> "{" + test("C", random) + ", " + test("D", random) + "}";
                default -> "{" + test(pick(List.of("A", "B", "C", "D"), random), random) + "}";
              })
          .append('\n');
    }
    return rule + "  condition: " + pick(CONDITIONS, random) + "\n";
  }

  private static String test(String field, Random random) {
    return field
        + pick(TEXT_MODIFIERS, random)
        + ": "
        + (random.nextBoolean() ? text(random) : "[" + text(random) + ", " + text(random) + "]");
  }

  private static String text(Random random) {
    return '"' + pick(TEXTS, random).replace("\\", "\\\\").replace("\n", "\\n") + '"';
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<Path> files(String directory, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(directory))) {
      return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }

  /** The fields of a Windows event that was exported as JSON. */
  private static Map<String, String> windowsFields(JsonNode event) {
    Map<String, String> fields = new HashMap<>();
    List<JsonNode> parts = new ArrayList<>(List.of(event.path("System"), event.path("EventData")));
    event.path("UserData").forEach(parts::add);
    for (JsonNode part : parts) {
      for (Map.Entry<String, JsonNode> field : part.properties()) {
        String name = field.getKey().replace(" ", "").toLowerCase(Locale.ROOT);
        if (field.getValue().isValueNode() && !field.getValue().isNull()) {
          fields.put(name, field.getValue().asText());
        }
        field
            .getValue()
            .path("#attributes")
            .properties()
            .forEach(
                attribute ->
                    fields.put(
                        name + "_" + attribute.getKey().toLowerCase(Locale.ROOT),
                        attribute.getValue().asText()));
      }
    }
    return fields;
  }
}
