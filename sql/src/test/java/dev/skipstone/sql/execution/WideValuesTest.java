package dev.skipstone.sql.execution;

import dev.skipstone.sql.DuckDbComparison;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Wide decimals and intervals are held as longs while they are small, and mix with others that are
 * not.
 */
class WideValuesTest {
  private static DuckDbComparison both;

  @BeforeAll
  static void createTable(@TempDir Path directory) {
    both = new DuckDbComparison();
    // Only the second row group has large values, and the third lies on the limit of the small.
    both.inDuckDb(
        """
        COPY (SELECT i, i %% 5 AS g,
                     if(i %% 13 = 0, NULL, CASE WHEN i // 10240 = 1 AND i %% 1000 = 1 THEN 98765432109876543210987.25
                       WHEN i // 10240 = 2 AND i %% 3 = 0 THEN 9999999999999999.99 - i %% 2
                       ELSE (i %% 400 - 200) * 0.25 END * if(i %% 7 = 0, -1, 1))::DECIMAL(30, 2) AS d,
                     (i %% 90 * 0.125)::DECIMAL(22, 3) AS e, (i %% 300)::UBIGINT AS u,
                     TIMESTAMP '2024-01-01' + to_minutes(i %% 4000) AS a, TIMESTAMP '2024-01-02' + to_hours(i %% 7) AS b
              FROM range(40960) r(i)) TO '%s/wide.parquet' (ROW_GROUP_SIZE 10240)"""
            .formatted(directory));
    both.inBoth("CREATE VIEW wide AS FROM '%s/wide.parquet'".formatted(directory));
  }

  @AfterAll
  static void close() throws Exception {
    both.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i, d, d + e, d - e, e - 0.5, e * e, d * 100, d + g, u + 1::UBIGINT FROM wide",
        "SELECT i, d::DOUBLE, d::DECIMAL(38, 6), e::DECIMAL(9, 4), TRY_CAST(d AS DECIMAL(10, 2)), i::DECIMAL(38, 15), u::BIGINT FROM wide",
        "SELECT g, sum(d), avg(e), min(d), max(d), sum(u), count(DISTINCT d) FROM wide GROUP BY ROLLUP (g)",
        "SELECT sum(d), sum(abs(d)), sum(e) FROM wide WHERE i >= 20480",
        "SELECT d, count(*) FROM wide GROUP BY d",
        "SELECT count(*) FILTER (d > 7.25), count(*) FILTER (d <= -9999999999999999.99), count(*) FILTER (d < 100000000000000000000), count(*) FILTER (d IN (1.5, 98765432109876543210987.25)), count(*) FILTER (d > e) FROM wide",
        "SELECT x.i, y.i FROM wide x JOIN wide y USING (d) WHERE x.i < 40 AND y.i BETWEEN 10000 AND 12000",
        "SELECT i, d FROM wide ORDER BY d DESC NULLS LAST, i LIMIT 3000",
        "SELECT i, rank() OVER w, sum(d) OVER w FROM wide WINDOW w AS (PARTITION BY g ORDER BY d)",
        "SELECT (a - b)::VARCHAR, a - b > INTERVAL 30 MINUTE, a - b = INTERVAL 36 HOUR, a - b < INTERVAL 1 MONTH FROM wide",
        "SELECT count(*) FROM (SELECT if(i > 30000 AND i % 2 = 0, to_minutes(i % 4000), a - b) AS span FROM wide WHERE a > b GROUP BY 1)",
        "SELECT i FROM wide ORDER BY if(i = 30001, INTERVAL 1 MONTH, a - b) DESC, i LIMIT 50"
      })
  void agreesWithDuckDb(String query) {
    both.assertSameRows(query);
  }
}
