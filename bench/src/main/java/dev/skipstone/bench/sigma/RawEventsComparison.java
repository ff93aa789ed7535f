package dev.skipstone.bench.sigma;

import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.core.text.SqlQuotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Times Windows rules over events as they were landed, and over the same events in typed columns.
 */
public final class RawEventsComparison {
  private static final int ROUNDS = 5;
  private static final String SYSMON = "Microsoft-Windows-Sysmon/Operational";

  /**
   * A kind of event, and its fields as SQL over a launch of a process.
   *
   * @param percent how many in a hundred are of this kind or an earlier one
   */
  private record Kind(int percent, String channel, int id, String fields) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              40,
              SYSMON,
              1,
              "Image, CommandLine, OriginalFileName, Description, Product, Company, FileVersion, Hashes, ParentImage, ParentCommandLine, \"User\", ParentUser, CurrentDirectory, LogonId, IntegrityLevel"),
          new Kind(
              55,
              SYSMON,
              3,
              "Image, \"User\", '10.' || id % 200 || '.' || id % 251 || '.7' AS DestinationIp, if(id % 7 = 0, 445, 443) AS DestinationPort, 'true' AS Initiated"),
          new Kind(
              70,
              SYSMON,
              11,
              "Image, \"User\", CurrentDirectory || '\\' || hex(hash(id)) || '.tmp' AS TargetFilename"),
          new Kind(
              85,
              SYSMON,
              13,
              "Image, 'SetValue' AS EventType, 'HKLM\\SOFTWARE\\' || Product || '\\' || LogonId AS TargetObject, 'DWORD (0x00000001)' AS Details"),
          new Kind(
              99,
              "Security",
              4624,
              "substr(\"User\", 6) AS TargetUserName, 3 AS LogonType, '10.0.' || id % 251 || '.9' AS IpAddress, 'NTLM' AS AuthenticationPackageName"),
          new Kind(
              100, "System", 7045, "OriginalFileName AS ServiceName, CommandLine AS ImagePath"));

  private RawEventsComparison() {}

  /** Takes a directory of rules for Windows, and a number of events. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 2) {
      throw new IllegalArgumentException("Usage: RawEventsComparison RULES EVENTS");
    }
    String rules = arguments[0];
    Path root = Path.of("target/sigma/windows-" + arguments[1]).toAbsolutePath();
    try (Skipstone db = Skipstone.open()) {
      if (!Files.exists(root.resolve("raw"))) {
        write(db, SigmaComparison.launches(db, rules, Long.parseLong(arguments[1])), root);
      }
      Map<String, String> answers = new HashMap<>();
      for (String cache : List.of("0", "auto")) {
        db.set("cache_size", cache);
        Map<String, List<Double>> seconds = new TreeMap<>();
        for (int round = 0; round < ROUNDS; round++) {
          for (String table : List.of("typed", "raw")) {
            long start = System.nanoTime();
            List<Row> counts =
                db.query(
                        "SELECT rule_id, count(*) FROM sigma_scan(?, rules => ?) GROUP BY 1 ORDER BY 1",
                        root.resolve(table).toString(),
                        rules)
                    .toList();
            seconds
                .computeIfAbsent(table, key -> new ArrayList<>())
                .add((System.nanoTime() - start) / 1e9);
            answers.put(counts.toString(), counts.size() + " rules match");
          }
        }
        seconds.forEach(
            (table, times) ->
                System.out.printf(
                    Locale.ROOT,
                    "cache_size %s, %s: %.2f s%n",
                    cache,
                    table,
                    times.stream().sorted().toList().get(ROUNDS / 2)));
      }
      if (answers.size() > 1) {
        throw new IllegalStateException("The tables disagree.");
      }
      System.out.println(answers.values());
    }
  }

  private static void write(Skipstone db, Path launches, Path root) {
    List<String> typed = new ArrayList<>();
    List<String> raw = new ArrayList<>();
    int from = 0;
    for (Kind kind : KINDS) {
      String rows =
          "(SELECT id, %s FROM %s WHERE hash(id, 9) %% 100 BETWEEN %d AND %d)"
              .formatted(kind.fields, SqlQuotes.text(launches.toString()), from, kind.percent - 1);
      String system =
          "SELECT id, %d AS EventID, '%s' AS Channel, 'ws-' || id %% 400 AS Computer, strftime(TIMESTAMP '2026-03-01' + INTERVAL 1 SECOND * id, '%%Y-%%m-%%dT%%H:%%M:%%SZ') AS TimeCreated"
              .formatted(kind.id, kind.channel);
      String data =
          db.prepare("FROM " + rows).columns().stream()
              .skip(1)
              .map(column -> "'%1$s': \"%1$s\"".formatted(column.name()))
              .collect(Collectors.joining(", "));
      typed.add(system + ", * EXCLUDE (id) FROM " + rows);
      raw.add(system + ", {" + data + "}::VARIANT AS EventData FROM " + rows);
      from = kind.percent;
    }
    db.execute(
        "COPY (SELECT * EXCLUDE (id) FROM (%s) ORDER BY id) TO %s (FORMAT delta, COMPRESSION zstd, MODE 'replace')"
            .formatted(
                String.join(" UNION ALL BY NAME ", typed),
                SqlQuotes.text(root.resolve("typed").toString())));
    String json = SqlQuotes.text(root.resolve("events.jsonl.zst").toString());
    db.execute(
        """
        COPY (SELECT {'System': {'EventID': EventID, 'Channel': Channel, 'Computer': Computer, 'TimeCreated': {'#attributes': {'SystemTime': TimeCreated}}},
                      'EventData': EventData} AS "Event" FROM (%s)) TO %s (FORMAT jsonl)"""
            .formatted(String.join(" UNION ALL ", raw), json));
    db.execute(
        "COPY INTO %s FROM %s FILEFORMAT = logs"
            .formatted(SqlQuotes.text(root.resolve("raw").toString()), json));
  }
}
