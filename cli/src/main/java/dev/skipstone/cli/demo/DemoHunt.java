package dev.skipstone.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.Internals;
import dev.skipstone.cli.sample.Attack;
import dev.skipstone.core.text.SqlQuotes;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.spi.Command;
import dev.skipstone.spi.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Ends the demo with hunts for the attack: in the sample table, and then in raw logs. */
final class DemoHunt {
  static final String RULES_TITLE =
      "A hunt: Sigma rules, with a chain of two correlations, find the planted attack.";

  static final String LOGS_TITLE =
      "Raw logs: land a day of Sysmon's JSON as it is, and look for an address in any field.";

  static final String REPORT_TITLE =
      "Sweep both tables with the rules and a feed of indicators, and hand over a report.";

  private static final String FEED =
      "# From a report on this attack\n%s\n%s\nevil[.]example\n"
          .formatted(Attack.SERVER_IP.replace(".", "[.]"), Attack.FILE_SHA256);

  private final Command hunt;
  private final String table;
  private final Shell shell;

  // Table maintenance leaves alone what is in a folder whose name starts with an underscore.
  private final String rules;
  private final String folder;

  DemoHunt(Command hunt, String table, Shell shell) {
    this.hunt = hunt;
    this.table = table;
    this.shell = shell;
    this.rules = table + "/_rules/demo.yml";
    this.folder = table + "/_hunt";
  }

  void runRules() {
    write(rules, resource("demo.yml"));
    hunt("--rules", rules, "--table", table, "--columns", "device.hostname,actor.user.name");
  }

  void landLogs() {
    String raw = SqlQuotes.text(folder + "/raw/sysmon.jsonl.gz");
    String landed = SqlQuotes.text(folder + "/sysmon");
    shell
        .connection()
        .execute("COPY (" + resource("sysmon.sql") + ") TO " + raw + " (FORMAT jsonl)", table);
    for (String sql :
        List.of(
            "COPY INTO " + landed + "\nFROM " + raw + " FILEFORMAT = logs",
            "SELECT time, event.Event.System.Computer, search_paths(event, '%1$s') AS found_in\nFROM %2$s\nWHERE search(event, '%1$s')"
                .formatted(Attack.SERVER_IP, landed))) {
      shell.print("\n" + sql + ";");
      shell.show(sql);
    }
  }

  void report() {
    String feed = folder + "/feed.txt";
    write(feed, FEED);
    hunt(
        "--rules",
        rules,
        "--indicators",
        feed,
        "--table",
        table,
        "--table",
        folder + "/sysmon",
        "--report",
        folder + "/report.html");
  }

  private void hunt(String... arguments) {
    shell.print(
        "\nskipstone hunt "
            + String.join(" ", Stream.of(arguments).map(DemoHunt::quoted).toList()));
    shell.run(hunt, List.of(arguments));
  }

  private void write(String path, String text) {
    try (OutputFile out = Storage.of(Internals.contextOf(shell.connection())).create(path, false)) {
      out.write(text.getBytes(UTF_8));
      out.commit();
    }
  }

  private static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(DemoHunt.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String quoted(String word) {
    return word.matches("[\\w/.,:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
