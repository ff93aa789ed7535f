package dev.skipstone.sql.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Row;
import dev.skipstone.Skipstone;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins on the end of a name, against the same joins as nested loops. */
class SuffixJoinTest {
  private static final List<String> PIECES =
      List.of("a", "a", "b", "B", "é", "😀", ".", ".", "%", "_", "\\", "\n");

  @AutoClose private final Skipstone db = Skipstone.open();
  private final Random random = new Random(21);

  private void createNames(String view, int count, int longest) {
    String names =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(longest + 1), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(Collectors.joining("", "'", "'")))
            .limit(count)
            .collect(Collectors.joining(", "));
    db.execute(
        "CREATE VIEW %s AS SELECT n AS id, [NULL, %s][n + 1] AS name FROM range(%d) r(n)"
            .formatted(view, names, count + 1));
  }

  private List<?> rows(String sql) {
    return db.query(sql).stream().map(Row::values).toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "in_domain(h.name, d.name)",
        "ends_with(h.name, d.name)",
        "ends_with(h.name, '.' || d.name)",
        "h.name LIKE '%.' || d.name",
        "h.name LIKE d.name",
        "h.name = d.name OR h.name LIKE '%.' || d.name",
        "d.name = h.name OR ends_with(h.name, '.' || d.name) OR h.name LIKE '_' || d.name",
        "in_domain(h.name, d.name) AND h.id % 3 <> d.id % 3",
        "in_domain(h.name, d.name) AND h.id % 2 = d.id % 2",
        "in_domain(h.name, d.name) OR h.id = d.id",
        "NOT in_domain(h.name, d.name)",
        "h.name ILIKE '%.' || d.name",
        "h.name LIKE '%.' || d.name || '%'",
        "h.name LIKE '%' || d.name || 'aa' ESCAPE '\\'",
        "ends_with(h.name, d.name || h.id % 1) OR ends_with(d.name, h.name)"
      })
  void everyKindOfJoinAgreesWithANestedLoop(String on) {
    createNames("h", 400, 6);
    createNames("d", 80, 3);
    // No join sees through this.
    String hidden = "list_contains([" + on + "], true)";
    for (String query :
        List.of(
            "SELECT h.id, d.id FROM h JOIN d ON %s",
            "SELECT h.id, d.id FROM h LEFT JOIN d ON %s",
            "SELECT h.id, d.id FROM d LEFT JOIN h ON %s",
            "SELECT h.id, d.id FROM h FULL JOIN d ON %s",
            "SELECT id FROM h WHERE EXISTS (FROM d WHERE (%s) AND length(d.name) > 1)",
            "SELECT id FROM h WHERE NOT EXISTS (FROM d WHERE (%s) AND d.id < 9)",
            "SELECT id, EXISTS (FROM h WHERE %s) FROM d")) {
      assertThat(rows(query.formatted(on) + " ORDER BY ALL"))
          .as(query)
          .isEqualTo(rows(query.formatted(hidden) + " ORDER BY ALL"));
    }
    assertThat(rows("FROM h JOIN d ON " + on)).isNotEmpty();
  }

  /** A nested loop would have ten billion pairs to test. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "in_domain(host, domain)",
        "ends_with(host, '.' || domain)",
        "host = domain OR host LIKE '%.' || domain"
      })
  void aHundredThousandOnEachSide(String on) {
    db.execute(
        "CREATE VIEW h AS SELECT 'www.d' || n || '.example' AS host FROM range(100000) r(n)");
    db.execute(
        "CREATE VIEW d AS SELECT 'd' || 4 * n || '.example' AS domain FROM range(100000) r(n)");
    assertThat(rows("SELECT count(*), count(domain) FROM h LEFT JOIN d ON " + on))
        .isEqualTo(List.of(List.of(100_000L, 25_000L)));
    assertThat(rows("SELECT count(*) FROM d JOIN h ON " + on)).isEqualTo(List.of(List.of(25_000L)));
    assertThat(rows("SELECT count(*) FROM h WHERE NOT EXISTS (FROM d WHERE " + on + ")"))
        .isEqualTo(List.of(List.of(75_000L)));
  }
}
