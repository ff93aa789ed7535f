package dev.skipstone.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Skipstone;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Runs SQL in Skipstone and in DuckDB, and asserts that the rows agree. */
public final class DuckDbComparison implements AutoCloseable {
  private final Skipstone skipstone = Skipstone.open();
  private final Connection duckDb;

  public DuckDbComparison() {
    try {
      duckDb = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    inDuckDb("SET TimeZone = 'UTC'");
  }

  public Skipstone skipstone() {
    return skipstone;
  }

  /** Runs a statement, such as CREATE VIEW, in both. */
  public void inBoth(String sql) {
    skipstone.execute(sql);
    inDuckDb(sql);
  }

  /** Runs any statement in DuckDB alone; a query's rows come in comparable form. */
  public List<Object> inDuckDb(String sql) {
    try (Statement statement = duckDb.createStatement()) {
      List<Object> rows = new ArrayList<>();
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          boolean local = result.getObject(i) instanceof Timestamp;
          row.add(
              comparable(local ? result.getObject(i, LocalDateTime.class) : result.getObject(i)));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException("DuckDB refuses " + sql, e);
    }
  }

  /** Skipstone's rows in comparable form. */
  public List<Object> inSkipstone(String sql) {
    return rowsOf(skipstone, sql);
  }

  /** The same for another connection. */
  public static List<Object> rowsOf(Skipstone connection, String sql) {
    return connection.query(sql).toList().stream().map(row -> comparable(row.values())).toList();
  }

  /** Asserts the same rows in any order. Doubles are compared to 12 digits. */
  public void assertSameRows(String sql) {
    assertSameRows(sql, sql);
  }

  public void assertSameRows(String skipstoneSql, String duckDbSql) {
    assertThat(sorted(inSkipstone(skipstoneSql)))
        .as(skipstoneSql)
        .isEqualTo(sorted(inDuckDb(duckDbSql)));
  }

  public void assertSameRowsInOrder(String sql) {
    assertThat(inSkipstone(sql)).as(sql).isEqualTo(inDuckDb(sql));
  }

  private static List<Object> sorted(List<Object> rows) {
    return rows.stream().sorted(Comparator.comparing(Object::toString)).toList();
  }

  /** Numbers by value, instants in UTC, structs and maps as maps, and arrays as lists. */
  private static Object comparable(Object value) {
    try {
      if (value instanceof Double || value instanceof Float) {
        double number = ((Number) value).doubleValue();
        return Double.isFinite(number)
            ? comparable(
                new BigDecimal(number, new java.math.MathContext(value instanceof Float ? 6 : 12)))
            : (Object) number;
      }
      if (value instanceof Number) {
        return new BigDecimal(
            new BigDecimal(value.toString()).stripTrailingZeros().toPlainString());
      }
      if (value instanceof org.duckdb.DuckDBStruct struct) {
        return comparable(struct.getMap());
      }
      if (value instanceof Map<?, ?> map) {
        Map<Object, Object> copy = new LinkedHashMap<>();
        map.forEach((key, member) -> copy.put(comparable(key), comparable(member)));
        return copy;
      }
      if (value instanceof Array array) {
        return comparable(Arrays.asList((Object[]) array.getArray()));
      }
      if (value instanceof List<?> list) {
        return list.stream().map(DuckDbComparison::comparable).toList();
      }
      if (value instanceof Blob blob) {
        return comparable(blob.getBytes(1, (int) blob.length()));
      }
      if (value instanceof byte[] bytes) {
        return "0x" + HexFormat.of().formatHex(bytes);
      }
      if (value instanceof Interval interval) {
        return ValueText.format(interval, DataType.Primitive.INTERVAL, ZoneOffset.UTC);
      }
      if (value instanceof Timestamp timestamp) {
        return timestamp.toLocalDateTime();
      }
      if (value instanceof org.duckdb.JsonNode || value instanceof UUID) {
        return value.toString();
      }
      return value instanceof OffsetDateTime time ? time.toInstant() : value;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() throws SQLException {
    skipstone.close();
    duckDb.close();
  }
}
