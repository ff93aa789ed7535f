package dev.skipstone.scan;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.FlatMappedSource;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.arrow.BatchArrowReader;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.planner.PlannedScan;
import dev.skipstone.planner.ScanRequest;
import dev.skipstone.planner.filter.CollatedExprs;
import dev.skipstone.planner.prune.ParquetPruner;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.planner.prune.ScanPlan;
import dev.skipstone.planner.table.ColumnNames;
import dev.skipstone.planner.table.ReadPlan;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import dev.skipstone.scan.pool.BatchStream;
import dev.skipstone.scan.pool.Workers;
import dev.skipstone.scan.table.DynamicFilter;
import dev.skipstone.scan.table.TableScan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * An immutable query of one table. It loads nothing of the SQL front end.
 *
 * <pre>{@code
 * TableQuery query = TableQuery.delta("logs").where(Filter.equal("dst_endpoint.ip", ip)).select("time_dt");
 * ReadPlan plan = query.plan();
 * try (ArrowReader batches = query.read()) { ... }
 * }</pre>
 */
public final class TableQuery {
  private final Function<Context, TableRef> table;
  private final Settings settings;
  private final SkipstoneRuntime runtime;
  private final List<Filter> filters;
  private final List<String> columns;
  private final long limit;

  private TableQuery(
      Function<Context, TableRef> table,
      Settings settings,
      SkipstoneRuntime runtime,
      List<Filter> filters,
      List<String> columns,
      long limit) {
    this.table = table;
    this.settings = settings;
    this.runtime = runtime;
    this.filters = filters;
    this.columns = columns;
    this.limit = limit;
  }

  TableQuery(Function<Context, TableRef> table, Settings settings) {
    this(table, settings, SkipstoneRuntime.shared(), List.of(), List.of(), Long.MAX_VALUE);
  }

  public static TableQuery delta(String path) {
    return delta(path, Map.of());
  }

  /** With settings by name, such as {@code s3_endpoint}. */
  public static TableQuery delta(String path, Map<String, String> settings) {
    return TableQueries.of(TableRef.of("delta", path), Settings.defaults().with(settings));
  }

  /** A file, a directory or a glob. */
  public static TableQuery parquet(String path) {
    return parquet(path, Map.of());
  }

  public static TableQuery parquet(String path, Map<String, String> settings) {
    return TableQueries.of(TableRef.of("parquet", path), Settings.defaults().with(settings));
  }

  /** The same query, with the cache, memory and threads of another runtime. */
  public TableQuery in(SkipstoneRuntime other) {
    return new TableQuery(table, settings, other, filters, columns, limit);
  }

  /** The table as it was at a version. */
  public TableQuery atVersion(long version) {
    return new TableQuery(
        table.andThen(ref -> ref.asOf("version", Long.toString(version))),
        settings,
        runtime,
        filters,
        columns,
        limit);
  }

  /** Keeps the rows that also pass this filter. */
  public TableQuery where(Filter filter) {
    return new TableQuery(
        table,
        settings,
        runtime,
        Stream.concat(filters.stream(), Stream.of(filter)).toList(),
        columns,
        limit);
  }

  /** Gives these columns or nested fields, under the names given, instead of all columns. */
  public TableQuery select(String... names) {
    return new TableQuery(table, settings, runtime, filters, List.of(names), limit);
  }

  public TableQuery limit(long rows) {
    if (rows < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The limit is %d. Give a count of rows from 0 up.", rows);
    }
    return new TableQuery(table, settings, runtime, filters, columns, rows);
  }

  /**
   * The files and row ranges that may match. It reads the log, indexes, footers, blooms and page
   * indexes, but no rows.
   */
  public ReadPlan plan() {
    Context context = new Context(settings, runtime);
    ScanPlan plan = new PlannedScan(request(context), context).plan();
    List<PlannedFile> files = new ArrayList<>(plan.files());
    Workers.forEach(
        files.size(),
        context,
        i -> files.set(i, ParquetPruner.narrow(files.get(i), plan.partitionColumns(), context)));
    return plan.withFiles(files.stream().filter(file -> !file.rows().isEmpty()).toList());
  }

  /** Streams the rows. Closing the reader stops the scan. */
  public ArrowReader read() {
    Context context = new Context(settings, runtime);
    ScanRequest request = request(context).withLimit(limit);
    TableScan scan = new TableScan(request, new DynamicFilter(), context).inOrder();
    return BatchArrowReader.of(
        request.outputs().stream().map(Column::field).toList(),
        new BatchStream(
            FlatMappedSource.inPieces(scan),
            request.outputs().stream().map(Column::type).toList(),
            context,
            scan::close));
  }

  private ScanRequest request(Context context) {
    Snapshot snapshot = table.apply(context).open(context);
    Map<Column, ColumnPath> paths = new LinkedHashMap<>();
    Function<String, Expr> find =
        name -> {
          // A column whose own name has a dot wins over a nested field.
          boolean isWhole =
              snapshot.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
          ColumnPath path =
              ColumnNames.resolve(
                  snapshot, isWhole ? List.of(name) : List.of(name.split("\\.", -1)));
          Column column = Column.fresh(name, path.type());
          paths.put(column, path);
          return column;
        };
    List<String> names =
        columns.isEmpty() ? snapshot.columns().stream().map(StoredField::name).toList() : columns;
    List<Column> outputs = names.stream().map(name -> (Column) find.apply(name)).toList();
    Expr filter = Expr.and(filters.stream().map(each -> each.bind(find, context)).toList());
    if (CollatedExprs.occurIn(paths)) {
      new CollatedExprs().scan(paths, filter);
    }
    return new ScanRequest(snapshot, paths, filter, outputs).narrowListing(context);
  }
}
