package dev.skipstone.io.parquet;

import dev.skipstone.io.Context;
import dev.skipstone.io.parquet.metadata.FileSource;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.StoredField;
import java.util.List;
import java.util.Map;

final class OpenFile implements ParquetFile {

  private final FileSource source;
  private final ReadBuffers buffers;

  private final Map<Integer, Object> absentValues;

  OpenFile(FileInfo file, Map<Integer, Object> absentValues, Context context, ReadBuffers buffers) {
    this.absentValues = absentValues;
    this.source = new FileSource(file, context);
    this.buffers = buffers;
  }

  @Override
  public List<StoredField> schema() {
    return source.footer().root().toStoredField().children();
  }

  @Override
  public int rowGroupCount() {
    return source.footer().rowGroupCount();
  }

  @Override
  public long firstRow(int rowGroup) {
    return source.footer().firstRow(rowGroup);
  }

  @Override
  public ParquetColumn column(ColumnPath path) {
    ColumnPath wanted =
        absentValues.isEmpty()
            ? path
            : new ColumnPath(
                path.fields().stream().map(field -> field.withAbsentValues(absentValues)).toList());
    return new OpenColumn(
        source, buffers.workspace, path.type(), source.footer().column(wanted, source.path()));
  }

  @Override
  public void close() {
    source.close();
  }
}
