package dev.skipstone.scan.table;

import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.Funnel;

/** One worker's counts, so that workers share no counter. Reports may read them a little late. */
final class ScanCounts {
  final Funnel removed = new Funnel();
  long filesRead;
  long filesMatched;
  long rowGroupsSeen;
  long rowGroupsRead;
  long pagesSeen;
  long pagesRead;
  long rowsScanned;
  long rowsKept;

  /** Counts the pages of a row group whose readers have been closed. */
  void countPages(long read, long pageCount, long pagesRuledOut) {
    long seen = read == 0 ? pagesRuledOut : Math.max(pageCount, read + pagesRuledOut);
    pagesSeen += seen;
    pagesRead += read;
    removed.remove(Funnel.LATE_DECODING, new Amount(0, 0, seen - read - pagesRuledOut, 0));
  }

  /** Counts a row group of which some values were read. */
  void countRead(FileWork file, boolean hasMatched) {
    rowGroupsRead++;
    filesRead += file.markRead() ? 1 : 0;
    filesMatched += hasMatched && file.markMatched() ? 1 : 0;
  }

  /** Counts the data left unread by a scan that ended early. */
  void countUnread(FileQueue files, int rowGroups) {
    removed.remove(Funnel.EARLY_STOP, new Amount(files.size(), rowGroups, 0, files.bytes()));
  }

  void add(ScanCounts other) {
    removed.include(other.removed);
    filesRead += other.filesRead;
    filesMatched += other.filesMatched;
    rowGroupsSeen += other.rowGroupsSeen;
    rowGroupsRead += other.rowGroupsRead;
    pagesSeen += other.pagesSeen;
    pagesRead += other.pagesRead;
    rowsScanned += other.rowsScanned;
    rowsKept += other.rowsKept;
  }
}
