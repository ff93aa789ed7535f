package dev.skipstone.sigma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Result;
import dev.skipstone.Summary;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SigmaScanTest {
  @TempDir Path directory;
  private Lake lake;

  @BeforeEach
  void open() {
    lake = new Lake(directory);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      id: 4688; true
      id: '0x1250'; true
      id: '04688'; false
      id: 4688.2; false
      id|startswith: 46; true
      id|gt: 4687.5; true
      ratio: 1; true
      ok: 'True'; true
      ok: t; false
      country: NO; true
      nan|gt: 1; false
      tags: B; true
      tags|all: [a, b]; true
      tags: c; false
      answers.rdata|cidr: 10.0.0.0/8; true
      extra.a.b|endswith: ALUE; true
      extra.other|exists: true; false
      '|all': [valu, '10.0.0', 468]; true
      at|hour: 23; true
      at|hour|lt: 23; false
      at|week: 9; true
      written|hour: 1; true
      written|year|gte: 2025; true
      written|minute: 30, written|day: 2, written|month: 3; true
      country|expand: '%nordic%'; true
      country|expand: '\\%nordic\\%'; false
      """)
  void typedAndNestedColumnsMatchAsTheirText(String test, boolean matches) {
    lake.db.execute(
        """
        CREATE VIEW t AS SELECT (4688 + range)::INTEGER AS id, 1.0::DOUBLE AS ratio, true AS ok, 'no' AS country, 'nan'::DOUBLE AS nan,
          ['a', 'b'] AS tags, [{'rdata': '10.0.0.1'}] AS answers, map(['a.b'], ['value']) AS extra,
          TIMESTAMPTZ '2025-03-01 23:30:00Z' AS "at", '2025-03-02T01:30:00+02:00' AS written FROM range(1)""");
    lake.db.set("time_zone", "Asia/Tokyo");
    String rule = lake.write("rule.yml", "detection: {s: {" + test + "}, condition: s}");
    String mapping = lake.write("mapping.yml", "extends: none\nplaceholders: {nordic: [se, no]}");
    List<String> sql =
        lake.rows(
            "SELECT coalesce(sql, reason) FROM sigma_rules('t', rules => ?, mapping => ?)",
            rule,
            mapping);
    assertThat(lake.rows(sql.get(0))).as(sql.get(0)).hasSize(matches ? 1 : 0);
    assertThat(lake.rows("SELECT * FROM sigma_scan('t', rules => ?, mapping => ?)", rule, mapping))
        .hasSize(matches ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      s: {a|contians: x}; s; 3; Did you mean contains?
      s: {a|re: '(?=x)'}; s; 3; regular expression
      s: {a|cidr: nowhere}; s; 3; not a network
      s: {a|contains|base64: x}; s; 3; wildcards
      s: {a|wide: x}; s; 3; followed by base64
      s: {a|gt: many}; s; 3; Expected a number
      s: {a|expand: '%who%'}; s; 3; no placeholder who
      s: {a: x, a: y}; s; 3; given twice
      s: {a: !x y}; s; 3; as a tag
      s: {a: []}; s; 3; empty list
      s: {}; s; 3; is empty
      s: a|contains:x; s; 3; space after the colon
      s: a:\u00A0x; s; 3; no-break space
      s: &x [*x]; s; 3; Expected one value
      s: {a: x]; s; 3; not valid YAML
      s: {a: x}; t; 4; no search named t
      s: {a: x}; (s; 4; closing bracket
      s: {a: x}; s and; 4; ends where
      s: {a: x}; 1 of f*; 4; No search is named like
      s: {a: x}; s | count() > 5; 4; correlation rule
      """)
  void oneBadFileGivesItsLineAndTheRestRun(
      String search, String condition, int line, String reason) {
    lake.db.execute("CREATE VIEW t AS SELECT 'x' AS a");
    String bad =
        lake.write(
            "rules/bad.yml",
            "title: Bad\ndetection:\n  " + search + "\n  condition: " + condition + "\n");
    lake.write(
        "rules/good.yaml",
        "{id: good, author: Ann, tags: [one], detection: {s: {a: X}, condition: s}}");
    String rules = directory.resolve("rules").toString();
    assertThat(
            lake.rows(
                "SELECT file, line, reason FROM sigma_rules('t', rules => ?, mapping => 'none') WHERE status <> 'runs'",
                rules))
        .singleElement()
        .asString()
        .startsWith(bad + " " + line + " ")
        .contains(reason);
    try (Result result =
        lake.db.query(
            "SELECT rule_id, author, tags, event.a FROM sigma_scan('t', rules => ?, mapping => 'none')",
            rules)) {
      assertThat(result.warnings())
          .singleElement()
          .asString()
          .contains("1 of 2 rules did not run", bad + ":" + line);
      assertThat(result.toList()).hasToString("[[good, Ann, [one], x]]");
    }
  }

  @Test
  void jdbcWarnsOfRulesThatDidNotRun() throws SQLException {
    String rules =
        lake.write("rules.yml", rule("good", "", "a: x") + "---\n" + rule("bad", "", "a|cidr: x"));
    try (Connection connection = DriverManager.getConnection("jdbc:skipstone:");
        PreparedStatement statement =
            connection.prepareStatement(
                "WITH t AS (SELECT 'x' AS a) SELECT rule_id FROM sigma_scan('t', rules => ?, mapping => 'none')")) {
      statement.setString(1, rules);
      try (ResultSet rows = statement.executeQuery()) {
        assertThat((Throwable) statement.getWarnings())
            .hasMessageContaining("1 of 2 rules did not run");
        assertThat(rows.next()).isTrue();
        assertThat(rows.getString(1)).isEqualTo("good");
      }
    }
  }

  @Test
  void nothingIsLeftOutUnseen() {
    lake.db.execute("CREATE VIEW t AS SELECT 'x' AS a");
    String rules =
        lake.write(
            "rules.yml",
            String.join(
                "---\n",
                rule("misspelt", "", "a: x") + "level: hihg\n",
                rule("joined", "", "a: x")
                    + "filter: {rules: [misspelt], s: {a: x}, condition: not s}\n",
                "name: stray\nfilter: {rules: [mispelt], s: {a: x}, condition: not s}\n"));
    assertThat(
            lake.rows(
                "SELECT rule_id, status FROM sigma_rules('t', rules => ?, mapping => 'none', level => 'high')",
                rules))
        .containsExactly("misspelt runs", "joined invalid", "stray unevaluable");
  }

  @Test
  void rulesPastTheLimitsAreRefused() {
    lake.db.execute("CREATE VIEW t AS SELECT 'x' AS a");
    lake.write("rules/1.yml", "a: " + "[".repeat(5000));
    lake.write("rules/2.yml", "detection: {s: {a: x}, condition: " + "(".repeat(5000) + "}");
    lake.write(
        "rules/3.yml",
        "detection: {s: {a: ["
            + "x, ".repeat(1000)
            + "x]}, condition: "
            + "s or ".repeat(1000)
            + "s}");
    assertThat(
            String.join(
                "\n",
                lake.rows(
                    "SELECT reason FROM sigma_rules('t', rules => ?, mapping => 'none')",
                    directory.resolve("rules").toString())))
        .containsSubsequence("Nesting", "nested more than", "200,000 values");
  }

  @Test
  void ocsfMapsWhatItCanAndListsTheRest() {
    lake.db.execute(
        """
        CREATE VIEW t AS SELECT n, class_uid, activity_id, 1700000000000 AS "time", {'os': {'type_id': os}} AS device,
          {'file': {'path': 'C:\\a.exe'}, 'user': {'domain': 'NT AUTHORITY', 'name': 'SYSTEM'}} AS process,
          {'path': 'HKLM\\Run', 'name': 'x', 'data': '1'} AS reg_value, {'direction_id': 2} AS connection_info,
          {'event_code': '4625'} AS metadata, 'Failure' AS status
        FROM (VALUES (1, 1007, 1, 100), (2, 1007, 2, 100), (3, 1007, 1, 200), (4, 1007, 1, NULL), (5, 201002, 2, 100), (6, 4001, 1, 100), (7, 3002, 1, 100))
          v(n, class_uid, activity_id, os)""");
    String launch = "category: process_creation, product: windows";
    String security = "product: windows, service: security";
    String rules =
        lake.write(
            "rules.yml",
            String.join(
                "---\n",
                rule("launch", launch, "Image|endswith: '\\A.exe', User: 'NT AUTHORITY\\SYSTEM'"),
                rule(
                    "run",
                    "category: registry_set, product: windows",
                    "TargetObject|endswith: '\\run\\x'"),
                rule("outbound", "category: network_connection", "Initiated: 'true'"),
                rule("logon", security, "EventID: 4625"),
                rule("hashes", launch, "Hashes|contains: 'MD5='"),
                rule("command", launch, "CommandLine: null"),
                rule("number", "category: registry_set", "Details: DWORD (0x00000001)"),
                rule("share", security, "EventID: 5140"),
                rule("status", security, "EventID: 4625, Status: '0xC000006E'"),
                rule("okta", "product: okta", "status: Failure")));
    assertThat(
            lake.rows(
                "SELECT rule_id, event.n, year(time) FROM sigma_scan('t', rules => ?) ORDER BY 2",
                rules))
        .containsExactly(
            "launch 1 2023", "launch 4 2023", "run 5 2023", "outbound 6 2023", "logon 7 2023");
    assertThat(
            String.join(
                "\n",
                lake.rows(
                    "SELECT rule_id, reason FROM sigma_rules('t', rules => ?) WHERE status = 'unevaluable'",
                    rules)))
        .containsSubsequence(
            "hashes",
            "no column process.file.hashes",
            "command",
            "no column process.cmd_line",
            "number",
            "reg_integer_data",
            "share",
            "only for",
            "status",
            "no column status_code",
            "okta",
            "no log source");
  }

  @Test
  void ownMappingsFiltersAndLevels() {
    lake.db.execute(
        "CREATE VIEW t AS FROM (VALUES ('proc', 'a.exe', 'ann'), ('proc', 'a.exe', 'root'), ('net', 'a.exe', 'bob')) v(kind, exe, who)");
    String mapping =
        lake.write(
            "mapping.yml",
            "logsources:\n- {match: {category: process_creation}, where: {kind: proc}, fields: {Image: exe}}");
    String rules =
        lake.write(
            "rules.yml",
            String.join(
                "---\n",
                rule("first", "category: process_creation", "Image: a.exe") + "level: high\n",
                rule("second", "category: process_creation", "Image: '*'") + "level: low\n",
                "filter: {rules: [first], admin: {who: root}, condition: not admin}"));
    assertThat(
            lake.rows(
                "SELECT rule_id, event.who FROM sigma_scan('t', rules => ?, mapping => ?, level => 'medium')",
                rules,
                mapping))
        .containsExactly("first ann");
    String wrong = lake.write("wrong.yml", "time: t\nfeilds: {}");
    assertThatThrownBy(
            () -> lake.rows("FROM sigma_scan('t', rules => ?, mapping => ?)", rules, wrong))
        .hasMessageContaining(wrong + ":2")
        .hasMessageContaining("Did you mean fields?");
    assertThatThrownBy(
            () ->
                lake.rows(
                    "FROM sigma_scan('t', rules => ?)", directory.resolve("absent").toString()))
        .hasMessageContaining("no rule file");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 600})
  void logSourcesAndFiltersOnEventsPruneAndUnusedFieldsAreNotRead(int count) {
    String table = directory.resolve("table").toString();
    lake.db.execute(
        "COPY (SELECT range % 4 AS day, CASE WHEN range % 8 < 4 THEN 1007 ELSE 4001 END AS class_uid, 1 AS activity_id,"
            + " {'cmd_line': 'run ' || range % 100 || ';', 'uid': sha256(range::VARCHAR)} AS process FROM range(16000)) TO '"
            + table
            + "' (FORMAT delta, PARTITION_BY (day, class_uid))");
    String rules =
        lake.write(
            "rules.yml",
            String.join(
                "---\n",
                IntStream.range(0, count)
                    .mapToObj(
                        i ->
                            rule(
                                "r" + i,
                                "category: process_creation",
                                "CommandLine|contains: ' " + (i + 1) + ";'"))
                    .toList()));
    String scan = " FROM sigma_scan(?, rules => ?) WHERE event.day = 1 AND rule_id = 'r0'";
    lake.db.set("cache_size", "0");
    Summary narrow = summary("SELECT event.process.cmd_line" + scan, table, rules);
    assertThat(narrow.rows()).isEqualTo(80);
    assertThat(narrow.read().files()).isEqualTo(1);
    assertThat(narrow.read().pages())
        .isLessThan(summary("SELECT event" + scan, table, rules).read().pages());
    assertThat(lake.rows("EXPLAIN SELECT event.process.cmd_line" + scan, table, rules).toString())
        .doesNotContain("process.uid");
  }

  @Test
  void oddRulesEndAndMeanWhatTheySay() {
    lake.db.execute("CREATE VIEW t AS SELECT 'x' AS a, 'y' AS b, 0.1::FLOAT AS f");
    String rules =
        lake.write(
            "rules.yml",
            """
            name: loop
            detection: {s: &s {a: x, <<: *s}, condition: s}
            ---
            name: merged
            detection: {s: {<<: [{a: z, <<: {b: y}}, {b: z}], a: x}, condition: s}
            ---
            name: float
            detection: {s: {f|lte: 0.1, f|lt: 1e300}, condition: s}
            ---
            name: short
            detection: {s: {a|base64offset|contains: q}, condition: s}
            ---
            name: [
            """);
    String call = "('t', rules => ?, mapping => 'none')";
    assertThat(lake.rows("SELECT rule_id FROM sigma_scan" + call, rules))
        .containsExactlyInAnyOrder("loop", "merged", "float");
    assertThat(lake.rows("SELECT reason FROM sigma_rules" + call, rules).toString())
        .contains("would match any text", "The rest of the file was not read");
  }

  private Summary summary(String sql, Object... parameters) {
    try (Result result = lake.db.query(sql, parameters)) {
      result.toList();
      return result.summary();
    }
  }

  private static String rule(String name, String logSource, String search) {
    return "name: "
        + name
        + "\nlogsource: {"
        + logSource
        + "}\ndetection: {s: {"
        + search
        + "}, condition: s}\n";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          d.id: 7; 1
          d.id.text: 7; 1
          d.Guid: upper; 1
          d.guid: upper; 0
          d.guid: lower; 1
          d.at|endswith: '.10+01:00'; 1
          d.items.key|contains: dmi; 1
          d.k299: 299; 1
          d.inner.a: x; 1
          d.doc.k: v; 1
          Image: cmd; 2
          u.Name: ann; 2
          d.id|exists: true; 2
          d.gone: null; 2
          '|all': [admin, lower]; 1
          """)
  void rulesReachIntoDriftingEventsHoweverTheyAreRead(String test, int matches) {
    String many =
        IntStream.range(0, 300).mapToObj(i -> "'k" + i + "':" + i).collect(Collectors.joining(","));
    String file =
        lake.write(
            "events.json",
            """
        {'Image':'cmd','u':{'Name':'Ann'},'d':{'doc':'{\\'k\\':\\'v\\'}','id':7,'Guid':'upper','guid':'lower','at':'2026-03-01T09:00:00.10+01:00','items':[{'key':'admin'}]}}
        {'image':'cmd','u.Name':'Ann','d':{'id':{'text':7},'inner':{'a':'x'},%s}}
        """
                .formatted(many)
                .replace('\'', '"'));
    String rule = lake.write("rule.yml", "detection: {s: {" + test + "}, condition: s}");
    lake.db.execute("CREATE VIEW logs AS FROM read_logs('" + file + "')");
    lake.db.execute(
        "CREATE VIEW texts AS SELECT to_json(event.d) AS d, 'cmd' AS image, 'ann' AS \"u.Name\" FROM logs");
    lake.db.execute("COPY logs TO '" + directory + "/landed' (FORMAT delta)");
    for (String table : List.of(file, "logs", "texts", directory + "/landed")) {
      assertThat(lake.rows("FROM sigma_scan(?, rules => ?, mapping => 'none')", table, rule))
          .as(table)
          .hasSize(matches);
    }
  }
}
