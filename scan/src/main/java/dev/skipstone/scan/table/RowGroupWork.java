package dev.skipstone.scan.table;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.scan.table.FileWork.Morsel;
import org.jspecify.annotations.Nullable;

/** A row group whose rows may be spread over several workers. The last of them counts it. */
final class RowGroupWork {
  final Morsel morsel;

  /** Set before the rows are shared. */
  long pagesRuledOut;

  private final Runnable done;
  private int parts = 1;
  private boolean wasSplit;
  private boolean wasOpened;
  private boolean wasRead;
  private long pagesRead;
  private long pageCount;
  private long rowsKept;
  private long credited;

  RowGroupWork(Morsel morsel, Runnable done) {
    this.morsel = morsel;
    this.done = done;
  }

  /** Counts some of its bytes as done, so that progress moves within a slow row group. */
  synchronized void credit(long bytes, Context context) {
    long more = Math.min(bytes, morsel.bytes() - credited);
    credited += more;
    context.finishWork(more);
  }

  synchronized void addPart() {
    parts++;
    wasSplit = true;
  }

  /** Takes the counts of a part whose readers, if it had any, have been closed. */
  synchronized void finishPart(
      @Nullable RowGroupColumns chunks, long kept, ScanCounts tally, Context context) {
    if (chunks != null) {
      wasOpened = true;
      wasRead |= chunks.wasRead();
      pagesRead += chunks.pagesRead();
      pageCount = Math.max(pageCount, chunks.pageCount());
      rowsKept += kept;
    }
    if (--parts > 0) {
      return;
    }
    credit(morsel.bytes(), context);
    if (wasOpened) {
      // Two parts both read the page in which they meet.
      long read =
          wasSplit ? Math.min(pagesRead, Math.max(1, pageCount - pagesRuledOut)) : pagesRead;
      tally.countPages(read, pageCount, pagesRuledOut);
      tally.rowsKept += rowsKept;
    }
    if (wasRead) {
      tally.countRead(morsel.work(), rowsKept > 0);
    }
    done.run();
  }
}
