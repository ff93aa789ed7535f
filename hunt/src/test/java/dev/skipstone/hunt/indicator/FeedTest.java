package dev.skipstone.hunt.indicator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Internals;
import dev.skipstone.Skipstone;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Feeds as people save them: what is looked for, and the lines that are not. */
class FeedTest {
  private static final String MD5 = "ab".repeat(16);

  @TempDir Path directory;

  private static Feed load(Path path) {
    try (Skipstone db = Skipstone.open()) {
      return Feed.load(List.of(path.toString()), Internals.contextOf(db));
    }
  }

  private Feed load(byte[] content) throws IOException {
    return load(Files.write(directory.resolve("feed"), content));
  }

  private void check(String text, String indicators, Integer... problemLines) throws IOException {
    check(load(text.getBytes(UTF_8)), indicators, problemLines);
  }

  private static void check(Feed feed, String indicators, Integer... problemLines) {
    assertThat(feed.indicators()).map(Object::toString).containsExactly(indicators.split(" ", -1));
    assertThat(feed.problems())
        .as("%s", feed.problems())
        .map(problem -> Integer.valueOf(problem.place().replaceFirst(".*:", "")))
        .containsExactly(problemLines);
  }

  @Test
  void aList() throws IOException {
    check(
        """
        # Seen on Monday, and Tuesday
        Indicators
        bad address
        evil[.]example  # the first, by far

          "10.1.1.1"
        // Again:
        EVIL.example
        hxxp://evil.example/a,b;c#d
        10.1.1.256
        """,
        "evil.example 10.1.1.1 http://evil.example/a,b;c#d",
        3,
        10);
    check("this is no domain\nevil.example", "evil.example", 1);
    check(
        "; DROP List; (c) 2026\n; https://lists.example/drop\n10.0.0.0/8 ; SBL1\n11.0.0.0/8 ; SBL2",
        "10.0.0.0/8 11.0.0.0/8");
  }

  @Test
  void aHostsFile() throws IOException {
    check(
        "127.0.0.1\tlocalhost\n255.255.255.255\tbroadcasthost\n0.0.0.0 0.0.0.0\n127.0.0.1\ta.example\tb.example # ads\n:: c.example",
        "a.example b.example c.example",
        1,
        2,
        3);
  }

  @Test
  void csvWithItsHeaderInAComment() throws IOException {
    check(
        """
        ####
        # "first_seen","url","md5_hash","tags","portal_link"
        "2026-01-01 10:00:00", "http://a.example/x", "n/a", "elf,mirai", "https://portal.example/1"
        "2026-01-01 10:00:01", "http://b.example/y,z", "%s", "elf", "https://portal.example/2"
        # END, 2 rows
        """
            .formatted(MD5),
        "http://a.example/x http://b.example/y,z " + MD5,
        3);
  }

  @Test
  void csvFromASpreadsheet() throws IOException {
    String sheet =
        """
        \uFEFFIndicators of compromise;;
        ;;
        Type;Value;Description
        ip;999.1.1.1;mistyped, perhaps
        domain;evil.example;"café, and
        # a second line"
        ;10.1.1.1;1,5
        url;http://a.example/x;2,5
        ip;;gone, alas
        """
            .replace("\n", "\r\n");
    String indicators = "evil.example 10.1.1.1 http://a.example/x";
    check(sheet, indicators, 1, 4, 9);
    check(load(sheet.replace(';', '\t').getBytes(UTF_16LE)), indicators, 1, 4, 9);
  }

  @Test
  void csvLosesNothingInSilence() throws IOException {
    check("ip,999.1.1.1\nip,10.1.1.1", "10.1.1.1", 1);
    check("bad,row\n10.1.1.1,c2", "10.1.1.1", 1);
    check("domain,hash\na.example,abc", "a.example", 2);
    check("ioc,size\na.example,\"5 inch\nb.example,x\nc.example,disk\"", "a.example", 3, 4);
    check(
        "ip,seen with\n10.1.1.1,x\n10.1.1.2,y\n10.1.1.3,a.example",
        "10.1.1.1 10.1.1.2 10.1.1.3",
        4);
    check(
        "From;https://portal.example\nprefix;hostName;reportUrl\n10.0.0.0/8;a.example;http://r.example",
        "10.0.0.0/8 a.example",
        1,
        3);
    check("name|seen\na.example|today", "a.example", 1);
    check("10.1.1.1,a.example", "10.1.1.1 a.example");
  }

  @Test
  void stix() throws IOException {
    check(
        """
        {"type": "bundle", "objects": [
          {"type": "indicator", "pattern": "[domain-name:value = 'a.example' OR url:value LIKE 'http://b%%']"},
          {"type": "indicator", "pattern": "[network-traffic:dst_ref.type = 'ipv4-addr' AND network-traffic:dst_ref.value = '10.1.1.1']"},
          {"type": "indicator", "pattern": "[file:hashes.'MD5' = '%s' AND file:name = 'OR.exe']"},
          {"type": "indicator", "pattern": "[url:value IN ('http://c.example/it\\\\'s', 'http://d.example')]"},
          {"type": "indicator", "pattern": "[ipv4-addr:value ISSUBSET '10.0.0.0/8']"},
          {"type": "indicator", "pattern": "[url:value NOT = 'http://e.example' AND url:value != 'http://f.example']"},
          {"type": "indicator", "pattern": "[domain-name:value = 'g.example']", "revoked": true},
          {"type": "indicator", "pattern": "rule x {}", "pattern_type": "yara"},
          {"type": "indicator"},
          {"type": "domain-name", "id": "1", "value": "a.example"},
          {"type": "domain-name", "id": "2", "value": "h.example"},
          {"type": "report", "external_references": [{"source_name": "x", "url": "http://r.example", "hashes": {"MD5": "1"}}]}
        ]}
        """
            .formatted(MD5),
        "a.example 10.1.1.1 " + MD5 + " http://c.example/it's http://d.example 10.0.0.0/8",
        2,
        7,
        8,
        9,
        10,
        12);
    check(
        """
        [{"type": "ipv6-addr", "id": "1", "value": "2001:db8::1"}, {"type": "file", "hashes": {"MD5": "%s"}}]
        """
            .formatted(MD5),
        "2001:db8::1 " + MD5);
  }

  @Test
  void misp() throws IOException {
    check(
        """
        {"response": [{"Event": {"info": "x.example", "Attribute": [
          {"type": "ip-dst|port", "value": "10.1.1.1|80", "to_ids": true},
          {"type": "link", "value": "http://report.example", "to_ids": false},
          {"type": "domain", "value": "context.example", "to_ids": false},
          {"type": "domain", "value": "gone.example", "to_ids": true, "deleted": true},
          {"type": "mutex", "value": "M", "to_ids": true}],
          "Object": [{"Attribute": [
            {"type": "filename|md5", "value": "a.exe|%s", "to_ids": "1"},
            {"type": "domain|ip", "value": "a.example|10.1.1.2", "category": "Network activity"}]}]}}]}
        """
            .formatted(MD5),
        "10.1.1.1 " + MD5 + " a.example 10.1.1.2",
        4,
        5,
        6);
  }

  @Test
  void otherJson() throws IOException {
    check("[\"a.example\",\n5]", "a.example", 2);
    check(
        "{\"cidr\": \"10.0.0.0/8\"}\n{\"cidr\": \"x\"}\n{\"type\": \"metadata\"}", "10.0.0.0/8", 2);
  }

  @Test
  void everyProblemOfALongLineIsReported() throws IOException {
    String bad =
        IntStream.range(0, 500).mapToObj(i -> ",\"bad" + i + "\"").collect(Collectors.joining());
    assertThat(load(("[\"a.example\"" + bad + "]").getBytes(UTF_8)).problems()).hasSize(500);
    Feed feed = load(("a.example\n" + "a.".repeat(500_000)).getBytes(UTF_8));
    assertThat(feed.problems())
        .singleElement()
        .asString()
        .contains("feed:2: 'a.a.")
        .hasSizeLessThan(400);
  }

  @Test
  void aFolderWithACompressedFile() throws IOException {
    Files.writeString(directory.resolve("a.txt"), "a.example\nb.example");
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(directory.resolve("b.txt.gz")))) {
      out.write("B.example\nc.example\nbad".getBytes(UTF_8));
    }
    Feed feed = load(directory);
    check(feed, "a.example b.example c.example", 3);
    assertThat(feed.problems().get(0).place()).endsWith("b.txt.gz:3");
  }

  @Test
  void aFileThatGivesNothingIsAnError() {
    assertThatThrownBy(() -> load(new byte[0])).hasMessageContaining("There is no indicator in");
    assertThatThrownBy(() -> check("# a\nb", "")).hasMessageContaining("feed:2: 'b' is no address");
    assertThatThrownBy(() -> load("a.example # café!".getBytes(ISO_8859_1)))
        .hasMessageContaining("not text in UTF-8");
    assertThatThrownBy(() -> check("[\"a.example\",\n{", ""))
        .hasMessageContaining("at line 2: it is not valid JSON");
    assertThatThrownBy(() -> check("a.example,1\nb.example,\"2\nc.example,3", ""))
        .hasMessageContainingAll("at line 2", "quote");
  }
}
