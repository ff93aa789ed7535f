package dev.skipstone.sigma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Row;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules against logs as their sources write them, with no mapping named. */
class RawMappingsTest {
  private static final Map<String, String> LOGS =
      Map.of(
          "nested.jsonl",
          """
          {"n": 1, "Event": {"System": {"EventID": 1, "Channel": "Microsoft-Windows-Sysmon/Operational", "TimeCreated": {"#attributes": {"SystemTime": "2026-03-01T00:00:00Z"}}}, "EventData": {"Image": "C:\\\\a.exe"}}}
          {"n": 2, "Event": {"System": {"EventID": 13, "Channel": "Microsoft-Windows-Sysmon/Operational", "TimeCreated": {"#attributes": {"SystemTime": "2026-03-01T00:00:00Z"}}}, "EventData": {"Image": "C:\\\\a.exe"}}}
          {"n": 3, "Event": {"System": {"EventID": {"#attributes": {"Qualifiers": 16384}, "#text": 7045}, "Channel": "System", "Provider": {"#attributes": {"Name": "Service Control Manager"}}, "TimeCreated": {"#attributes": {"SystemTime": "2026-03-01T00:00:00Z"}}}, "EventData": {"ServiceName": "bad"}}}
          {"n": 4, "Event": {"System": {"EventID": 5007, "Channel": "Microsoft-Windows-Windows Defender/Operational", "TimeCreated": {"#attributes": {"SystemTime": "2026-03-01T00:00:00Z"}}}, "EventData": {"New Value": "off"}}}
          {"n": 5, "Event": {"System": {"EventID": 1102, "Channel": "Security", "TimeCreated": {"#attributes": {"SystemTime": "2026-03-01T00:00:00Z"}}}, "UserData": {"LogFileCleared": {"SubjectUserName": "ann"}}}}
          """,
          "flat.jsonl",
          """
          {"n": 1, "EventID": 4104, "Channel": "Microsoft-Windows-PowerShell/Operational", "ScriptBlockText": "iex x", "@timestamp": "2026-03-01T00:00:00Z"}
          {"n": 3, "@timestamp": "2026-03-01T00:00:00Z", "winlog": {"event_id": "3", "channel": "Microsoft-Windows-Sysmon/Operational"}, "process": {"executable": "a.exe"}, "user": {"domain": "CORP", "name": "ann"}, "network": {"direction": "egress"}}
          {"n": 2, "EventID": 4104, "Channel": "Application", "ScriptBlockText": "iex x", "@timestamp": "2026-03-01T00:00:00Z"}
          """,
          "trail.json",
          """
          {"Records": [{"n": 1, "eventTime": "2026-03-01T00:00:00Z", "eventSource": "ecs.amazonaws.com", "eventName": "Run", "requestParameters": {"containers": [{"command": ["sh", "curl"]}]}},
          {"n": 2, "eventTime": "2026-03-01T00:00:00Z", "eventSource": "iam.amazonaws.com", "eventName": "Put", "errorCode": "AccessDenied", "requestParameters": {"policy": "{\\"Effect\\": \\"Allow\\"}"}}]}
          """,
          "zeek.jsonl",
          """
          {"n": 1, "ts": 1772323200.0, "id.orig_h": "10.0.0.1", "trans_id": 7, "query": "a.onion", "qtype_name": "TXT"}
          {"n": 2, "ts": 1772323200.0, "id.orig_h": "10.0.0.1", "host": "a.onion", "uri": "/x.hta?a=1", "user_agent": "curl"}
          """,
          "okta.jsonl",
          """
          {"n": 1, "published": "2026-03-01T00:00:00.000Z", "eventType": "user.mfa.factor.deactivate", "target": [{"displayName": "Ann"}]}
          """,
          "entra.jsonl",
          """
          {"n": 1, "time": "2026-03-01T00:00:00Z", "category": "AuditLogs", "operationName": "Add owner to application", "properties": {"category": "ApplicationManagement", "result": "success", "resultReason": "Asked for", "additionalDetails": [{"key": "AdditionalInfo", "value": "By id"}]}}
          {"n": 2, "time": "2026-03-01T00:00:00Z", "category": "SignInLogs", "resultType": "0", "properties": {"clientAppUsed": "IMAP", "authenticationProtocol": "ropc", "networkLocationDetails": [], "status": {"errorCode": 0}}}
          {"n": 3, "time": "2026-03-01T00:00:00Z", "category": "SignInLogs", "properties": {"networkLocationDetails": [{"networkType": "namedNetwork"}]}}
          """,
          "export.json",
          """
          {"records": [{"n": 1, "time": "2026-03-01T00:00:00Z", "operationName": "MICROSOFT.SQL/SERVERS/DELETE"}]}
          """,
          "page.json",
          """
          {"@odata.context": "x", "value": [{"n": 1, "activityDateTime": "2026-03-01T00:00:00Z", "activityDisplayName": "Add user"}]}
          """,
          "audit.log",
          """
          type=EXECVE msg=audit(1772323200.000:24): n=1 argc=3 a0="sh" a1="-c" a2=6375726C207C207368
          type=SYSCALL msg=audit(1772323200.000:24): n=2 syscall=59 a2=6375 auid=0 exe="/bin/sh"\035SYSCALL=execve AUID="root"
          type=SERVICE_STOP msg=audit(1772323200.000:25): n=3 auid=0 msg='unit=firewalld comm="systemd" res=success'
          """);

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          nested.jsonl; windows; product: windows, category: process_creation; Image|endswith: a.exe; [1]
          nested.jsonl; windows; product: windows, service: system; EventID: 7045, Provider_Name: Service Control Manager; [3]
          nested.jsonl; windows; product: windows, service: windefend; NewValue: 'off'; [4]
          nested.jsonl; windows; product: windows, service: security; SubjectUserName: ann; [5]
          nested.jsonl; windows; product: windows; Image|exists: true; [1, 2]
          nested.jsonl; windows; product: linux, category: process_creation; Image|endswith: a.exe; No event is of its log source
          nested.jsonl; windows; product: windows, category: dns_query; Image|endswith: a.exe; No event is of its log source
          nested.jsonl; windows; product: windows, category: process_creation; ServiceName: bad; No event of its log source has ServiceName
          nested.jsonl; windows; product: macos, category: process_creation; Image|endswith: a.exe; has no log source
          nested.jsonl; windows; product: windows, service: unheard-of; Image|endswith: a.exe; has no log source
          flat.jsonl; windows; product: windows, category: ps_script; ScriptBlockText|contains: iex; [1]
          trail.json; cloudtrail; product: aws, service: cloudtrail; requestParameters.containers.command: curl; [1]
          flat.jsonl; windows; product: windows, category: network_connection; Image: a.exe, Initiated: 'true', User: 'corp\\ann'; [3]
          trail.json; cloudtrail; product: aws, service: cloudtrail; status: success; [1]
          trail.json; cloudtrail; product: aws, service: cloudtrail; requestParameters|contains|all: ['"Allow"', '"policy"']; [2]
          entra.jsonl; entra; product: azure, service: auditlogs; Status: Asked for, additionalDetails.additionalInfo: By id; [1]
          entra.jsonl; entra; product: azure, service: signinlogs; NetworkLocationDetails: '[]'; [2]
          entra.jsonl; entra; product: azure, service: signinlogs; properties.message: ROPC; [2]
          entra.jsonl; entra; product: azure, service: auditlogs; additionalDetails|contains: '"value":"By id"'; [1]
          entra.jsonl; entra; product: azure, service: signinlogs; properties|contains: clientAppUsed; [2]
          export.json; entra; product: azure, service: activitylogs; operationName|endswith: /delete; [1]
          page.json; entra; product: azure, service: auditlogs; operationName: Add user; [1]
          zeek.jsonl; zeek; product: zeek, service: dns; query|endswith: .onion; [1]
          zeek.jsonl; zeek; category: dns; record_type: txt; [1]
          zeek.jsonl; zeek; category: proxy; c-uri|contains: 'onion/x', c-uri-extension: hta, c-useragent: curl; [2]
          okta.jsonl; okta; product: okta, service: okta; eventtype|startswith: user.mfa, target.displayName: ann; [1]
          entra.jsonl; entra; product: azure, service: auditlogs; properties.message: Add owner to application, Category: ApplicationManagement, Status: Success; [1]
          entra.jsonl; entra; product: azure, service: signinlogs; Status: Success, ClientApp: IMAP; [2]
          audit.log; auditd; product: linux, service: auditd; type: EXECVE, a2: 'curl | sh'; [1]
          audit.log; auditd; product: linux, service: auditd; SYSCALL: execve, a2: 6375; [2]
          audit.log; auditd; product: linux, service: auditd; unit: firewalld; [3]
          """)
  void aRuleMatchesItsEventsOrSaysWhyItCannot(
      String file, String mapping, String logSource, String search, String expected) {
    try (Lake lake = new Lake(directory)) {
      String logs = lake.write(file, LOGS.get(file));
      String landed = directory + "/landed";
      lake.db.execute("COPY INTO '%s' FROM '%s' FILEFORMAT = logs".formatted(landed, logs));
      String rule =
          lake.write(
              "rule.yml",
              "logsource: {" + logSource + "}\ndetection: {s: {" + search + "}, condition: s}");
      for (String table : List.of(logs, landed)) {
        Row fate = lake.db.query("FROM sigma_rules(?, rules => ?)", table, rule).toList().get(0);
        List<String> matches =
            lake.rows(
                "SELECT event.n::INTEGER FROM sigma_scan(?, rules => ?) WHERE epoch(time) = 1772323200 ORDER BY 1",
                table,
                rule);

        assertThat(fate.get("mapping")).isEqualTo(mapping);
        assertThat(fate.get("could_match")).as("%s", fate).isEqualTo(expected.startsWith("["));
        if (expected.startsWith("[")) {
          assertThat(matches).as("%s", fate).hasToString(expected);
          assertThat(lake.rows((String) fate.get("sql"))).hasSameSizeAs(matches);
        } else {
          assertThat(matches).isEmpty();
          assertThat((String) fate.get("reason")).contains(expected);
        }
      }
    }
  }

  @Test
  void eachKindInAMixedTableMeetsOnlyItsOwnRules() {
    try (Lake lake = new Lake(directory)) {
      LOGS.forEach((name, text) -> lake.write("logs/" + name, text));
      String rules =
          lake.write(
              "rules.yml",
              Stream.of(
                      "windows, service: sysmon",
                      "aws, service: cloudtrail",
                      "okta, service: okta",
                      "linux, service: auditd")
                  .map(
                      source ->
                          "{name: %s, logsource: {product: %s}, detection: {s: {n|exists: true}, condition: s}}"
                              .formatted(source.split(",")[0], source))
                  .collect(Collectors.joining("\n---\n")));

      assertThat(
              lake.rows(
                  "SELECT rule_id, count(*) FROM sigma_scan(?, rules => ?) GROUP BY 1 ORDER BY 1",
                  directory + "/logs",
                  rules))
          .containsExactly("aws 2", "linux 3", "okta 1", "windows 3");
    }
  }

  @Test
  void unknownEventsStopTheHuntWithTheChoices() {
    try (Lake lake = new Lake(directory)) {
      String logs = lake.write("own.jsonl", "{\"Image\": \"a.exe\"}");
      String rule = lake.write("rule.yml", "detection: {s: {Image: a.exe}, condition: s}");

      assertThatThrownBy(() -> lake.rows("FROM sigma_scan(?, rules => ?)", logs, rule))
          .hasMessageContainingAll(
              "own.jsonl", "ocsf, windows, cloudtrail, zeek, okta, entra, auditd, none");
    }
  }

  @Test
  void aCorrelationWhoseGroupNeverOccursCouldNotMatch() {
    try (Lake lake = new Lake(directory)) {
      String logs = lake.write("flat.jsonl", LOGS.get("flat.jsonl"));
      String rules =
          lake.write(
              "rules.yml",
              """
              {name: a, logsource: {product: windows}, detection: {s: {EventID: 4104}, condition: s}}
              ---
              {name: lost, correlation: {type: event_count, rules: [a], group-by: [Account], timespan: 1m, condition: {gte: 1}}}
              ---
              {name: fine, correlation: {type: event_count, rules: [a], group-by: [Channel], timespan: 1m, condition: {gte: 1}}}
              """);

      assertThat(
              lake.rows(
                  "SELECT rule_id, could_match, reason FROM sigma_rules(?, rules => ?) WHERE status = 'runs'",
                  logs,
                  rules))
          .containsExactly("lost false No event of its rules has Account.", "fine true null");
    }
  }

  @Test
  void anAlertsIdOutlastsANewColumnAndAnotherZone() {
    try (Lake lake = new Lake(directory)) {
      String rule =
          lake.write(
              "rule.yml",
              "{id: r, description: Why, falsepositives: ['Note: admins', {Also: tests}], references: [x], detection: {s: {a: 1}, condition: s}}");
      String query =
          "WITH t AS (SELECT 1 AS a, TIMESTAMPTZ '2026-03-01 00:00:00Z' AS time%s) SELECT alert_id, description, falsepositives, \"references\" FROM sigma_scan('t', rules => ?, mapping => 'none')";
      List<String> first = lake.rows(query.formatted(""), rule);
      lake.db.set("time_zone", "Asia/Tokyo");

      // Users store these ids, so this one must never change.
      assertThat(first)
          .containsExactly("ae0fda4ea4ad5caea72037bccba6f2b0 Why [Note: admins, Also: tests] [x]");
      assertThat(lake.rows(query.formatted(", {'c': NULL::INTEGER} AS b"), rule)).isEqualTo(first);
      assertThat(lake.rows(query.formatted(", 0 AS b"), rule)).isNotEqualTo(first);
    }
  }

  @Test
  void aPercentileWithoutOneFindsRareValues() {
    try (Lake lake = new Lake(directory)) {
      String rules =
          lake.write(
              "rules.yml",
              """
              {name: launch, detection: {s: {image|exists: true}, condition: s}}
              ---
              correlation: {type: value_percentile, rules: [launch], group-by: [host], timespan: 24h, condition: {field: image, lte: 1}}
              """);
      lake.db.execute(
          "CREATE VIEW t AS SELECT n, n % 2 AS host, TIMESTAMPTZ '2026-03-01' + INTERVAL 1 MINUTE * n AS time, if(n IN (10, 398), 'odd' || n, 'usual') AS image FROM range(400) r(n)");

      assertThat(
              lake.rows(
                  "SELECT event.n, measure FROM sigma_scan('t', rules => ?, mapping => 'none')",
                  rules))
          .containsExactly("398 0.5");
    }
  }
}
