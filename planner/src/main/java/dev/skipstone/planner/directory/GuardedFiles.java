package dev.skipstone.planner.directory;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.planner.table.FileIndex;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Files that take their table's schema along, to be checked wherever they are opened. */
record GuardedFiles(FileIndex files, UnitedSchema schema) implements FileIndex {
  @Override
  public int count() {
    return files.count();
  }

  @Override
  public DataFile file(int index) {
    return files.file(index).guardedBy(schema);
  }

  @Override
  public long sizeOf(int index) {
    return files.sizeOf(index);
  }

  @Override
  public long sizeOf(BitSet some) {
    return files.sizeOf(some);
  }

  @Override
  public long totalBytes() {
    return files.totalBytes();
  }

  @Override
  public long liveRows(int index) {
    return files.liveRows(index);
  }

  @Override
  public @Nullable Bounds bounds(ColumnPath column) {
    return files.bounds(column);
  }
}
