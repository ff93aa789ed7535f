package dev.skipstone.sql;

import static java.nio.charset.StandardCharsets.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Result;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.io.SkipstoneException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileFormatsTest {
  private static final String CLEAN = "ip,hits,seen\n10.0.0.1,3,2024-01-31\n10.0.0.2,,2024-02-01\n";
  private static final String ROWS =
      "ip VARCHAR,hits BIGINT,seen DATE: 10.0.0.1|3|2024-01-31 / 10.0.0.2|null|2024-02-01";
  @TempDir Path folder;

  private String write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static String query(String sql) {
    try (Skipstone db = Skipstone.open();
        Result result = db.query(sql)) {
      String columns =
          result.columns().stream()
              .map(column -> column.name() + " " + column.type())
              .collect(Collectors.joining(","));
      List<String> rows = new ArrayList<>();
      for (Row row : result) {
        rows.add(
            IntStream.range(0, result.columns().size())
                .mapToObj(i -> String.valueOf(row.get(i)))
                .collect(Collectors.joining("|")));
      }
      return columns + ": " + String.join(" / ", rows);
    }
  }

  private String csv(String text, String options) throws IOException {
    return query("FROM read_csv('" + write("a.csv", text) + "'" + options + ")");
  }

  private String json(String text, String options) throws IOException {
    return query("FROM read_json('" + write("a.json", text) + "'" + options + ")");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "\uFEFFip;hits;seen\r\n10.0.0.1;3;31.01.2024\r\n;;\r\n10.0.0.2;;01.02.2024\r\n",
        "Weekly report\t\t\t\n\t\t\t\nip\thits\tseen\t\n10.0.0.1\t3\t1/31/2024\t\n10.0.0.2\t\t2/1/2024\t\n\n",
        "sep=|\n\"ip\"|\"hits\"|\"seen\"\n\"10.0.0.1\"|\"3\"|\"2024-01-31\"\n\"10.0.0.2\"|\"\"|\"2024-02-01\""
      })
  void aSpreadsheetsFileReadsLikeACleanOne(String text) throws IOException {
    assertThat(csv(text, "")).isEqualTo(ROWS);
  }

  @Test
  void aSpreadsheetsListAndDates() throws IOException {
    assertThat(csv("sep=,\r\n10.0.0.1,\r\nevil.example,\r\n", ""))
        .isEqualTo("column0 VARCHAR: 10.0.0.1 / evil.example");
    assertThat(csv("day,n\n31-Jan-2024,1\n\"February 1, 2024\",2\n", ""))
        .endsWith("2024-01-31|1 / 2024-02-01|2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.0.0.1\n10.0.0.2\n",
        "evil.example\nbad.example\n",
        "alice\nbob\n",
        "localhost\nevil.example\n",
        "7\n8\n",
        "d41d8cd98f00b204e9800998ecf8427e\n0cc175b9c0f1b6a831c399e269772661\n",
        "http://a.example/x,y\nhttp://b.example/\nhttp://c.example/\n"
      })
  void aListWithoutAHeaderLosesNoRow(String text) throws IOException {
    assertThat(csv(text, ""))
        .startsWith("column0 ")
        .endsWith(": " + String.join(" / ", text.lines().toList()));
    assertThat(csv("indicator\n" + text, ""))
        .startsWith("indicator ")
        .endsWith(": " + String.join(" / ", text.lines().toList()));
  }

  @Test
  void typesAreDuckDbs() throws Exception {
    String file =
        write(
            "t.csv",
            "a,b,c,d,e,f,g,h,i\n1,1.5,true,007,2024-01-02,2024-01-02 03:04:05,10:00:00,x,\n-2,2,false,010,2024-01-03,2024-01-03,11:30:00,\"y,\n\"\"z\",\n");
    String lines =
        write(
            "t.json",
            "{\"a\":1,\"b\":{\"c\":[1,2.5],\"d\":\"2024-01-02\"},\"e\":\"2024-01-02T03:04:05Z\"}\n{\"f\":[{\"g\":true}],\"a\":null}");
    try (var duck = java.sql.DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement()) {
      for (String path : List.of(file, lines)) {
        List<String> columns = new ArrayList<>();
        try (var described = statement.executeQuery("DESCRIBE FROM '" + path + "'")) {
          while (described.next()) {
            columns.add(
                described.getString(1)
                    + " "
                    + described.getString(2).replace(" WITH TIME ZONE", "TZ"));
          }
        }
        assertThat(query("FROM '" + path + "'")).startsWith(String.join(",", columns) + ":");
      }
    }
  }

  @Test
  void whatIsAmbiguousIsNotGuessed() throws IOException {
    assertThatThrownBy(() -> csv("day,n\n01/02/2024,1\n", ""))
        .hasMessageContainingAll("01/02/2024", "column day", "line 2", "dateformat => '%m/%d/%Y'");
    assertThatThrownBy(() -> csv("day,n\n01/02/2024,1\n03/03/2024 10:00,2\n", ""))
        .hasMessageContaining("01/02/2024");
    assertThat(csv("day,n\n01/02/2024,1\n", ", dateformat = '%d/%m/%Y'")).endsWith("2024-02-01|1");
    assertThat(csv("a,b\n01/02/2024,13/02/2024\n", "")).endsWith("2024-02-01|2024-02-13");
    assertThatThrownBy(() -> csv("a;b\nx;1.234\n", ""))
        .hasMessageContainingAll("1.234", "decimal_separator");
    assertThat(csv("a;b\n0,5;1.234\n", "")).endsWith("0.5|1234.0");
    assertThat(csv("a;b\nx;1.234\n", ", decimal_separator = '.'")).endsWith("x|1.234");
    assertThat(csv("a,b\nx,1.234\n", "")).endsWith("x|1.234");
  }

  @Test
  void optionsOverruleWhatIsFound() throws IOException {
    assertThat(csv(CLEAN, ", all_varchar = true"))
        .startsWith("ip VARCHAR,hits VARCHAR,seen VARCHAR");
    assertThat(csv(CLEAN, ", types = {'hits': 'DECIMAL(4,1)'}")).contains("|3.0|");
    assertThat(csv(CLEAN, ", header = false")).contains("ip|hits|seen / ");
    assertThat(
            csv(
                "x y z\n1:NA\n",
                ", skip = 1, delim = ':', nullstr = 'NA', columns = {'a': 'INT', 'b': 'INT[]'}"))
        .isEqualTo("a INTEGER,b INTEGER[]: 1|null");
    assertThat(csv("# list\na,b\n1\n2,3\n", ", comment = '#', null_padding = true"))
        .endsWith("1|null / 2|3");
    assertThatThrownBy(() -> csv(CLEAN, ", heder = true"))
        .hasMessageContaining("Did you mean header?");
  }

  @Test
  void aBadValueIsPlaced() throws IOException {
    assertThatThrownBy(() -> csv("a,b\n1,2\n3,x\n", ", sample_size = 1, header = true"))
        .hasMessageContainingAll("'x'", "column b", "a.csv", "line 3", "types =>");
    assertThatThrownBy(() -> csv("a,b\n1,2\n3,4,5\n6,7\n", ""))
        .hasMessageContainingAll("Line 3", "3 cells");
    assertThatThrownBy(() -> csv("a,b\n1,2\n3,\"4\n6,7\n", ""))
        .hasMessageContainingAll("line 2", "quote");
    assertThat(csv("a,b\n1,2\n3,4,5\n6,7\n", ", ignore_errors = true")).endsWith("1|2 / 6|7");
    Path latin = Files.write(folder.resolve("l.csv"), "name,n\nJosé,1\n".getBytes(ISO_8859_1));
    assertThatThrownBy(() -> query("FROM '" + latin + "'")).hasMessageContaining("encoding =>");
    assertThat(query("FROM read_csv('" + latin + "', encoding = 'latin-1')")).endsWith("José|1");
    assertThatThrownBy(() -> json("{\"a\":{\"b\":1}}\n{\"a\":{\"b\":1.5}}", ", sample_size = 1"))
        .hasMessageContainingAll("/a/b", "line 2", "'1.5'");
    assertThatThrownBy(() -> json("{\"a\":1}\n{\"b\":1}", ", sample_size = 1"))
        .hasMessageContainingAll("/b", "sample_size => -1");
    assertThatThrownBy(() -> json("{\"a\":1}\n{\"a\":}", ""))
        .hasMessageContainingAll("a.json", "line 2");
    assertThatThrownBy(() -> json("[".repeat(5000), "")).hasMessageContaining("nesting depth");
    assertThat(json("{\"a\":1}\n{\"a\":\n{\"a\":3}", ", ignore_errors = true")).endsWith("1 / 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zstd", "bzip2", "xz", "lz4-framed"})
  void compressionIsFoundFromTheBytes(String codec) throws IOException {
    Path file = folder.resolve("packed");
    try (OutputStream out =
        new CompressorStreamFactory()
            .createCompressorOutputStream(codec, Files.newOutputStream(file))) {
      out.write(CLEAN.getBytes(UTF_8));
    }
    assertThat(query("FROM read_csv_auto('" + file + "')")).isEqualTo(ROWS);
  }

  @Test
  void filesMatchByName() throws IOException {
    write("d/k=1/a.csv", "a,b\n1,2\n");

    write("e.csv", "c,a\n5,6\n");
    write("d/k=2/b.csv", "b,a\n4.5,3\n");
    assertThat(
            query(
                "SELECT a, b, k, right(filename, 5) f FROM read_csv('"
                    + folder
                    + "/d/*/*.csv', filename = true)"))
        .endsWith("1|2.0|1|a.csv / 3|4.5|2|b.csv");
    String both = "FROM read_csv(['" + folder + "/d/k=1/a.csv', '" + folder + "/e.csv']";
    assertThatThrownBy(() -> query(both + ")")).hasMessageContaining("union_by_name");
    assertThat(query(both + ", union_by_name = true)")).endsWith("1|2|null / 6|null|5");
  }

  @Test
  void jsonTakesAnyLayout() throws IOException {
    for (String text :
        List.of(
            "{\"a\":1}\r\n\r\n{\"a\":2}",
            "\uFEFF[\n{\"a\":1},\n{\n\"a\":2}]",
            "{\n\"a\":1\n}{\"a\":2}")) {
      assertThat(json(text, "")).isEqualTo("a BIGINT: 1 / 2");
    }
    assertThat(json("[1, 2]", "")).isEqualTo("json BIGINT: 1 / 2");
    assertThat(json("{\"a\":1,\"A\":\"x\"}{\"a\":{\"b\":1.10}}", ""))
        .isEqualTo("a VARCHAR,A_1 VARCHAR: 1|x / {\"b\":1.10}|null");
    assertThat(json("{\"a\":\"1\",\"b\":2}", ", columns = {a: 'INT'}")).isEqualTo("a INTEGER: 1");
    String wide =
        IntStream.range(0, 300)
            .mapToObj(i -> "{\"m\":{\"k" + i + "\":" + i + "}}")
            .collect(Collectors.joining("\n"));
    assertThat(json(wide, "")).startsWith("m MAP(VARCHAR, BIGINT): {k0=0}");
  }

  @Test
  void jsonLogsBecomeAPartitionedTable() throws IOException {
    write(
        "logs/a.jsonl",
        IntStream.range(0, 9000)
            .mapToObj(
                i ->
                    "{\"time\":\"2024-01-0%dT10:00:00.5Z\",\"src\":{\"port\":%d},\"tags\":[],\"x\":null,\"o\":{}}"
                        .formatted(1 + i % 3, i))
            .collect(Collectors.joining("\n")));
    query(
        "COPY (SELECT *, time::date AS day FROM '"
            + folder
            + "/logs/*.jsonl') TO '"
            + folder
            + "/t' (FORMAT delta, PARTITION_BY (day))");
    assertThat(
            query(
                "SELECT count(*) n, max(src.port) p FROM '"
                    + folder
                    + "/t' WHERE day = '2024-01-02'"))
        .endsWith("3000|8998");
    assertThat(folder.resolve("t/day=2024-01-03")).isDirectory();
  }

  @Test
  void arrowAndOrcFiles() throws Exception {
    query(
        "COPY (SELECT range AS n, {'s': 'v' || range} AS o FROM range(10000)) TO '"
            + folder
            + "/a.arrow' (FORMAT arrow)");
    assertThat(query("SELECT sum(n)::BIGINT a, max(o.s) b FROM '" + folder + "/a.arrow'"))
        .endsWith("49995000|v9999");
    for (String name : List.of("zstd.orc", "lz4-dictionary.arrow", "stream.arrow")) {
      Path file = folder.resolve("a b " + name);
      try (InputStream in = getClass().getResourceAsStream("/formats/" + name)) {
        Files.copy(in, file);
      }
      assertThat(query("SELECT name, tags, id FROM '" + file + "'"))
          .endsWith("a|[1, 2]|1 / null|[]|2 / a|null|3");
      assertThat(query("SELECT count(*) FROM '" + file + "'")).endsWith(": 3");
    }
    assertThatThrownBy(() -> query("FROM '" + write("bad.orc", "no") + "'"))
        .isInstanceOf(SkipstoneException.class)
        .hasMessageContaining("bad.orc");
    assertThatThrownBy(() -> query("FROM '" + write("bad.arrow", "no") + "'"))
        .hasMessageContaining("neither an Arrow file");
  }
}
