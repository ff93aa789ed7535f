package dev.skipstone.planner.directory;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.remote.IoThreads;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.type.StoredField;
import java.util.ArrayList;
import java.util.List;

/** The columns of a set of Parquet files, matched by name. */
final class FileSchemas {
  private FileSchemas() {}

  static List<Field> union(List<FileInfo> files, Context context) {
    List<Field> columns = List.of();
    List<List<Field>> schemas =
        files.size() > 1 && context.storage().isRemote(files.get(0).path())
            ? IoThreads.map(files, file -> schemaOf(file, context), context)
            : files.stream().map(file -> schemaOf(file, context)).toList();
    for (int i = 0; i < files.size(); i++) {
      columns = columns.isEmpty() ? schemas.get(i) : merge(columns, schemas.get(i), files.get(i));
    }
    return columns;
  }

  private static List<Field> schemaOf(FileInfo info, Context context) {
    context.checkCancelled();
    try (ReadBuffers buffers = new ReadBuffers();
        ParquetFile file = ParquetFile.open(info, context, buffers)) {
      return file.schema().stream().map(StoredField::field).toList();
    }
  }

  private static List<Field> merge(List<Field> known, List<Field> more, FileInfo file) {
    List<Field> merged = new ArrayList<>(known);
    DataType.Struct names = new DataType.Struct(known);
    for (Field field : more) {
      int at = names.indexOf(field.name());
      if (at < 0) {
        merged.add(field);
      } else {
        Field earlier = known.get(at);
        merged.set(
            at, new Field(earlier.name(), wider(earlier.type(), field.type(), field.name(), file)));
      }
    }
    return merged;
  }

  private static DataType wider(DataType a, DataType b, String name, FileInfo file) {
    if (a.equals(b) || b == DataType.Primitive.NULL) {
      return a;
    }
    if (a == DataType.Primitive.NULL) {
      return b;
    }
    if (a instanceof DataType.Struct && b instanceof DataType.Struct) {
      return new DataType.Struct(merge(a.children(), b.children(), file));
    }
    if (a instanceof DataType.ListOf x && b instanceof DataType.ListOf y) {
      return new DataType.ListOf(wider(x.element(), y.element(), name, file));
    }
    if (a instanceof DataType.MapOf x && b instanceof DataType.MapOf y) {
      return new DataType.MapOf(
          wider(x.key(), y.key(), name, file), wider(x.value(), y.value(), name, file));
    }
    if (a instanceof DataType.Decimal x && b instanceof DataType.Decimal y) {
      int scale = Math.max(x.scale(), y.scale());
      int precision = scale + Math.max(x.precision() - x.scale(), y.precision() - y.scale());
      return new DataType.Decimal(Math.min(precision, DataType.Decimal.MAX_PRECISION), scale);
    }
    if (a.isInteger() && b.isInteger()) {
      return ((DataType.Primitive) a).compareTo((DataType.Primitive) b) > 0 ? a : b;
    }
    if (a instanceof DataType.Primitive
        && b instanceof DataType.Primitive
        && a.isNumeric()
        && b.isNumeric()) {
      return DataType.Primitive.DOUBLE;
    }
    throw ErrorCode.TYPE_MISMATCH.error(
        "Column %s is %s in %s, but %s in the files before it. Read those files apart and cast the column.",
        name, b, file.path(), a);
  }
}
