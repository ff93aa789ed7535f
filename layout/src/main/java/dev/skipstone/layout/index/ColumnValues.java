package dev.skipstone.layout.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decodes what an index covers from a data file, and nothing else of the structs around it. */
final class ColumnValues {
  private ColumnValues() {}

  /**
   * Decodes those rows of a row group that lie before {@code mostRows}. For a path through a list
   * or map, a row is the outermost of them, and the way on is the last field of each struct in it.
   */
  static void forEachVector(
      ParquetFile file,
      ColumnPath column,
      int group,
      long mostRows,
      Context context,
      Consumer<Vector> action) {
    forEachBatch(
        file,
        List.of(readable(column)),
        group,
        mostRows,
        context,
        batch -> action.accept(batch.get(0)));
  }

  /** The same for several columns side by side, each of them whole. */
  static void forEachBatch(
      ParquetFile file,
      List<ColumnPath> columns,
      int group,
      long mostRows,
      Context context,
      Consumer<List<Vector>> action) {
    long row = file.firstRow(group);
    long end = Math.min(mostRows, file.firstRow(group + 1));
    // Readers only go forward, so where values prove too long new ones go on with fewer rows.
    for (int window = Batch.MAX_ROWS; row < end; window = Math.max(1, window / 8)) {
      List<ColumnReader> readers = new ArrayList<>();
      try {
        for (ColumnPath column : columns) {
          readers.add(file.column(column).reader(group, RowRanges.of(row, end)));
        }
        while (row < end) {
          context.checkCancelled();
          int count = (int) Math.min(window, end - row);
          List<Vector> batch =
              read(readers, window > 1 ? Batch.MAX_BYTES : Long.MAX_VALUE, row, count);
          if (batch == null) {
            break;
          }
          action.accept(batch);
          row += count;
        }
      } finally {
        readers.forEach(ColumnReader::close);
      }
    }
  }

  private static @Nullable List<Vector> read(
      List<ColumnReader> readers, long mostBytes, long row, int count) {
    List<Vector> batch = new ArrayList<>();
    for (ColumnReader reader : readers) {
      Vector values = reader.readWithin(mostBytes, row, Batch.everyRow(count), count);
      if (values == null) {
        return null;
      }
      batch.add(values);
    }
    return batch;
  }

  private static ColumnPath readable(ColumnPath column) {
    if (column.view() != null) {
      return column;
    }
    List<StoredField> fields = column.fields();
    int last = 0;
    while (fields.get(last).type() instanceof DataType.Struct) {
      last++;
    }
    List<StoredField> path = new ArrayList<>(fields.subList(0, last));
    path.add(narrowed(fields.subList(last, fields.size())));
    return new ColumnPath(path);
  }

  /** The first field of a path, without the parts that do not lead to its end. */
  private static StoredField narrowed(List<StoredField> path) {
    StoredField field = path.get(0);
    if (path.size() == 1) {
      return field;
    }
    StoredField inner = narrowed(path.subList(1, path.size()));
    List<StoredField> children = List.of(inner);
    DataType type;
    if (field.type() instanceof DataType.MapOf map) {
      children = List.of(field.children().get(0), inner);
      type = new DataType.MapOf(map.key(), inner.type());
    } else {
      type =
          field.type() instanceof DataType.ListOf
              ? new DataType.ListOf(inner.type())
              : new DataType.Struct(List.of(inner.field()));
    }
    return field.withType(type, children);
  }
}
