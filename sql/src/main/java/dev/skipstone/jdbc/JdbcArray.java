package dev.skipstone.jdbc;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import dev.skipstone.sql.statement.Outcome;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An array's elements, copied out of their batch. */
record JdbcArray(DataType element, @Nullable Object[] elements, ZoneId zone) implements Array {
  @Override
  public String getBaseTypeName() {
    return element.toString();
  }

  @Override
  public int getBaseType() {
    return JdbcType.of(element).code();
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, elements.length);
  }

  @Override
  public Object getArray(Map<String, Class<?>> types) throws SQLException {
    return getArray();
  }

  /** An array of the elements' own class, such as {@code String[]}. */
  @Override
  public Object getArray(long first, int count) throws SQLException {
    if (first < 1 || first > elements.length + 1L || count < 0) {
      throw SqlErrors.invalid(
          "Cannot take %d elements from position %d of an array of %d. Positions count from 1.",
          count, first, elements.length);
    }
    Class<?> own = JdbcType.of(element).javaClass();
    boolean uniform = Stream.of(elements).allMatch(value -> value == null || own.isInstance(value));
    return Stream.of(elements)
        .skip(first - 1)
        .limit(count)
        .toArray(
            length ->
                (Object[])
                    java.lang.reflect.Array.newInstance(uniform ? own : Object.class, length));
  }

  @Override
  public Object getArray(long first, int count, Map<String, Class<?>> types) throws SQLException {
    return getArray(first, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, elements.length);
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> types) throws SQLException {
    return getResultSet();
  }

  @Override
  public ResultSet getResultSet(long first, int count) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Object value : (Object[]) getArray(first, count)) {
      rows.add(Arrays.asList(first + rows.size(), JdbcValues.toParameter(value)));
    }
    return new SkipstoneResultSet(
        Outcome.rows(
            List.of(new Field("INDEX", DataType.Primitive.BIGINT), new Field("VALUE", element)),
            rows),
        zone);
  }

  @Override
  public ResultSet getResultSet(long first, int count, Map<String, Class<?>> types)
      throws SQLException {
    return getResultSet(first, count);
  }

  @Override
  public void free() {}

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdbcArray array && Arrays.deepEquals(elements, array.elements);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(elements);
  }

  @Override
  public String toString() {
    return Arrays.toString(elements);
  }
}
