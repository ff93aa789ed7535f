package dev.skipstone.sql.skipping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Result;
import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import dev.skipstone.scan.table.ScanReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a search index lets a query leave unread. Every answer is compared with a full scan's. */
class SearchIndexTest {
  private static final int FILES = 8;

  @TempDir Path directory;
  private final Skipstone db = Skipstone.open(Map.of("cache_size", "0"));
  private final Skipstone plain = Skipstone.open(Map.of("skipping", "none"));

  /** Every part of the addresses and names is in every file. */
  private static String rows(int first, int count) {
    return """
        SELECT n AS id, 'p' || n %% 8 AS shard, md5(n::VARCHAR) AS hash,
               {'ip': '10.' || n // 1024 || '.' || n // 32 %% 32 || '.' || n %% 32, 'port': n * 7919 %% 100003} AS peer,
               ['common', 'Tag-' || md5((-n)::VARCHAR)] AS tags, MAP {'key': 'w' || n // 100 || '.w' || n %% 100 || '.example'} AS names,
               parse_json('{"user": "u' || n || '@corp", "ratio": ' || n || '.5, "deep": [{"n": ' || (n + 5000000) || '}]}') AS event
        FROM range(%d, %d) r(n)
        """
        .formatted(first, first + count);
  }

  private void write(String query, String mode) {
    db.execute(
        "COPY ("
            + query
            + ") TO '"
            + directory
            + "' (FORMAT delta, PARTITION_BY (shard), MODE '"
            + mode
            + "')");
  }

  private void index(String columns) {
    db.execute("CREATE SEARCH INDEX ON '" + directory + "'" + columns);
  }

  @Test
  void aRareValueInAnyFieldReadsOneFile() {
    write(rows(0, 8000), "error");
    assertThat(run("search(t, md5('4321'))").advice())
        .singleElement()
        .asString()
        .contains("CREATE SEARCH INDEX ON");
    index("");
    for (String filter :
        List.of(
            "search(t, upper(md5('4321')))",
            "search(t, '10.4.7.1')",
            "search(t, 'tag-' || md5('-4321'))",
            "search(names, 'w43.w21.example')",
            "search(event, 'U4321@corp')",
            "search(event.deep, '5004321')",
            "hash = md5('4321')",
            "lower(peer.ip) = '10.4.7.1'",
            "peer.port = 4321 * 7919 % 100003",
            "list_contains(tags, 'Tag-' || md5('-4321'))",
            "event.user::VARCHAR = 'u4321@corp'",
            "hash IN (SELECT md5(n::VARCHAR) FROM range(-40, 0) r(n) UNION ALL SELECT md5('4321'))")) {
      ScanReport scan = run(filter);
      assertThat(List.of(scan.rowsKept(), scan.read().files())).as(filter).containsExactly(1L, 1L);
    }
    assertThat(run("search(t, 'user') OR search(t, 'key')").read().files()).isZero();
    assertThat(run("search(t, 'P3')").read().files()).isOne();
    assertThat(run("NOT search(t, md5('4321'))").rowsKept()).isEqualTo(7999);
    assertThat(run("event.ratio::VARCHAR = '4321.5'").rowsKept()).isOne();
    assertThat(run("search(event::VARCHAR, 'ratio')").rowsKept()).isEqualTo(8000);
  }

  @Test
  void onlyTheColumnThatHasTheValueIsRead() {
    write(rows(0, 8000), "error");
    index("");
    assertThat(run("search(t, '10.4.7.1')").read().pages())
        .isEqualTo(run("search(peer.ip, '10.4.7.1')").read().pages());
  }

  @Test
  void laterRowsAndLaterColumnsAreCovered() {
    write(rows(0, 800), "error");
    index("");
    write(rows(800, 800), "append");
    assertThat(run("search(t, md5('1234'))").read().files()).isOne();
    write("SELECT *, 'new' || id AS added FROM (" + rows(0, 800) + ")", "replace");
    assertThat(run("search(t, 'new77')").read().files()).isOne();
    assertThat(db.query("SHOW INDEXES ON '" + directory + "'").toList())
        .singleElement()
        .satisfies(
            row ->
                assertThat(row.values().subList(0, 5)).containsExactly("SEARCH", "*", "", 8L, 8L));
    assertThat(
            db.execute(
                "FROM delta_scan('"
                    + directory
                    + "', version => 1) t WHERE search(t, md5('1234'))"))
        .isOne();
    db.execute("DROP SEARCH INDEX ON '" + directory + "'");
    assertThat(run("search(t, 'new77')").read().files()).isEqualTo(FILES);
  }

  @Test
  void anIndexOnSomeColumnsSaysNothingOfTheOthers() {
    write(rows(0, 800), "error");
    index(" FOR COLUMNS (peer, tags, event.user)");
    assertThat(
            run("search(peer, '10.0.7.1') OR search(tags, 'absent') OR search(event, 'absent')")
                .read()
                .files())
        .isOne();
    assertThat(run("search(t, md5('77'))").rowsKept()).isOne();
    db.execute("DROP SEARCH INDEX ON '" + directory + "' FOR COLUMNS (tags)");
    assertThat(db.execute("SHOW INDEXES ON '" + directory + "'")).isEqualTo(2);
    assertThatThrownBy(() -> db.execute("CREATE TEXT INDEX ON '" + directory + "'"))
        .hasMessageContaining("needs columns");
  }

  @Test
  void anyPartOfAnyTextIsFoundAsWithoutTheIndex() {
    Random random = new Random(21);
    List<String> pieces =
        List.of(
            "a", "B", "ab1f", "1234567", "10", "é", "É", "ſ", "İ", "ß", "東", "😀", ".", ".", "-",
            "/", "\\", "..", " ", "@", "\u0345");
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < 64; i++) {
      texts.add(
          Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
              .limit(12)
              .collect(Collectors.joining()));
    }
    db.execute(
        "COPY (SELECT id, id % 32 AS shard, s, to_variant([s]) AS v FROM (SELECT id, ?[id + 1] AS s FROM range(64) r(id))) TO '"
            + directory
            + "' (FORMAT delta, PARTITION_BY (shard))",
        texts);
    index("");
    long matches = 0;
    for (int i = 0; i < 300; i++) {
      int[] letters = texts.get(random.nextInt(texts.size())).codePoints().toArray();
      int from = random.nextInt(letters.length);
      String part = new String(letters, from, 1 + random.nextInt(letters.length - from));
      matches += run("search(" + (i % 2 == 0 ? "s" : "v") + ", upper('" + part + "'))").rowsKept();
    }
    assertThat(matches).isGreaterThan(100);
  }

  private ScanReport run(String filter) {
    String sql = "SELECT id FROM '" + directory + "' t WHERE " + filter;
    try (Result result = db.query(sql)) {
      assertThat(result.toList().stream().map(Row::values).collect(Collectors.toSet()))
          .as(filter)
          .isEqualTo(plain.query(sql).stream().map(Row::values).collect(Collectors.toSet()));
      return result.summary().scans().get(0);
    }
  }
}
