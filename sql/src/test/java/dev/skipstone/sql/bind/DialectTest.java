package dev.skipstone.sql.bind;

import static org.assertj.core.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.io.SkipstoneException;
import dev.skipstone.sql.DuckDbComparison;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The dialect against DuckDB, over small Delta tables. */
class DialectTest {
  private static final Map<String, String> TABLES =
      Map.of(
          "people",
              """
          SELECT * FROM (VALUES
            (1, 'Ann', 30, 1, DATE '1994-01-31', {'city': 'Oslo', 'zip': 150}, ['a', 'b']),
            (2, 'Bob', 25, 1, DATE '1999-06-01', {'city': 'Rome', 'zip': 100}, ['b']),
            (3, 'Cy', NULL, 2, NULL, {'city': 'Oslo', 'zip': 151}, []),
            (4, 'Dee', 41, NULL, DATE '1983-12-24', NULL, NULL),
            (5, NULL, 30, 7, DATE '1994-03-01', {'city': NULL, 'zip': 9}, ['c', NULL, 'a'])
          ) t(id, name, age, team, born, home, tags)""",
          "teams", "SELECT * FROM (VALUES (1, 'red'), (2, 'blue'), (3, 'green')) t(team, title)",
          "orders",
              "SELECT * FROM (VALUES (1, 10), (1, 35), (2, 5), (4, NULL), (NULL, 50)) t(person, amount)");

  private static DuckDbComparison both;

  @BeforeAll
  static void createTables(@TempDir Path directory) {
    both = new DuckDbComparison();
    TABLES.forEach(
        (name, rows) -> {
          both.inDuckDb("CREATE TABLE " + name + " AS " + rows);
          both.skipstone()
              .execute(
                  "CREATE TABLE %s LOCATION '%s' AS %s"
                      .formatted(name, directory.resolve(name), rows));
        });
  }

  @AfterAll
  static void close() throws SQLException {
    both.close();
  }

  static List<String> queries() throws IOException {
    try (InputStream file = DialectTest.class.getResourceAsStream("agree.sql")) {
      return new String(file.readAllBytes(), java.nio.charset.StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("--"))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("queries")
  void agreesWithDuckDb(String sql) {
    if (sql.endsWith("-- ordered")) {
      both.assertSameRowsInOrder(sql);
    } else {
      both.assertSameRows(sql);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " <=> ",
      quoteCharacter = '~',
      textBlock =
          """
      SELECT `id`, `a b` FROM (SELECT id, 1 AS `a b` FROM people) <=> SELECT id, 1 FROM people
      SELECT user, group, end, order FROM (SELECT 1 user, 2 AS group, 3 AS end, 4 AS order) GROUP BY user, group, end, order ORDER BY group <=> SELECT 1, 2, 3, 4
      SELECT name RLIKE 'n+', name NOT RLIKE '^B', id DIV 2 FROM people <=> SELECT regexp_matches(name, 'n+'), NOT regexp_matches(name, '^B'), id // 2 FROM people
      SELECT * EXCEPT (tags, home) FROM people <=> SELECT * EXCLUDE (tags, home) FROM people
      SELECT id FROM people WHERE name LIKE ANY ('A%', '%b') <=> SELECT id FROM people WHERE id < 3
      SELECT filter(tags, t -> t <> 'a'), transform(tags, (t, i) -> t || id) FROM people <=> SELECT list_filter(tags, lambda t: t <> 'a'), list_transform(tags, lambda t: t || id) FROM people
      SELECT id, explode(tags) FROM people <=> SELECT id, unnest(tags) FROM people
      SELECT id, tag FROM people LATERAL VIEW OUTER explode(tags) t AS tag <=> SELECT id, tag FROM people LEFT JOIN unnest(tags) t(tag) ON true
      SELECT pos, t FROM people LATERAL VIEW posexplode(tags) x AS pos, t WHERE id = 1 <=> VALUES (0, 'a'), (1, 'b')
          SELECT a, b FROM unnest([{'x': 1, 'y': 2}]) t(a, b) <=> SELECT 1, 2
          SELECT x, a FROM teams LATERAL VIEW inline(array(struct(team AS x))) LATERAL VIEW json_tuple('{"k": 2}', 'k') j AS a <=> SELECT team, '2' FROM teams
          SELECT aggregate(array(1, id), 0, (sum, x) -> sum + x, sum -> sum * 2), zip_with([1], [id], (a, b) -> a + b) FROM people <=> SELECT id * 2 + 2, [id + 1] FROM people
          SELECT map_filter(MAP {'a': 1, 'b': 2}, (k, v) -> v > 1), transform_values(str_to_map('a=1&b=2', '&', '='), (k, v) -> k || v) <=> SELECT MAP {'b': 2}, MAP {'a': 'a1', 'b': 'b2'}
          SELECT from_json('{"n": 1}', 'n INT, s STRING').n, contains('10.0.0.0/8', CAST('10.1.2.3' AS IPADDRESS)), 0x1F, r'a' <=> SELECT 1, true, 31, 'a'
          SELECT try_to_timestamp('soon'), try_add(2147483647, 1), conv('ff', 16, 10), int('7'), next_day(DATE '2024-05-01', 'Mon'), date_trunc('MM', DATE '2024-05-09') <=> SELECT NULL, NULL, '255', 7, DATE '2024-05-06', TIMESTAMP '2024-05-01'
          SELECT team FROM teams MINUS SELECT 1 <=> VALUES (2), (3)
          SELECT unnest(unnest([[1, 2], [3]])) <=> VALUES (1), (2), (3)
      SELECT k, v FROM unnest(MAP {'a': 1}) t(k, v) <=> SELECT 'a', 1
      SELECT * FROM unnest([1, 2], ['a']) <=> VALUES (1, 'a'), (2, NULL)
      SELECT id FROM people LEFT SEMI JOIN orders ON id = person <=> VALUES (1), (2), (4)
      SELECT team, count(*) FROM people GROUP BY team WITH ROLLUP <=> SELECT team, count(*) FROM people GROUP BY ROLLUP (team)
      SELECT CAST([[1]] AS ARRAY<ARRAY<LONG>>), CAST({'a': 1} AS STRUCT<a: STRING>), struct(1 AS x) <=> SELECT [[1]], {'a': '1'}, {'x': 1}
      SELECT INTERVAL '1-2' YEAR TO MONTH, INTERVAL '-1 02:03:04' DAY TO SECOND, INTERVAL 1 DAY 2 HOURS, INTERVAL -1 DAY <=> SELECT INTERVAL '14 months', -INTERVAL '1 day 02:03:04', INTERVAL '1 day 2 hours', INTERVAL '-1 day'
      SELECT date_diff(day, born, DATE '2000-01-01') FROM people <=> SELECT date_diff('day', born, DATE '2000-01-01') FROM people
      SELECT id, lag(age) IGNORE NULLS OVER (ORDER BY id) FROM people <=> SELECT id, lag(age IGNORE NULLS) OVER (ORDER BY id) FROM people
      SELECT listagg(name, ',') WITHIN GROUP (ORDER BY id DESC) FROM people <=> SELECT 'Dee,Cy,Bob,Ann'
      SELECT count(*) FROM teams VERSION AS OF 0 a, teams FOR VERSION AS OF 0 b, teams c AT (VERSION => 0) <=> SELECT 27
      """)
  void takesSparkAndAthenaSpellings(String sql, String inDuckDb) {
    both.assertSameRows(sql, inDuckDb);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ID",
        "p.Name",
        "home.CITY",
        "1",
        "'a'",
        "1.50",
        "NULL",
        "id + 1",
        "-id",
        "id * (age - 2)",
        "id <> 1",
        "abs(id)",
        "ABS(p.id)",
        "count(*)",
        "count(DISTINCT id)",
        "sum(id) FILTER (WHERE age > 1)",
        "id::VARCHAR",
        "TRY_CAST(id AS INT)",
        "age IS NULL",
        "age IS NOT NULL",
        "NOT (id = 1)",
        "id = 1 AND age = 2",
        "id IN (1, 2)",
        "id BETWEEN 1 AND 2",
        "home.city LIKE 'a%'",
        "id || 'x'",
        "tags[1]",
        "coalesce(age, 0)",
        "CASE WHEN id = 1 THEN 2 END",
        "row_number() OVER (PARTITION BY team ORDER BY id DESC)",
        "count(*) OVER ()",
        "string_agg(id, ',' ORDER BY id)",
        "(SELECT 1)",
        "unnest(tags)"
      })
  void namesColumnsAsDuckDbDoes(String item) {
    String describe = "DESCRIBE SELECT " + item + " FROM people p";
    assertThat(((List<?>) both.inSkipstone(describe).get(0)).get(0))
        .isEqualTo(((List<?>) both.inDuckDb(describe).get(0)).get(0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      SELECT nmae FROM people => Did you mean name?
      SELECT city FROM people => Did you mean home.city?
      SELECT home.cty FROM people => Did you mean home.city?
      SELECT p.nme FROM people p => Did you mean p.name?
      SELECT id FROM people WHERE name = "Zacharias" => put it in single quotes
      SELECT tags.x FROM people => UNNEST the list
      SELECT * FROM peple => Did you mean people?
      SELECT * FROM delta_scna('x') => Did you mean delta_scan?
      SELECT coutn(*) FROM people => Did you mean count?
      SELECT team FROM people, teams => Write people.team or teams.team
      SELECT name, count(*) FROM people => Add it to GROUP BY, or write any_value(name)
      SELECT home.zip FROM people GROUP BY home.city => home.zip is neither grouped
      SELECT (SELECT age) FROM people GROUP BY team => age is neither grouped
      SELECT count(*), (SELECT age) FROM people => age is neither grouped
      SELECT id FROM people WHERE count(*) > 1 => HAVING
      SELECT rank() OVER () AS r FROM people WHERE r = 1 => QUALIFY
      SELECT sum(count(*)) FROM people => An aggregate cannot be used in an aggregate
      SELECT count(*) FROM people GROUP BY 1 => cannot be used in GROUP BY
      SELECT rank() FROM people => Add OVER
      SELECT sum(id) OVER w FROM people => no window named w
      SELECT id FROM people ORDER BY 2 => the select list has 1
      SELECT (SELECT 1, 2) => must have one column
      SELECT 1 UNION SELECT 1, 2 => same number of columns
      SELECT * FROM people JOIN teams USING (id) => which the right table lacks
      SELECT * EXCLUDE (nam) FROM people => Did you mean name?
      SELECT random() AS r, r + 1 => another value each time
      SELECT born + name FROM people => Cast the arguments
      SELECT 1 LIMIT -1 => 0 or more
      WITH RECURSIVE r AS (FROM r) FROM r => must be its first rows
          SELECT * FROM people ASOF JOIN orders ON id = person => exactly one of
          FROM people USING SAMPLE 101 PERCENT => from 0 to 100 percent
          SELECT list_filter(tags, t -> t = max(t)) FROM people => inside a lambda
      SELECT COLUMNS('^x') FROM people => picks no column
      SELECT upper(DISTINCT name) FROM people => is no aggregate
      """)
  void saysWhatToDo(String sql, String advice) {
    assertThatThrownBy(() -> both.inSkipstone(sql))
        .isInstanceOf(SkipstoneException.class)
        .hasMessageContaining(advice);
  }

  @Test
  void bindsParametersByOrderOrNumber() {
    assertThat(
            both.skipstone()
                .query("SELECT name FROM people WHERE id = ? AND age > ? LIMIT ?", 2, 20, 5)
                .toList()
                .get(0)
                .values())
        .containsExactly("Bob");
    assertThat(both.skipstone().query("SELECT $2 || $1 || $2", "a", "b").toList().get(0).values())
        .containsExactly("bab");
  }

  @Test
  void takesLongListsAndChains() {
    Map<String, String> expected =
        Map.of(
            "id IN (" + repeated(100_000, "%d", ",") + ")",
            "id >= 3",
            repeated(5_000, "id = %d", " OR "),
            "id >= 3",
            repeated(5_000, "(id = %d AND age > 0)", " OR "),
            "id >= 3 AND age > 0",
            repeated(5_000, "id <> %d", " AND "),
            "id < 3",
            "id IN (VALUES " + repeated(20_000, "(%d)", ",") + ")",
            "id >= 3",
            "id IN (" + repeated(2_000, "SELECT %d", " UNION ALL ") + ")",
            "id >= 3",
            "id" + " + 1".repeat(380) + " = 381",
            "id = 1",
            "(".repeat(120) + "id = 1" + ")".repeat(120),
            "id = 1");
    expected.forEach(
        (filter, same) ->
            both.assertSameRows(
                "SELECT id FROM people WHERE " + filter, "SELECT id FROM people WHERE " + same));
  }

  @Test
  void refusesQueriesThatExpandWithoutBound() {
    String tables =
        IntStream.range(1, 60)
            .mapToObj(i -> "t%d AS (FROM t%d UNION ALL FROM t%2$d)".formatted(i, i - 1))
            .collect(Collectors.joining(","));
    String aliases =
        IntStream.range(1, 60)
            .mapToObj(i -> "a%2$d + a%2$d AS a%1$d".formatted(i, i - 1))
            .collect(Collectors.joining(","));
    for (String sql :
        List.of(
            "WITH t0 AS (SELECT 1), " + tables + " FROM t59",
            "SELECT id AS a0, " + aliases + " FROM people")) {
      assertThatThrownBy(() -> both.inSkipstone(sql)).hasMessageContaining("too large");
    }
  }

  private static String repeated(int count, String pattern, String separator) {
    return IntStream.range(3, count + 3)
        .mapToObj(i -> pattern.replace("%d", Integer.toString(i)))
        .collect(Collectors.joining(separator));
  }
}
