package dev.skipstone.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.cli.output.Screen;
import dev.skipstone.delta.LogWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A folder with rules, a feed and a table of raw Windows events, named events in its catalog. */
final class Hunts {
  static final String RULES =
      """
      title: Who am I
      id: who
      level: high
      author: Ann
      logsource: {product: windows, category: process_creation}
      detection: {s: {CommandLine|contains: whoami}, condition: s}
      ---
      name: failed
      logsource: {product: windows, service: security}
      detection: {s: {EventID: 4625}, condition: s}
      ---
      title: Guessing
      id: guess
      level: medium
      correlation: {type: event_count, rules: [failed], group-by: [TargetUserName], timespan: 5m, condition: {gte: 3}}
      """;

  record Output(int status, String out, String err) {}

  private final Path directory;
  private int landed;

  Hunts(Path directory) {
    this.directory = directory;
    write("rules.yml", RULES);
    write("feed.txt", "evil[.]example\n");
  }

  static String launch(int minute, String command) {
    return "{\"EventID\":1,\"Channel\":\"Microsoft-Windows-Sysmon/Operational\",\"Computer\":\"ws-%d\",\"TimeCreated\":\"%s\",\"CommandLine\":\"%s\"}"
        .formatted(minute % 3, timeAt(minute), command);
  }

  static String failure(int minute, String user) {
    return "{\"EventID\":4625,\"Channel\":\"Security\",\"Computer\":\"dc\",\"TimeCreated\":\"%s\",\"TargetUserName\":\"%s\"}"
        .formatted(timeAt(minute), user);
  }

  private static Instant timeAt(int minute) {
    return Instant.parse("2026-03-01T10:00:00Z").plusSeconds(60L * minute);
  }

  Path path(String name) {
    return directory.resolve(name);
  }

  void write(String name, String text) {
    try {
      Files.createDirectories(path(name).getParent());
      Files.writeString(path(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Appends events to the table, in a commit of their own. */
  void land(String... events) {
    write("in/" + landed + ".jsonl", String.join("\n", events));
    sql("COPY INTO '@events' FROM '@in' FILEFORMAT = logs");
    if (landed++ == 0) {
      sql("CREATE TABLE events USING delta LOCATION '@events'");
    }
  }

  /** The lines of the rows. In statements and arguments, {@code @} stands for the folder. */
  List<String> sql(String statements) {
    Output output = run(List.of("--format", "csv", "-c", statements));
    assertThat(output.status).as(output.err).isZero();
    return output.out.lines().skip(1).toList();
  }

  /** The arguments are split at spaces. */
  Output hunt(String arguments) {
    return run(List.of(("hunt " + arguments).split(" ")));
  }

  String[] commandLine(List<String> arguments) {
    return Stream.concat(Stream.of("--catalog", "@names.json"), arguments.stream())
        .map(word -> word.replace("@", directory + "/"))
        .toArray(String[]::new);
  }

  Output run(List<String> arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Main.run(commandLine(arguments), InputStream.nullInputStream(), new Screen(out, err, 0));
    return new Output(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Hunts with the rules and the feed, and gives the new alerts as it printed them. */
  List<String> raise(String arguments) {
    Output output =
        hunt(
            "--rules @rules.yml --indicators @feed.txt --alerts @alerts --format jsonl "
                + arguments);
    assertThat(output.status).as(output.err).isZero();
    List<String> alerts = output.out.lines().toList();
    assertThat(output.err).contains(alerts.size() + " new alert");
    return alerts;
  }

  List<String> raise() {
    return raise("--table events");
  }

  /** The ids in the table of alerts, in order. */
  List<String> stored() {
    return sql("SELECT alert_id FROM delta_scan('@alerts') ORDER BY 1");
  }

  /** The ids that one hunt through all of a table gives, in order. */
  List<String> found(String table) {
    return sql(
        "SELECT alert_id FROM hunt_scan('%s', rules => '@rules.yml', indicators => '@feed.txt') ORDER BY 1"
            .formatted(table));
  }

  /**
   * Replaces the newest file with a copy and vacuums it, as another engine might. It leaves the
   * older files alone, which our own statements do not.
   */
  void rewriteNewestFile(boolean isDataChange) throws IOException {
    List<Path> commits;
    try (Stream<Path> files = Files.list(path("events/_delta_log"))) {
      commits = files.filter(file -> file.toString().endsWith(".json")).sorted().toList();
    }
    String add = "";
    for (Path commit : commits) {
      add =
          Files.readAllLines(commit).stream()
              .filter(line -> line.startsWith("{\"add\""))
              .findFirst()
              .orElse(add);
    }
    String name = add.replaceFirst(".*?\"path\":\"([^\"]+)\".*", "$1");
    Files.move(path("events/" + name), path("events/c" + name));
    write(
        "events/_delta_log/%020d.json".formatted(commits.size()),
        (LogWriter.remove(name).replace('\'', '"') + "\n" + add.replace(name, "c" + name))
            .replaceAll("\"dataChange\":\\w+", "\"dataChange\":" + isDataChange));
  }

  List<Path> dataFiles(String table) throws IOException {
    try (Stream<Path> files = Files.list(path(table))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }
}
