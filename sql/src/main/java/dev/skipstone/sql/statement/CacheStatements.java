package dev.skipstone.sql.statement;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.remote.DiskTier;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.scan.cache.CacheContents;
import dev.skipstone.scan.cache.ColumnCache;
import dev.skipstone.scan.pool.Workers;
import dev.skipstone.sql.parse.SqlStatement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CACHE, SHOW CACHE and CLEAR CACHE. */
final class CacheStatements {
  private static final List<Field> COLUMNS =
      List.of(
          new Field("tier", Primitive.VARCHAR),
          new Field("table", Primitive.VARCHAR),
          new Field("column_name", Primitive.VARCHAR),
          new Field("rows", Primitive.BIGINT),
          new Field("bytes", Primitive.BIGINT),
          new Field("parquet_bytes", Primitive.BIGINT),
          new Field("hit_rate", Primitive.DOUBLE));

  private CacheStatements() {}

  /** Runs the query for the sake of what it reads, and lists what is then held of its tables. */
  static Outcome warm(SqlStatement.Cache cache, Request request) {
    Context context = request.context();
    if (context.settings().get(Settings.CACHE_SIZE) == 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Nothing can be cached, because cache_size is 0. Run: SET cache_size = 'auto';");
    }
    context.warmCache();
    try (Outcome query = request.query(cache.query())) {
      Workers.drain(query.source(), context, () -> batch -> {});
      Set<String> tables = query.tablesRead();
      return Outcome.rows(
              COLUMNS,
              new CacheContents(context)
                  .columns().stream()
                      .filter(column -> tables.contains(column.table()))
                      .map(CacheStatements::row)
                      .toList())
          .fedBy(query);
    }
  }

  static Outcome show(Request request) {
    Context context = withGrants(request);
    List<CacheContents.Column> columns = new CacheContents(context).columns();
    List<String> tables = columns.stream().map(CacheContents.Column::table).distinct().toList();
    Map<String, Long> onDisk = new TreeMap<>();
    DiskTier.usage(context)
        .forEach((path, bytes) -> onDisk.merge(tableOf(path, tables), bytes, Long::sum));
    return Outcome.rows(
        COLUMNS,
        Stream.concat(
                columns.stream().map(CacheStatements::row),
                onDisk.entrySet().stream()
                    .map(
                        table ->
                            Arrays.<@Nullable Object>asList(
                                "disk",
                                table.getKey(),
                                null,
                                null,
                                table.getValue(),
                                table.getValue(),
                                null)))
            .toList());
  }

  /** The disk holds files and not tables, so a table that is not in use is told by its folders. */
  private static String tableOf(String path, List<String> known) {
    return known.stream()
        .filter(table -> (path + "/").startsWith(table + "/"))
        .findFirst()
        .orElseGet(() -> path.replaceFirst("(?<!/)/(_delta_log/|_skipstone/|[^/]*=|[^/]*$).*", ""));
  }

  private static List<@Nullable Object> row(CacheContents.Column column) {
    return Arrays.asList(
        "memory",
        column.table(),
        column.column(),
        column.rows(),
        column.bytes(),
        column.storedBytes(),
        Math.rint(column.hitRate() * 1000) / 1000);
  }

  static Outcome clear(Request request) {
    Context context = withGrants(request);
    new CacheContents(context).clear(request.session().speaksForRuntime());
    DiskTier.clear(context);
    return Outcome.done();
  }

  /** Applies a lower {@code cache_size} at once. */
  static void resize(Request request) {
    if (request.session().speaksForRuntime()) {
      ColumnCache.of(request.context())
          .shrinkTo(request.session().settings().get(Settings.CACHE_SIZE));
    }
  }

  /** What was read with a catalog's credentials shows only to whoever was lent them. */
  private static Context withGrants(Request request) {
    request.session().catalog().attachments().grants().forEach(request.context()::grant);
    return request.context();
  }
}
