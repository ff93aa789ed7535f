package dev.skipstone.layout.optimize;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.engine.Execution;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.planner.table.FileIndex;
import dev.skipstone.planner.table.FixedSnapshot;
import dev.skipstone.planner.table.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some files of one partition, by their positions in the table's index.
 *
 * @param partition its values, {@linkplain FileIndex#verbatimPartition verbatim}
 */
public record FileGroup(Snapshot table, List<@Nullable Object> partition, List<Integer> members)
    implements FileIndex {
  /** One group for each spelling of each partition, its oldest file first. */
  public static List<FileGroup> partitionsOf(Snapshot table) {
    Map<List<@Nullable Object>, List<Integer>> groups = new LinkedHashMap<>();
    List<DataFile> files =
        IntStream.range(0, table.files().count()).mapToObj(table.files()::file).toList();
    IntStream.range(0, files.size())
        .boxed()
        .sorted(Comparator.comparingLong(i -> files.get(i).info().modified()))
        .forEachOrdered(
            i ->
                groups
                    .computeIfAbsent(
                        table.files().verbatimPartition(i), partition -> new ArrayList<>())
                    .add(i));
    return groups.entrySet().stream()
        .map(group -> new FileGroup(table, group.getKey(), group.getValue()))
        .toList();
  }

  /** The partition's typed values. */
  public List<@Nullable Object> values() {
    return file(0).partitionValues();
  }

  public FileGroup keep(java.util.function.Predicate<DataFile> test) {
    return new FileGroup(
        table, partition, members.stream().filter(i -> test.test(table.files().file(i))).toList());
  }

  public List<DataFile> files() {
    return members.stream().map(table.files()::file).toList();
  }

  /**
   * Fails unless the rewrite read as many rows as the log records, so that no loss is committed.
   */
  public void requireRows(long found) {
    long[] recorded = members.stream().mapToLong(table.files()::liveRows).toArray();
    long total = Arrays.stream(recorded).sum();
    if (found != total && Arrays.stream(recorded).noneMatch(rows -> rows == Bounds.UNKNOWN)) {
      throw ErrorCode.CORRUPT_FILE.error(
          "Cannot rewrite %s and the %d files beside it: they hold %d rows, but the log records %d. Nothing was changed. Restore the files, or copy the rows to a new table.",
          file(0).info().path(), count() - 1, found, total);
    }
  }

  /** Reads these columns of the live rows. */
  Execution scan(List<ColumnPath> columns, Context context) {
    Map<Expr.Column, ColumnPath> paths = new LinkedHashMap<>();
    columns.forEach(path -> paths.put(Expr.Column.fresh(path.toString(), path.type()), path));
    Snapshot part =
        new FixedSnapshot(
            table.ref(),
            table.location(),
            table.id(),
            table.version(),
            table.columns(),
            table.partitionColumns(),
            table.properties(),
            this);
    return Execution.start(
        new Plan.Scan(part, paths, Expr.Literal.TRUE, List.copyOf(paths.keySet())),
        context.withoutCache());
  }

  /** The columns that the files hold. */
  List<StoredField> dataColumns() {
    return table.columns().stream()
        .filter(column -> !table.partitionColumns().contains(column))
        .toList();
  }

  @Override
  public int count() {
    return members.size();
  }

  @Override
  public DataFile file(int index) {
    return table.files().file(members.get(index));
  }

  @Override
  public long sizeOf(int index) {
    return table.files().sizeOf(members.get(index));
  }

  @Override
  public long totalBytes() {
    return members.stream().mapToLong(table.files()::sizeOf).sum();
  }

  @Override
  public long liveRows(int index) {
    return table.files().liveRows(members.get(index));
  }

  /** A rewrite reads every row, so it has no use for statistics. */
  @Override
  public @Nullable Bounds bounds(ColumnPath column) {
    return null;
  }
}
