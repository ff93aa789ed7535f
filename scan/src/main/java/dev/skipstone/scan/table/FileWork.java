package dev.skipstone.scan.table;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.planner.prune.ParquetPruner;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.planner.table.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A file whose row groups may be spread over several workers. */
final class FileWork {
  private final PlannedFile planned;
  private int groupsLeft;
  private boolean isRead;
  private boolean isMatched;
  private @Nullable RoaringBitmap deleted;

  FileWork(PlannedFile planned, int rowGroups) {
    this.planned = planned;
    this.groupsLeft = rowGroups;
  }

  DataFile file() {
    return planned.file();
  }

  synchronized @Nullable RoaringBitmap deletedRows(Context context) {
    DataFile.Deletes deletes = planned.file().deletes();
    if (deleted == null && deletes != null) {
      deleted = deletes.load(context);
    }
    return deleted;
  }

  /** Notes that rows were decoded; true the first time. */
  synchronized boolean markRead() {
    boolean first = !isRead;
    isRead = true;
    return first;
  }

  /** Notes that a decoded row passed the filter; true the first time. */
  synchronized boolean markMatched() {
    boolean first = !isMatched;
    isMatched = true;
    return first;
  }

  /** Notes that a row group was ruled out whole; true if that leaves nothing of the file. */
  synchronized boolean ruleOutRowGroup() {
    return --groupsLeft == 0;
  }

  /**
   * One row group, as workers take it.
   *
   * @param bytes its share of the file's size, for the progress bar
   * @param bytesInUse the stored size of the columns that the scan uses
   */
  record Morsel(FileWork work, ParquetPruner.RowGroup group, long bytes, long bytesInUse) {}
}
