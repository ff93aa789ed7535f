package dev.skipstone.planner.table;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.zone.Bounds;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A snapshot's data files in columns, so that a filter is judged for all of them in one loop. */
public interface FileIndex {
  int count();

  /** Built on demand: meant for the files that survive pruning. */
  DataFile file(int index);

  /** A file's partition values, each as a {@link VerbatimValue} where it is kept as text. */
  default List<@Nullable Object> verbatimPartition(int index) {
    return file(index).partitionValues();
  }

  long sizeOf(int index);

  /** The size of some files together. */
  default long sizeOf(BitSet files) {
    return files.stream().mapToLong(this::sizeOf).sum();
  }

  long totalBytes();

  /** The rows that are not deleted, or {@link Bounds#UNKNOWN}. */
  long liveRows(int index);

  /** One zone per file, or null if no file has statistics. Exact for a partition column. */
  @Nullable Bounds bounds(ColumnPath column);

  /** Equal for two versions of a table only if the later has just added files, after the others. */
  default Object lineage() {
    return new Object();
  }
}
