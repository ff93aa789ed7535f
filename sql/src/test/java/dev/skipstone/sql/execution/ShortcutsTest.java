package dev.skipstone.sql.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Result;
import dev.skipstone.sql.DuckDbComparison;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that the optimiser or an operator answers by less work than they spell out. */
class ShortcutsTest {
  private static DuckDbComparison both;

  @BeforeAll
  static void createTables(@TempDir Path directory) {
    both = new DuckDbComparison();
    both.inDuckDb(
        """
        COPY (SELECT i, nullif(hash(i) %% 3000, 7)::INT AS item, (hash(i, 1) %% 900)::INT AS shop,
                     if(i %% 11 = 0, NULL, i %% 50)::SMALLINT AS n, if(i %% 3 = 0, i %% 7, NULL) AS rare,
                     (i %% 1000 / 8)::DECIMAL(7, 2) AS price
              FROM range(60000) r(i)) TO '%s/sales.parquet' (ROW_GROUP_SIZE 20000)"""
            .formatted(directory));
    both.inBoth("CREATE VIEW sales AS FROM '%s/sales.parquet'".formatted(directory));
    both.inBoth(
        "CREATE VIEW items AS SELECT k, 'brand ' || k % 40 AS brand, nullif('kind ' || k % 7, 'kind 3') AS kind FROM range(3000) r(k)");
    both.inDuckDb("COPY (FROM items) TO '%s/items.parquet'".formatted(directory));
    both.inBoth("CREATE VIEW stored_items AS FROM '%s/items.parquet'".formatted(directory));
    both.inBoth("CREATE VIEW shops AS SELECT s, 'town ' || s % 5 AS town FROM range(800) r(s)");
  }

  @AfterAll
  static void close() throws Exception {
    both.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT shop, shop * 2, shop + 7 > 20, 'x', count(*) FROM sales GROUP BY 1, 2, 3, 4",
        "SELECT sum(n + 1), sum(n - 4), sum(n * 3), sum(n + 2) FILTER (WHERE i < 9) FROM sales",
        "SELECT sum(n + 1), sum(n * 2) FROM sales WHERE i % 11 = 0",
        "SELECT rare, sum(n + 1), sum(CASE WHEN n > 40 THEN price END), sum(CASE WHEN n > 99 THEN 1 ELSE 0 END) FROM sales GROUP BY 1",
        "SELECT sum(CASE WHEN n > 9 THEN 1 ELSE 0 END) FROM sales WHERE i + n < 0",
        "SELECT rare, n, sum(CASE WHEN i > 9 THEN 1 ELSE 0 END), sum(n + 1) FROM sales GROUP BY ROLLUP (1, 2)",
        "SELECT brand, kind, count(*) FROM sales JOIN items ON item = k JOIN shops ON shop = s WHERE n + s > 9 GROUP BY ALL",
        "SELECT brand, kind, town, rare, sum(price) FROM sales LEFT JOIN items ON item = k JOIN shops ON shop = s GROUP BY ALL",
        "SELECT brand, kind, town, sum(price), min(n) FROM sales JOIN items ON item = k JOIN shops ON shop = s GROUP BY CUBE (1, 2, 3)",
        "SELECT brand, rare, n, count(*) FROM sales JOIN items ON item = k GROUP BY GROUPING SETS ((1, 2), (2, 3), (2), (2), ())",
        "SELECT brand, kind, rare, sum(price) FROM sales LEFT JOIN stored_items ON item = k + 99 GROUP BY ALL",
        "SELECT brand, kind, rare, grouping(brand, kind), avg(n) FROM sales JOIN stored_items ON item = k GROUP BY CUBE (1, 2, 3)",
        "SELECT brand, kind, count(DISTINCT n), max(kind) FROM sales JOIN stored_items ON item = k GROUP BY ROLLUP (1, 2)",
        "SELECT brand, kind, count(*) FROM sales JOIN stored_items ON item = k WHERE i + k < 0 GROUP BY ROLLUP (1, 2)",
        "SELECT DISTINCT kind, n FROM sales JOIN stored_items ON item = k WHERE i % 1999 = 0",
        "SELECT i, count(n) OVER w, sum(n) OVER w, avg(price) OVER w, count(*) OVER w FROM sales WHERE i < 9000 WINDOW w AS (PARTITION BY rare ORDER BY i ROWS BETWEEN 40 PRECEDING AND 3 FOLLOWING EXCLUDE CURRENT ROW)",
        "SELECT i % 7, i // (rare + 1), -i % (n + 1), i // (2 * n - 7) FROM sales WHERE i < 9000",
        "SELECT count(*), count(k) FROM sales LEFT JOIN items ON item = k + 2000 JOIN shops ON k = s",
        "SELECT i, sum(price) OVER w, max(price * i) OVER w FROM sales WINDOW w AS (PARTITION BY i % 5000 ORDER BY n)",
        "SELECT i, sum(n) OVER (PARTITION BY rare ORDER BY i ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) FROM sales",
        "SELECT min(kind), max(brand) FROM sales JOIN items ON item = k WHERE n > 3",
        "SELECT j, j->>'$.a.b', j->>'c' FROM (SELECT to_json({'a': if(n > 40, NULL, {'b': brand || '\"é😀'}), 'c': rare, 'l': [n, NULL]}) AS j FROM sales JOIN items ON item = k WHERE i < 9000)",
        "SELECT TRY(j->>'a') FROM (VALUES ('{\"a\":1,\"a\":2}'), ('{\"a\":'), ('3}'), ('{} {\"a\":4}'), (' '), ('{\"a\":[1]}')) t(j)",
        "SELECT item FROM sales GROUP BY item ORDER BY sum(price - 60) * if(item % 2 = 0, 10000000000000000, 1) DESC, item LIMIT 40"
      })
  void agreesWithDuckDb(String query) {
    both.assertSameRows(query);
  }

  @Test
  void aCostlyViewThatIsNamedTwiceIsComputedOnce() {
    both.inBoth(
        "CREATE VIEW totals (place, total) AS SELECT shop, sum(price) FROM sales GROUP BY 1");
    String query =
        "SELECT place, total FROM totals WHERE total > (SELECT avg(total) FROM Totals WHERE place < 50)";

    both.assertSameRows(query);
    try (Result result = both.skipstone().query(query)) {
      result.toList();
      assertThat(result.summary().scans()).hasSize(1);
    }
  }

  @Test
  void aLongListOfTuplesKeepsItsNulls() {
    String tuples =
        IntStream.range(0, 300)
            .mapToObj(i -> "(" + i % 50 + ", " + i % 8 + ")")
            .collect(Collectors.joining(", "));
    String spelled =
        tuples.replace("), ", ") OR ").replace("(", "(n = ").replace(", ", " AND rare = ");
    for (String query :
        new String[] {
          "SELECT (%s) AS x, count(*) FROM sales GROUP BY x ORDER BY x",
          "SELECT count(*) FROM sales WHERE NOT (%s)"
        }) {
      both.assertSameRows(query.formatted(spelled));
      both.assertSameRows(query.formatted("(n, rare) IN (" + tuples + ")"));
    }
  }
}
