package dev.skipstone.scan.table;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.scan.table.RowGroupQueue.Task;
import org.jspecify.annotations.Nullable;

/** One thread's part in a scan: it takes row groups and reads them until none are left. */
final class ScanWorker implements BatchReader {
  /**
   * A row group that is ruled out takes microseconds, so a worker tries several before yielding.
   */
  private static final int ROW_GROUPS_PER_TURN = 32;

  private final RowGroupQueue queue;
  private final SpareRows spare;
  private final ScanSpec spec;
  private final ScanCounts tally;
  private final ScanBuffers buffers = new ScanBuffers();
  private final WindowReader windows;
  private @Nullable OpenFile open;
  private @Nullable RowGroupScan current;

  /** Whether {@link #spare} counts on this worker. */
  private boolean isDonor;

  ScanWorker(RowGroupQueue queue, SpareRows spare, ScanSpec spec, ScanCounts tally) {
    this.queue = queue;
    this.spare = spare;
    this.spec = spec;
    this.tally = tally;
    this.windows = new WindowReader(spec);
  }

  @Override
  public @Nullable Batch next() {
    spec.context().checkCancelled();
    for (int tried = 0; tried < ROW_GROUPS_PER_TURN; tried++) {
      if (current != null && isDonor && spare.isWanted() && !current.share(spare)) {
        stopDonating();
      }
      Batch batch = current == null ? null : current.next();
      if (batch != null) {
        return batch;
      }
      finishRowGroup();
      try {
        if (!takeRowGroup() && !queue.isFinished()) {
          return Batch.EMPTY;
        }
        if (current == null && !takeSpareRows()) {
          return null;
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw ErrorCode.CANCELLED.error("The query's thread was interrupted.").causedBy(e);
      }
    }
    return Batch.EMPTY;
  }

  private boolean takeRowGroup() throws InterruptedException {
    spare.addDonor();
    isDonor = true;
    Task task = queue.take(planned -> open(planned.file()).morsels(planned, tally));
    if (task == null
        || !spec.splitsRowGroups()
        || task.morsel().bytesInUse() < 2 * RowGroupScan.LEAST_PART_BYTES) {
      stopDonating();
    }
    if (task != null) {
      start(new RowGroupWork(task.morsel(), task.done()), task.rows());
    }
    return task != null;
  }

  private boolean takeSpareRows() {
    SpareRows.Part part = spare.await();
    if (part != null) {
      isDonor = true;
      start(part.group(), RowRanges.ALL).takeOver(part.runs());
    }
    return part != null;
  }

  private RowGroupScan start(RowGroupWork work, RowRanges rows) {
    current = new RowGroupScan(work, rows, open(work.morsel.work().file()), spec, windows, tally);
    return current;
  }

  private void stopDonating() {
    if (isDonor) {
      isDonor = false;
      spare.removeDonor();
    }
  }

  @SuppressWarnings("ReferenceEquality") // The morsels of a file share one description.
  private OpenFile open(DataFile file) {
    if (open == null || open.file() != file) {
      closeFile();
      open = new OpenFile(file, spec, buffers);
    }
    return open;
  }

  private void finishRowGroup() {
    RowGroupScan finished = current;
    current = null;
    stopDonating();
    if (finished != null) {
      finished.close();
    }
  }

  private void closeFile() {
    OpenFile finished = open;
    open = null;
    if (finished != null) {
      finished.close();
    }
  }

  @Override
  public void close() {
    try (buffers) {
      finishRowGroup();
      closeFile();
    }
  }
}
