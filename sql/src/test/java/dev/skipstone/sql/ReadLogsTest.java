package dev.skipstone.sql;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Result;
import dev.skipstone.Skipstone;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadLogsTest {
  private final Skipstone db = Skipstone.open();
  @TempDir Path directory;

  @AfterEach
  void close() {
    db.close();
  }

  /** Writes a log. A single quote stands for a double one, and a semicolon for a line's end. */
  private String log(String text) throws IOException {
    return write("a.log", text.replace('\'', '"').replace(';', '\n').getBytes(UTF_8));
  }

  private String write(String name, byte[] content) throws IOException {
    return "'" + Files.write(directory.resolve(name), content) + "'";
  }

  private List<String> column(String sql) {
    return db.query(sql).toList().stream()
        .map(row -> String.valueOf(row.get(0)).replace('"', '\''))
        .toList();
  }

  private List<String> events(String arguments) {
    return column("SELECT event FROM read_logs(" + arguments + ")");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':1};{'b':2};",
        "\uFEFF;{'a':1}\r;;{'b':2}",
        "{'a':1}{'b':2}",
        "[{'a':1},;{'b':2}]",
        "[{'a':1}];[];[{'b':2},]",
        "{;  'a': 1;};{;  'b': 2;}",
        "{'Records':[{'a':1},{'b':2}]}",
        "{'@odata.context':'x','@odata.count':2,'value':[{'a':1},{'b':2}]}",
        "{'Records':[{'a':1}]};{'Records':[]}{'Records':[{'b':2}]}"
      })
  void everyArrangementOfJsonGivesTheSameEvents(String text) throws IOException {
    assertThat(events(log(text))).containsExactly("{'a':1}", "{'b':2}");
  }

  @Test
  void onlyAzuresRecordsAndGraphsValuesAreEvents() throws IOException {
    assertThat(events(log("{'records': [{'operationName':'a'},{'b':2}]};{'records':[{'c':3}]}")))
        .containsExactly("{'operationName':'a'}", "{'b':2}", "{'c':3}");
    String[] whole = {
      "{'records':[{'type':'A'}],'ttl':1}",
      "{'value':[{'a':1}]}",
      "{'@odata.context':'x','id':[1]}",
      "{'@odata.type':'x'}"
    };
    assertThat(events(log(String.join(";", whole)))).containsExactly(whole);
  }

  @Test
  void anEventKeepsItsKeysDigitsAndStrings() throws IOException {
    String event =
        "{'':0,'Key':1.10,'a.b':'2026-03-01T01:00:00.000+01:00','key':12345678901234567890123,'z':0.1234567890123456789012}";
    assertThat(events(log(event))).containsExactly(event);
  }

  @Test
  void readsCompressedZippedAndUtf16Files() throws IOException {
    ByteArrayOutputStream gzip = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(gzip)) {
      out.write("{\"n\":1}".getBytes(UTF_8));
    }
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      out.putNextEntry(new ZipEntry("day/one.json.gz"));
      out.write(gzip.toByteArray());
      out.putNextEntry(new ZipEntry("__MACOSX/day/._one.json.gz"));
      out.write(new byte[] {0, 5, 22, 7});
      out.putNextEntry(new ZipEntry("two.json"));
      out.write("{\"n\":2}".getBytes(UTF_8));
    }
    write("a.json.gz", gzip.toByteArray());
    write("b.zip", zip.toByteArray());
    write("c.json", "{\"n\":\"é\"}".getBytes(UTF_16));
    assertThat(
            column(
                "SELECT replace(filename, '%s/', '') || ' ' || event.n::VARCHAR FROM read_logs('%1$s') ORDER BY 1"
                    .formatted(directory)))
        .containsExactly("a.json.gz 1", "b.zip/day/one.json.gz 1", "b.zip/two.json 2", "c.json é");
  }

  @Test
  void readsZeekAsItsJsonWouldBe() throws IOException {
    String text =
        """
        #separator \\x09
        #set_separator\t,
        #empty_field\t(empty)
        #unset_field\t-
        #fields\tts\tid.orig_h\tid.resp_p\tlocal\tanswers\tquery
        #types\ttime\taddr\tport\tbool\tvector[string]\tstring
        1772323200.000120\t10.0.0.1\t53\tT\ta,b\\x2cc\t-
        1772323201.5\t::1\t-\tF\t(empty)\t007
        #close\t2026-03-01-00-00-02
        """;
    assertThat(events(log(text)))
        .containsExactly(
            "{'answers':['a','b,c'],'id.orig_h':'10.0.0.1','id.resp_p':53,'local':true,'ts':1772323200.000120}",
            "{'answers':[],'id.orig_h':'::1','local':false,'query':'007','ts':1772323201.5}");
  }

  @Test
  void readsFlowLogsWithOrWithoutAHeader() throws IOException {
    assertThat(events(log("account-id srcaddr dstport start;012345678901 - 443 1772323200")))
        .containsExactly("{'account-id':'012345678901','dstport':443,'start':1772323200}");
    String file =
        log(
            "2 123456789010 eni-1 10.0.0.1 10.0.0.2 20641 22 6 20 4249 1772323200 1772323260 ACCEPT OK");
    assertThat(
            column("SELECT event.dstport FROM read_logs(" + file + ") WHERE time = '2026-03-01'"))
        .containsExactly("22");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'eventTime':'2026-03-01T00:00:01Z'} |
          {'Event':{'System':{'TimeCreated':{'#attributes':{'SystemTime':'2026-03-01T00:00:01.0000000Z'}}}}} |
          {'UtcTime':'2026-03-01 00:00:01.000'} |
          {'TimeCreated':'/Date(1772323201000)/'} |
          {'EventTime':'2026-03-01 09:00:01'} |
          {'ts':1772323201.0} |
          {'timestamp':'2026-02-28T19:00:01.000000-0500'} |
          {'time':1772323201000} |
          {'time':0.25,'@timestamp':'2026-03-01T00:00:01Z'} |
          {'timestamp':'infinity','time':20260301090000,'start':1772323201} |
          {'eventTime':'soon','ts':1772323201000000000} |
          {'ts':5,'my':{'at':'2026-03-01T00:00:01Z'}} | , time_field => 'my.at'
          """)
  void findsTheTime(String event, String option) throws IOException {
    db.set("time_zone", "Asia/Tokyo");
    assertThat(
            column(
                "SELECT epoch(time)::BIGINT FROM read_logs(%s%s)"
                    .formatted(log(event), option == null ? "" : option)))
        .containsExactly("1772323201");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'a':1};{'cut':'of;{'b':2}            | 2
          {'a':1};{'cut':{'x':1;{'b':2}         | 2
          {'a':1};{'cut':;{'b':2};;;            | 2
          {'a':1};[1234] started;{'b':2}        | 2
          [2026-03-01 10:00] start;{'a':1};{'b':2} | 1
          [{'x':tru},{'a':1},{'b':2}]           | 1
          {'a':1};;garbage;{'b':2}              | 3
          {'a':1};{'b':2};{'cut':               | 3
          [{'a':1},;{'x':tru},;{'b':2}]         | 2
          {'Records':[{'a':1},{'x':01},{'b':2}]} | 1
          """)
  void aBrokenEventIsAnErrorOrAloneIsDropped(String text, int line) throws IOException {
    String file = log(text);
    assertThatThrownBy(() -> events(file))
        .hasMessageContainingAll("line " + line + " ", "a.log", "ignore_errors");
    try (Result result =
        db.query("SELECT event FROM read_logs(" + file + ", ignore_errors => true)")) {
      assertThat(result.toList()).map(row -> row.get(0)).containsExactly("{\"a\":1}", "{\"b\":2}");
      assertThat(result.warnings()).singleElement().asString().contains("1 ");
    }
  }

  @Test
  void aLargeFileIsReadInPartsThatKeepItsLineNumbers() throws IOException {
    String lines =
        IntStream.range(0, 300_000)
            .mapToObj(n -> "{'n':" + n + ",'pad':'0123456789012345678901234567890123456789'};")
            .collect(Collectors.joining());
    assertThat(column("SELECT sum(event.n::BIGINT) FROM read_logs(" + log(lines) + ")"))
        .containsExactly("44999850000");
    assertThatThrownBy(() -> events(log(lines + "{'n':}"))).hasMessageContaining("line 300001 ");
  }

  @Test
  void otherFilesAndDeepNestingAreRefused() {
    assertThatThrownBy(() -> events(log("name,port;a,1"))).hasMessageContaining("read_csv");
    assertThatThrownBy(() -> events(log("{'a':".repeat(5000)))).hasMessageContaining("nesting");
  }

  @Test
  void readJsonKeepsWhatFitsNoPlainTypeAsVariant() throws IOException {
    String many =
        IntStream.range(0, 300).mapToObj(i -> "'k" + i + "':" + i).collect(Collectors.joining(","));
    String file =
        log(
            "{'mixed':1,'many':{%s},'cased':{'a':1,'A':2},'precise':0.12345678901234567890123456789012345678901,'plain':1};{'mixed':{'x':'y'},'plain':2}"
                .formatted(many));
    assertThat(db.prepare("FROM read_json(" + file + ")").columns())
        .map(column -> column.type().toString())
        .containsExactly("VARIANT", "VARIANT", "VARIANT", "VARIANT", "BIGINT");
    assertThat(
            column(
                "SELECT concat_ws(' ', mixed, many.k299, cased.A, precise) FROM read_json("
                    + file
                    + ")"))
        .containsExactly("1 299 2 0.12345678901234567890123456789012345678901", "{'x':'y'}");
  }
}
