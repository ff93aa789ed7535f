package dev.skipstone.scan.table;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.scan.cache.CachedColumn;
import dev.skipstone.scan.cache.CachingReader;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The column readers of one row group, each opened when it is first needed. */
final class RowGroupColumns implements AutoCloseable {
  private final OpenFile file;
  private final int group;
  private final Map<ColumnPath, ColumnReader> readers = new HashMap<>();
  private final Map<ColumnPath, Integer> pageCounts = new HashMap<>();
  private RowRanges rows;
  private long pagesRead;
  private boolean hasUsedCache;

  RowGroupColumns(OpenFile file, int group, RowRanges rows) {
    this.file = file;
    this.group = group;
    this.rows = rows;
  }

  ColumnReader reader(ColumnPath path) {
    ColumnReader reader = readers.get(path);
    if (reader == null) {
      ParquetColumn column = file.pruner().column(path);
      CachedColumn cached = file.cached(path, group);
      reader =
          column == null
              ? new Constant(file.partitionValue(path))
              : cached != null ? cached.reader(rows) : column.reader(group, rows);
      readers.put(path, reader);
    }
    return reader;
  }

  /** Every value that the chunk can hold, if a dictionary says so. */
  @Nullable FlatVector dictionary(ColumnPath path) {
    ParquetColumn column = file.pruner().column(path);
    return column != null && column.isDictionaryEncoded(group) ? reader(path).dictionary() : null;
  }

  long storedBytes(Collection<ColumnPath> columns) {
    return file.storedBytes(columns, group);
  }

  /** The stored size of a mean page of every column that is being read, as far as that is known. */
  long bytesOfOnePageEach() {
    long bytes = 0;
    for (Map.Entry<ColumnPath, ColumnReader> column : readers.entrySet()) {
      int pages = column.getValue().pageCount();
      boolean isCached =
          pages == 0
              && column.getValue() instanceof CachingReader caching
              && caching.hasUsedCache();
      bytes += isCached ? 0 : storedBytes(List.of(column.getKey())) / Math.max(1, pages);
    }
    return bytes;
  }

  /** The mean decompressed size of a row of the column. */
  long rowBytes(ColumnPath path) {
    ParquetColumn column = file.pruner().column(path);
    long count = file.pruner().rowsOf(group).rowCount();
    return column == null ? 0 : column.plainBytes(group) / Math.max(1, count);
  }

  /** Starts again from the first row, for a second pass over fewer rows. */
  void rewind(RowRanges fewer) {
    close();
    rows = fewer;
  }

  /** Known once closed. */
  long pagesRead() {
    return pagesRead;
  }

  /** Whether any rows were read, from pages or from the cache. Known once closed. */
  boolean wasRead() {
    return pagesRead > 0 || hasUsedCache;
  }

  long pageCount() {
    long pages = 0;
    for (int count : pageCounts.values()) {
      pages += count;
    }
    return pages;
  }

  @Override
  public void close() {
    readers.forEach(
        (path, reader) -> {
          pagesRead += reader.pagesRead();
          hasUsedCache |= reader instanceof CachingReader caching && caching.hasUsedCache();
          pageCounts.merge(path, reader.pageCount(), Math::max);
          reader.close();
        });
    readers.clear();
  }

  /** A partition column. */
  private record Constant(FlatVector dictionary) implements ColumnReader {
    @Override
    public Vector read(long base, int[] positions, int count) {
      return DictionaryVector.repeat(dictionary, count);
    }

    @Override
    public int pagesRead() {
      return 0;
    }

    @Override
    public int pageCount() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
