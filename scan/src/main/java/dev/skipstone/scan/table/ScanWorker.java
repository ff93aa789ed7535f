package dev.skipstone.scan.table;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.zone.RowRanges;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's part in a scan: it claims files and row groups until none are left. */
final class ScanWorker implements BatchReader {
  /** Files that come to nothing take microseconds each, so several are tried before yielding. */
  private static final int CLAIMS_PER_TURN = 32;

  private final ParallelScan scan;
  private final ScanSpec spec;
  private final Tally tally;
  private final ReadBuffers buffers = new ReadBuffers();
  private final WindowReader windows;
  private @Nullable OpenFile open;
  private @Nullable RowGroupScan current;
  private @Nullable Runnable afterCurrent;

  ScanWorker(ParallelScan scan, ScanSpec spec, Tally tally) {
    this.scan = scan;
    this.spec = spec;
    this.tally = tally;
    this.windows = new WindowReader(spec);
  }

  @Override
  public @Nullable Batch next() {
    spec.context().checkCancelled();
    try {
      for (int claims = 0; claims < CLAIMS_PER_TURN; claims++) {
        Batch batch = current == null ? null : current.next();
        if (batch != null) {
          return batch;
        }
        finishRowGroup();
        LookAhead ahead = scan.lookAhead();
        if (ahead == null ? !claim() : !takeFrom(ahead)) {
          return ahead == null || ahead.isFinished() ? null : Batch.EMPTY;
        }
      }
      return Batch.EMPTY;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error("The query's thread was interrupted.").causedBy(e);
    }
  }

  /** Starts on a row group, or opens a file and shares out its row groups; false at the end. */
  private boolean claim() throws InterruptedException {
    Object claimed = scan.claim();
    if (claimed instanceof Morsel morsel) {
      start(morsel, RowRanges.ALL);
    } else if (claimed instanceof PlannedFile planned) {
      List<Morsel> morsels = List.of();
      try {
        morsels = open(planned.file()).morsels(planned, spec, tally);
      } finally {
        scan.offer(morsels.isEmpty() ? morsels : morsels.subList(1, morsels.size()));
      }
      if (!morsels.isEmpty()) {
        start(morsels.get(0), RowRanges.ALL);
      }
    }
    return claimed != null;
  }

  private boolean takeFrom(LookAhead ahead) throws InterruptedException {
    LookAhead.Fetched fetched = ahead.take();
    if (fetched != null) {
      afterCurrent = () -> ahead.finish(fetched);
      start(fetched.morsel(), fetched.rows());
    }
    return fetched != null;
  }

  private void start(Morsel morsel, RowRanges wanted) {
    current = new RowGroupScan(morsel, wanted, open(morsel.work().file()), spec, windows, tally);
  }

  @SuppressWarnings("ReferenceEquality") // The morsels of a file share one description.
  private OpenFile open(DataFile file) {
    if (open == null || open.file() != file) {
      closeFile();
      open = OpenFile.of(file, spec, buffers);
    }
    return open;
  }

  private void finishRowGroup() {
    RowGroupScan finished = current;
    Runnable after = afterCurrent;
    current = null;
    afterCurrent = null;
    try (finished) {
      if (after != null) {
        after.run();
      }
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
