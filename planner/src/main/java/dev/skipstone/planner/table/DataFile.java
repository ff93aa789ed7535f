package dev.skipstone.planner.table;

import dev.skipstone.io.Context;
import dev.skipstone.io.storage.FileInfo;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table.
 *
 * @param partitionValues typed values, in the order of {@link Snapshot#partitionColumns}
 */
public record DataFile(
    FileInfo info, List<@Nullable Object> partitionValues, @Nullable Deletes deletes)
    implements Serializable {
  /** Says where a file's deleted rows are recorded; loaded only if the file is read. */
  public interface Deletes extends Serializable {
    /** The deleted positions, counted from the start of the file. */
    org.roaringbitmap.RoaringBitmap load(Context context);
  }
}
