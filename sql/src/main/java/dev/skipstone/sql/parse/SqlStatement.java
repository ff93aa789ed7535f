package dev.skipstone.sql.parse;

import dev.skipstone.core.value.StoredField;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One parsed statement. Option names are in lower case, and a bare option has no values. */
public sealed interface SqlStatement {
  /** The query within the statement, which holds its parameters. */
  default @Nullable Query query() {
    return null;
  }

  default boolean writesFiles() {
    return this instanceof Writing;
  }

  /** A statement that is run for its rows, and changes nothing. */
  sealed interface Reading extends SqlStatement {}

  /** A statement that always writes files. */
  sealed interface Writing extends SqlStatement {}

  /** A table as a statement names it: a dotted name, or else a quoted path. */
  record Target(List<String> name, @Nullable String path) {}

  /** A query, with its own text. Its parameters are numbered from 0. */
  record Query(String text, SqlNode tree, int parameterCount) implements Reading {
    @Override
    public Query query() {
      return this;
    }
  }

  /** {@code EXPLAIN [ANALYZE]} and {@code EXPLAIN (ANALYZE, FORMAT JSON)}. */
  record Explain(Query query, boolean analyze, boolean json) implements Reading {}

  /** {@code COPY (source) TO 'path' (options)}. */
  record Copy(Reading source, String path, Map<String, List<String>> options) implements Writing {
    @Override
    public @Nullable Query query() {
      return source.query();
    }
  }

  /** {@code SET name = value}, or {@code RESET name} if there is no value. */
  record Assign(String name, @Nullable String value) implements SqlStatement {}

  /** What a CREATE does if the name is taken. */
  enum IfExists {
    FAIL,
    REPLACE,
    IGNORE
  }

  /** {@code CREATE [TEMP] VIEW name [(columns)] AS query}. */
  record CreateView(
      List<String> name, List<String> columns, Query query, IfExists ifExists, boolean temporary)
      implements SqlStatement {}

  /**
   * {@code CREATE TABLE name [(columns)] [USING format] [PARTITIONED BY (...)] [LOCATION 'path']
   * [TBLPROPERTIES (...)] [AS query]}. With neither columns nor a query, it only names a table.
   */
  record CreateTable(
      Target table,
      List<StoredField> columns,
      String format,
      @Nullable String location,
      List<String> partitionBy,
      Map<String, String> properties,
      @Nullable Query query,
      IfExists ifExists)
      implements SqlStatement {
    @Override
    public boolean writesFiles() {
      return query != null || !columns.isEmpty();
    }
  }

  /** {@code DROP TABLE} or {@code DROP VIEW}: forgets a name, and deletes no file. */
  record Drop(List<String> name, boolean ifExists) implements SqlStatement {}

  /** {@code INSERT INTO|OVERWRITE table [(columns) | BY NAME] query}. */
  record Insert(Target table, List<String> columns, boolean byName, boolean overwrite, Query query)
      implements Writing {}

  /** What SHOW can list. */
  enum Listing {
    TABLES,
    DATABASES,
    FUNCTIONS,
    SETTINGS
  }

  /** {@code SHOW listing [FROM name]}. */
  record Show(Listing listing, List<String> within) implements Reading {}

  /**
   * {@code DESCRIBE} of a query, a table or a column.
   *
   * @param path the quoted path that the names follow, if any
   * @param names a dotted name, which may end in a column's; empty for a query
   */
  record Describe(Query query, @Nullable String path, List<String> names) implements Reading {}

  /** {@code COPY INTO table FROM 'source' FILEFORMAT = format [FORMAT_OPTIONS (...)]}. */
  record CopyInto(Target table, String source, String format, Map<String, List<String>> options)
      implements Writing {}

  /** What DESCRIBE or SHOW can tell of a stored table. */
  enum Aspect {
    HISTORY,
    DETAIL,
    SKIPPING,
    INDEXES
  }

  /** {@code DESCRIBE HISTORY|DETAIL|SKIPPING t [LIMIT n]} and {@code SHOW INDEXES ON t}. */
  record Inspect(Aspect aspect, Target table, long limit) implements Reading {}

  /**
   * A column or nested field in an index statement. Indexes ignore case, so {@code lower(c)} is
   * just {@code c}.
   */
  record IndexColumn(List<String> path, Map<String, List<String>> options) {}

  /**
   * {@code CREATE kind INDEX ON [TABLE] t FOR COLUMNS (...)}; shared options are copied to each.
   */
  record CreateIndex(String kind, Target table, List<IndexColumn> columns) implements Writing {}

  /** {@code DROP kind INDEX ON [TABLE] t [FOR COLUMNS (...)]}. */
  record DropIndex(String kind, Target table, List<IndexColumn> columns, boolean ifExists)
      implements Writing {}

  /** {@code REFRESH INDEXES ON t}. */
  record RefreshIndexes(Target table) implements Writing {}

  /**
   * {@code OPTIMIZE t [WHERE filter] [ZORDER BY (...) | CLUSTER BY (...)]}; the filter is SQL text.
   */
  record Optimize(Target table, @Nullable String where, List<List<String>> columns, boolean hilbert)
      implements Writing {}

  /** {@code ATTACH 'address' AS name [(options)]}. */
  record Attach(String address, String name, Map<String, List<String>> options)
      implements SqlStatement {}

  /** {@code CACHE query} or {@code CACHE TABLE t}. */
  record Cache(Query query) implements Reading {}

  /** {@code SHOW CACHE}. */
  record ShowCache() implements Reading {}

  /** {@code CLEAR CACHE}. */
  record ClearCache() implements SqlStatement {}

  /** {@code DETACH name}. */
  record Detach(String name) implements SqlStatement {}
}
