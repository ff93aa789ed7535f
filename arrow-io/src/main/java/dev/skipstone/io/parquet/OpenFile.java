package dev.skipstone.io.parquet;

import dev.skipstone.io.Context;
import dev.skipstone.io.parquet.metadata.FileSource;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.StoredField;
import java.util.List;

final class OpenFile implements ParquetFile {

  private final FileSource source;
  private final ReadBuffers buffers;

  OpenFile(FileInfo file, Context context, ReadBuffers buffers) {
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
    return new OpenColumn(
        source, buffers.workspace, path.type(), source.footer().column(path, source.path()));
  }

  @Override
  public void close() {
    source.close();
  }
}
