package dev.skipstone.sigma;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Rules as they are written for Sysmon and the like, against events as OCSF's producers give them.
 */
class OcsfMappingTest {
  private static final String EVENTS =
      """
      CREATE VIEW t AS
      SELECT 1 AS n, 1007 AS class_uid, 1 AS activity_id,
        {'file': {'hashes': [{'value': 'AB12'}, {'value': 'cd34'}]}, 'parent_process': {'file': {'path': 'C:\\first.exe'}}} AS process,
        {'process': {'file': {'path': 'C:\\second.exe'}}} AS actor
      UNION ALL BY NAME SELECT 2 AS n, 1007 AS class_uid, 1 AS activity_id, {'process': {'file': {'path': 'C:\\second.exe'}}} AS actor
      UNION ALL BY NAME SELECT 3 AS n, 201002 AS class_uid, 2 AS activity_id,
        {'path': 'HKEY_LOCAL_MACHINE\\Run', 'name': 'x', 'reg_string_data': NULL::VARCHAR, 'reg_integer_data': 26} AS reg_value
      UNION ALL BY NAME SELECT 4 AS n, 201002 AS class_uid, 2 AS activity_id,
        {'path': 'HKLM\\Run', 'name': 'x', 'reg_string_data': '', 'reg_integer_data': NULL::INTEGER} AS reg_value
      UNION ALL BY NAME SELECT 5 AS n, 4003 AS class_uid, {'hostname': 'a.example.com.'} AS query
      UNION ALL BY NAME SELECT 6 AS n, 4002 AS class_uid, 405 AS http_status,
        {'url': {'url_string': 'http://h/news.php?a=/etc/', 'path': '/news.php'}} AS http_request
      UNION ALL BY NAME SELECT 7 AS n, 4001 AS class_uid, {'direction_id': 3} AS connection_info, 'Allowed' AS action
      UNION ALL BY NAME SELECT 8 AS n, 3002 AS class_uid, {'provider': 'AWS'} AS cloud, false AS is_mfa,
        {'ip': NULL::VARCHAR, 'domain': 'sso.amazonaws.com'} AS src_endpoint
      UNION ALL BY NAME SELECT 10 AS n, 6003 AS class_uid, {'provider': 'AWS'} AS cloud,
        {'request': {'data': '{"enable": false, "layers": ["a"], "policy": "[\\"Allow\\"]"}'}} AS api, MAP {'responseElements.ConsoleLogin': 'Failure', 'recipientAccountId': '1'} AS unmapped
      UNION ALL BY NAME SELECT 11 AS n, 4002 AS class_uid, {'url': {'hostname': 'h', 'path': '/a.hta'}, 'args': 'q=/bin/sh'} AS http_request
      UNION ALL BY NAME SELECT 9 AS n, 3002 AS class_uid, {'event_code': '4625'} AS metadata, '0xC0000072' AS status_code, 1 AS logon_type_id""";

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      category: process_creation; ParentImage|endswith: first.exe; [1]
      category: process_creation; ParentImage|endswith: second.exe; [2]
      category: process_creation; ParentImage: null; []
      category: process_creation; Hashes|contains|all: [MD5=ab12, SHA256=CD34]; [1]
      category: process_creation; Hashes|contains: 'MD5='; the value 'MD5=' of Hashes
      category: process_creation; EventID: 1; no field EventID
      category: process_creation; User: root; no column process.user.name
      category: registry_set; TargetObject|startswith: 'HKLM\\Run'; [3, 4]
      category: registry_set; TargetObject|endswith: '\\(Default)'; cannot say
      category: registry_set; Details: DWORD (0x0000001a); [3]
      category: registry_set; Details: (Empty); [4]
      category: registry_set; Details|contains: (Empty); cannot say
      category: registry_set; Details: Binary Data; cannot say
      category: dns; query|endswith: .example.com; [5]
      category: proxy; cs-uri: /news.php, c-uri|contains: /etc/, sc-status: 405; [6]
                category: proxy; c-uri|endswith: 'h/a.hta?q=/bin/sh', c-uri|contains: /bin/, c-uri-extension: hta; [11]
          category: webserver; cs-uri-query|contains: 'hta?q='; [11]
          product: aws, service: cloudtrail; requestParameters.enable: 'false', requestParameters.layers: a; [10]
          product: aws, service: cloudtrail; requestParameters|contains: '"Allow"'; [10]
          product: aws, service: cloudtrail; responseElements.ConsoleLogin: Failure, recipientAccountId: 1; [10]
          category: network_connection; Initiated: 'true'; [7]
      category: network_connection; Initiated|contains: 'true'; cannot say
      category: firewall; action: accept; nothing that stands for action
      product: aws, service: cloudtrail; sourceIPAddress|endswith: .amazonaws.com, additionalEventData.MFAUsed: 'No'; [8]
      product: windows, service: security; EventID: [529, 4625], Status: '0xc0000072', LogonType: 0; [9]
      """)
  void aRuleMatchesItsEventsOrSaysWhyItCannot(String logSource, String search, String expected) {
    try (Lake lake = new Lake(directory)) {
      lake.db.execute(EVENTS);
      String rule =
          lake.write(
              "rule.yml",
              "logsource: {" + logSource + "}\ndetection: {s: {" + search + "}, condition: s}");
      String listed =
          lake.rows("SELECT coalesce(reason, sql) FROM sigma_rules('t', rules => ?)", rule).get(0);
      if (expected.startsWith("[")) {
        assertThat(lake.rows("SELECT event.n FROM sigma_scan('t', rules => ?) ORDER BY 1", rule))
            .as(listed)
            .hasToString(expected);
        assertThat(lake.rows("SELECT n FROM (" + listed + ") ORDER BY 1")).hasToString(expected);
      } else {
        assertThat(listed).contains(expected);
      }
    }
  }
}
