package dev.skipstone.cli;

import static dev.skipstone.cli.Hunts.failure;
import static dev.skipstone.cli.Hunts.launch;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The law of {@code hunt --alerts}: whatever happens between runs, each match is stored once. */
class AlertsTest {
  private static final String WHO = launch(1, "whoami");
  private static final String EVIL = launch(2, "curl a.evil.example");

  private Hunts hunts;
  private volatile Process child;

  @BeforeEach
  void prepare(@TempDir Path directory) {
    hunts = new Hunts(directory);
  }

  @AfterEach
  void stopTheChild() throws InterruptedException {
    if (child != null) {
      child.destroyForcibly().waitFor();
    }
  }

  private void assertComplete(String table, int alerts) {
    assertThat(hunts.stored()).hasSize(alerts).isEqualTo(hunts.found(table));
  }

  private void delete(List<Path> files) throws IOException {
    for (Path file : files) {
      Files.delete(file);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--table events", "--table events --since 36500d", "--all-tables"})
  void aLaterRunReadsOnlyNewFiles(String arguments) throws IOException {
    hunts.land(WHO, EVIL, failure(3, "ann"));
    assertThat(hunts.raise(arguments)).hasSize(2);
    delete(hunts.dataFiles("events"));
    assertThat(hunts.raise(arguments)).isEmpty();
    hunts.land(launch(60, "whoami"), launch(61, "ping evil.example"), launch(62, "dir"));
    assertThat(hunts.raise(arguments)).hasSize(2);
    assertThat(hunts.stored()).hasSize(4);
  }

  @Test
  void aRunWithNothingNewCommitsNothing() {
    hunts.land(WHO);
    hunts.raise();
    List<String> history = hunts.sql("DESCRIBE HISTORY '@alerts'");
    hunts.raise("--table EVENTS --table events");
    assertThat(hunts.sql("DESCRIBE HISTORY '@alerts'")).isEqualTo(history);
  }

  @Test
  void aCorrelationSeesEarlierRunsAndLateEvents() {
    hunts.land(failure(10, "ann"), failure(11, "ann"), failure(31, "bob"), failure(33, "bob"));
    assertThat(hunts.raise()).isEmpty();
    hunts.land(failure(12, "ann"));
    assertThat(hunts.raise()).singleElement().asString().contains("=ann", "10:12:00");
    hunts.land(failure(30, "bob"));
    assertThat(hunts.raise()).singleElement().asString().contains("=bob", "10:33:00");
    assertComplete("events", 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "OPTIMIZE events",
        "INSERT OVERWRITE events FROM events",
        "OPTIMIZE '@alerts'"
      })
  void equalEventsEachRaiseAnAlertWhateverIsRewritten(String statement) {
    hunts.land(WHO, WHO, EVIL);
    assertThat(hunts.raise()).hasSize(3);
    hunts.land(WHO, EVIL, launch(5, "dir"));
    hunts.sql(statement);
    assertThat(hunts.raise()).hasSize(2);
    hunts.sql(statement);
    assertThat(hunts.raise()).isEmpty();
    assertComplete("events", 5);
  }

  @ParameterizedTest
  @CsvSource({"true,true", "true,false", "false,true", "false,false"})
  void aRewrittenEventIsToldFromItsTwinInAnOlderFile(boolean isDataChange, boolean hasTime)
      throws IOException {
    String event =
        launch(1, "whoami evil.example").replaceAll(hasTime ? "^" : "\"TimeCreated[^,]*,", "");
    hunts.land(event, launch(9, "whoami"));
    hunts.raise();
    hunts.land(event, launch(5, "dir"));
    hunts.rewriteNewestFile(isDataChange);
    assertThat(hunts.raise()).hasSize(2);
    assertComplete("events", 5);
  }

  @Test
  void aChangedRuleOrFeedGoesBackAndSoDoesItsEarlierForm() {
    hunts.land(WHO, EVIL, launch(3, "who 10.1.1.1"));
    assertThat(hunts.raise()).hasSize(2);
    hunts.write("rules.yml", Hunts.RULES.replace("whoami", "who"));
    hunts.write("feed.txt", "evil.example\n10.1.1.1\n");
    hunts.land(launch(4, "whoami evil.example"));
    assertThat(hunts.raise()).hasSize(4);
    assertComplete("events", 6);
    hunts.write("rules.yml", Hunts.RULES);
    hunts.write("feed.txt", "evil.example\n");
    hunts.land(launch(4, "whoami evil.example"));
    assertThat(hunts.raise()).hasSize(2);
  }

  @Test
  void aWiderPeriodOrLevelGoesBack() {
    hunts.land(WHO, failure(7, "ann"), failure(8, "ann"), failure(9, "ann"), launch(20, "whoami"));
    assertThat(hunts.raise("--table events --level high --since 2026-03-01T10:05:00Z")).hasSize(1);
    assertThat(hunts.raise("--table events --since 2026-03-01T10:05:00Z")).hasSize(1);
    hunts.land(launch(30, "whoami"));
    assertThat(hunts.raise()).hasSize(2);
    assertThat(hunts.raise("--table events --since 2026-03-01T10:05:00Z")).isEmpty();
    assertComplete("events", 4);
  }

  @Test
  void anotherKindOfLogMayArriveLater() {
    hunts.write(
        "rules.yml",
        Hunts.RULES
            + "---\n{id: stop, logsource: {product: aws, service: cloudtrail}, detection: {s: {eventName: StopLogging}, condition: s}}");
    hunts.land(WHO);
    hunts.raise();
    hunts.land(
        "{\"eventVersion\":\"1.08\",\"eventTime\":\"2026-03-02T00:00:00Z\",\"eventSource\":\"cloudtrail.amazonaws.com\",\"eventName\":\"StopLogging\",\"awsRegion\":\"eu-west-1\"}");
    assertThat(hunts.raise()).singleElement().asString().contains("stop", "2026-03-02");
  }

  @Test
  void aViewIsFollowedAndGoesBackWhenItShowsMore() throws IOException {
    hunts.land(WHO, EVIL);
    hunts.sql("CREATE VIEW v AS FROM events WHERE event.Computer::VARCHAR = 'ws-1'");
    assertThat(hunts.raise("--table v")).hasSize(1);
    hunts.sql("CREATE OR REPLACE VIEW v AS FROM events WHERE event.Computer::VARCHAR LIKE 'ws-%'");
    assertThat(hunts.raise("--table v")).hasSize(1);
    delete(hunts.dataFiles("events"));
    hunts.land(launch(60, "whoami"));
    assertThat(hunts.raise("--table v")).hasSize(1);
  }

  @Test
  void aViewThatShowsAnotherColumnGoesBack() {
    hunts.sql(
        """
        COPY (SELECT 'x' AS a, 'evil.example' AS b) TO '@t' (FORMAT delta);
        CREATE VIEW v AS SELECT a FROM delta_scan('@t')""");
    String sweep = "--indicators @feed.txt --table v --alerts @alerts";
    assertThat(hunts.hunt(sweep).err()).contains("0 new alerts");
    hunts.sql("CREATE OR REPLACE VIEW v AS SELECT b AS a FROM delta_scan('@t')");
    assertThat(hunts.hunt(sweep).err()).contains("1 new alert ");
  }

  @Test
  void aPartitionedTableThatGainsAColumnRepeatsNothing() {
    String sweep = "--indicators @feed.txt --table @t --alerts @alerts";
    String rows =
        "COPY (SELECT range AS p, 'evil.example' AS a FROM range(2)) TO '@t' (FORMAT delta, %s)";
    hunts.sql(rows.formatted("PARTITION_BY p"));
    assertThat(hunts.hunt(sweep).err()).contains("2 new alerts");
    hunts.sql(rows.formatted("MODE 'append'"));
    assertThat(hunts.hunt(sweep + " --format jsonl").out()).contains("\"p\":0", "\"p\":1");
    hunts.sql(
        "COPY (SELECT *, NULL::VARCHAR AS b FROM '@t') TO '@t' (FORMAT delta, MODE 'replace')");
    assertThat(hunts.hunt(sweep).err()).contains("0 new alerts");
  }

  @Test
  void aViewThatDependsOnTheClockIsReadAgain() {
    hunts.land(WHO);
    hunts.sql("CREATE VIEW v AS FROM events WHERE time < now()");
    assertThat(hunts.raise("--table v")).hasSize(1);
    List<String> history = hunts.sql("DESCRIBE HISTORY '@alerts'");
    assertThat(hunts.raise("--table v")).isEmpty();
    assertThat(hunts.sql("DESCRIBE HISTORY '@alerts'")).hasSize(history.size() + 1);
  }

  @Test
  void filesWithoutVersionsAreComparedWithTheAlerts() {
    hunts.write("logs/a.jsonl", WHO + "\n" + EVIL);
    assertThat(hunts.raise("--table @logs")).hasSize(2);
    assertThat(hunts.raise("--table @logs --table @./logs")).isEmpty();
    hunts.write("logs/b.jsonl", WHO);
    assertThat(hunts.raise("--table @logs")).hasSize(1);
    assertComplete("@logs", 3);
  }

  @Test
  void allTablesAreEachButThoseThatShowAlerts() {
    hunts.land(WHO, EVIL);
    hunts.sql("CREATE TABLE copy USING delta LOCATION '@copy' AS FROM events");
    assertThat(hunts.raise("--all-tables")).hasSize(4);
    hunts.sql(
        """
        CREATE TABLE alerts USING delta LOCATION '@alerts';
        CREATE VIEW recent AS SELECT indicator, event FROM alerts""");
    hunts.land(EVIL);
    assertThat(hunts.hunt("--indicators @feed.txt --all-tables --alerts alerts").err())
        .contains("1 new alert ");
    assertThat(hunts.sql("SELECT \"table\", count(*) FROM alerts GROUP BY 1 ORDER BY 1"))
        .containsExactly("copy,2", "events,3");
  }

  @Test
  void huntsThatRaceRaiseEachAlertOnce() {
    for (int round = 1; round <= 3; round++) {
      hunts.land(launch(round, "whoami evil.example"));
      List<CompletableFuture<List<String>>> racing =
          Stream.generate(
                  () -> CompletableFuture.supplyAsync(hunts::raise, run -> new Thread(run).start()))
              .limit(3)
              .toList();
      assertThat(racing.stream().flatMap(each -> each.join().stream())).hasSize(2);
      assertComplete("events", 2 * round);
    }
  }

  private void start(String arguments) throws IOException {
    String words = "hunt --rules @rules.yml --indicators @feed.txt --table events --alerts @alerts";
    child =
        new ProcessBuilder(
                Jvms.skipstone(hunts.commandLine(List.of((words + arguments).split(" ")))))
            .redirectError(hunts.path("errors").toFile())
            .start();
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aKillWhileAlertsAreWrittenLosesAndRepeatsNothing() throws Exception {
    for (int round = 1; round <= 2; round++) {
      hunts.land(IntStream.range(0, 500).mapToObj(i -> launch(i, "whoami")).toArray(String[]::new));
      int before = round == 1 ? 0 : hunts.dataFiles("alerts").size();
      start("");
      while (child.isAlive()
          && !(Files.exists(hunts.path("alerts")) && hunts.dataFiles("alerts").size() > before)) {
        Thread.sleep(1);
      }
      child.destroyForcibly().waitFor();
      hunts.raise();
      assertComplete("events", 500 * round);
    }
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void followPrintsAlertsAsCommitsArrive() throws IOException {
    hunts.land(WHO, failure(3, "ann"), failure(4, "ann"));
    start(" --follow --format jsonl");
    BufferedReader printed = child.inputReader(UTF_8);
    assertThat(printed.readLine()).contains("Who am I");
    hunts.land(failure(5, "ann"));
    assertThat(printed.readLine()).contains("Guessing");
    hunts.sql("OPTIMIZE events");
    hunts.land(EVIL);
    assertThat(printed.readLine()).contains("evil.example");
    assertComplete("events", 3);
  }

  /** Edits take matches away, so each alert is due as often as one hunt ever found it. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void anyHistoryGivesTheAlertsOfFullHunts(long seed) throws IOException {
    Random random = new Random(seed);
    List<String> commands = List.of("whoami", "who", "evil.example", "10.1.1.1", "dir");
    Multiset<String> due = HashMultiset.create();
    List<String> steps = new ArrayList<>();
    hunts.land(WHO);
    for (int i = 0; i < 24; i++) {
      int choice = random.nextInt(12);
      steps.add("" + choice);
      switch (choice) {
        case 0 -> hunts.sql("OPTIMIZE events");
        case 1 -> hunts.rewriteNewestFile(false);
        case 2 -> hunts.sql("INSERT OVERWRITE events FROM events");
        case 3 -> hunts.rewriteNewestFile(true);
        case 4 ->
            hunts.write(
                "rules.yml",
                random.nextBoolean()
                    ? Hunts.RULES
                    : Hunts.RULES.replace("whoami", "who").replace("gte: 3", "gte: 2"));
        case 5 ->
            hunts.write("feed.txt", "evil.example\n" + (random.nextBoolean() ? "10.1.1.1" : ""));
        default ->
            hunts.land(
                Stream.generate(
                        () ->
                            random.nextBoolean()
                                ? failure(random.nextInt(40), random.nextBoolean() ? "ann" : "bob")
                                : launch(random.nextInt(4), commands.get(random.nextInt(5))))
                    .limit(1 + random.nextInt(6))
                    .toArray(String[]::new));
      }
      if (random.nextBoolean()) {
        steps.add("hunt");
        hunts.raise();
        due = HashMultiset.create(Multisets.union(due, HashMultiset.create(hunts.found("events"))));
        assertThat(hunts.stored()).as("after %s", steps).containsExactlyInAnyOrderElementsOf(due);
      }
    }
  }

  /**
   * Copies tables that a hunt in format 1 has left. The events have a commit that it did not see.
   */
  private void thaw() throws IOException {
    Path frozen = Path.of("src/test/resources/alerts/format-1");
    try (Stream<Path> files = Files.walk(frozen)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = hunts.path(frozen.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
    hunts.sql("CREATE TABLE events USING delta LOCATION '@events'");
  }

  @Test
  void theWatermarksOfFormat1AreContinuedFrom() throws IOException {
    thaw();
    String first = Files.readString(hunts.path("events/_delta_log/%020d.json".formatted(0)));
    List<Path> seen =
        hunts.dataFiles("events").stream()
            .filter(file -> first.contains(file.getFileName().toString()))
            .toList();
    assertThat(seen).isNotEmpty();
    delete(seen);
    assertThat(hunts.hunt("--indicators @feed.txt --table events --alerts @alerts").err())
        .contains("1 new alert ");
  }

  @Test
  void theAlertsOfFormat1AreNotRaisedAgain() throws IOException {
    thaw();
    hunts.sql("INSERT OVERWRITE events FROM events");
    assertThat(hunts.raise()).hasSize(3);
    assertComplete("events", 6);
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    thaw();
    hunts.write(
        "alerts/_delta_log/%020d.json".formatted(1),
        "{\"txn\":{\"appId\":\"skipstone.hunt.2.x\",\"version\":1}}");
    assertThat(hunts.hunt("--indicators @feed.txt --table events --alerts @alerts").err())
        .contains("A newer Skipstone");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --table events --follow | 2 | --follow needs --alerts
          --table events --alerts @alerts --until 1h | 2 | --until takes a timestamp
          --table events --alerts @alerts --columns a,,b | 2 | --columns takes fields
          --table events --alerts @alerts --show-sql | 2 | --show-sql runs nothing
          --table events --alerts @alerts --since soon | 1 | since takes a timestamp
          --table @in --alerts @alerts --follow | 1 | Cannot follow
          --table events --alerts events | 1 | the hunt reads that table
          --table @in --alerts events | 1 | is not a table of alerts
          --table events --alerts @in | 1 | is in the way
          --table events --report @rules.yml | 2 | --report would replace
          --table nothing --alerts @alerts | 1 | nothing
          """)
  void aMistakeIsNamedAndWritesNothing(String arguments, int status, String message) {
    hunts.land(WHO);
    Hunts.Output output = hunts.hunt("--rules @rules.yml " + arguments);
    assertThat(output.err()).contains(message).doesNotContain("Exception");
    assertThat(output.status()).isEqualTo(status);
    assertThat(hunts.path("alerts")).doesNotExist();
  }

  @Test
  void aReadOnlyConnectionWritesNeitherAlertsNorAReport() {
    hunts.land(WHO);
    for (String option : List.of("--alerts", "--report")) {
      String words = "-s read_only=true hunt --rules @rules.yml --table events " + option + " @out";
      assertThat(hunts.run(List.of(words.split(" "))).err()).contains("read-only");
      assertThat(hunts.path("out")).doesNotExist();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "table,--alerts",
    "vertical,--alerts",
    "csv,--alerts",
    "jsonl,--alerts",
    "csv,--report"
  })
  void chosenColumnsAreShownAndDoNotConfuseTheSummary(String format, String option) {
    hunts.land(WHO.replace("{", "{\"kind\":\"odd\","));
    Hunts.Output output =
        hunts.hunt(
            "--rules @rules.yml --table events --columns kind,Computer --format %s %s @out"
                .formatted(format, option));
    assertThat(output.out()).contains("Who am I", "Ann", "odd");
    assertThat(output.err()).contains("Who am I, by Ann", "1 of 2 rules matched");
  }
}
