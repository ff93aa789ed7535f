package dev.skipstone.io.parquet;

import dev.skipstone.io.Context;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.StoredField;
import java.util.List;
import java.util.Map;

/** An open Parquet file, for one thread. Its parsed metadata is cached across statements. */
public interface ParquetFile extends AutoCloseable {
  /** Reads the footer unless it is cached. {@code buffers} belongs to the calling worker. */
  static ParquetFile open(FileInfo file, Context context, ReadBuffers buffers) {
    return open(file, Map.of(), context, buffers);
  }

  /** The same, given what fields hold, by their id, should this file lack them. */
  static ParquetFile open(
      FileInfo file, Map<Integer, Object> absentValues, Context context, ReadBuffers buffers) {
    return new OpenFile(file, absentValues, context, buffers);
  }

  /** The file's own columns. */
  List<StoredField> schema();

  int rowGroupCount();

  /** Rows count from the start of the file. One past the last group gives the file's total. */
  long firstRow(int rowGroup);

  /** The column as the table's type, widened from the file's if need be; all null if absent. */
  ParquetColumn column(ColumnPath path);

  @Override
  void close();
}
