package dev.skipstone.scan.cache;

import dev.skipstone.core.value.ColumnPath;
import org.jspecify.annotations.Nullable;

/**
 * What a cached chunk is tied to.
 *
 * @param file stands for the file's very bytes, and for the credentials that read them
 * @param column with its physical names or ids, and the type that it is read as
 */
record ChunkKey(Object file, ColumnPath column, int rowGroup) {
  // A record's own methods take tens of milliseconds to link, on a first query.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChunkKey key
        && rowGroup == key.rowGroup
        && file.equals(key.file)
        && column.equals(key.column);
  }

  @Override
  public int hashCode() {
    return (file.hashCode() * 0x9E3779B1 + column.hashCode()) * 0x85EBCA6B + rowGroup;
  }
}
