package dev.skipstone.scan.table;

import dev.skipstone.planner.prune.Funnel;

/** One worker's counts, so that workers share no counter. Reports may read them a little late. */
final class Tally {
  final Funnel removed = new Funnel();
  long filesRead;
  long filesMatched;
  long rowGroupsSeen;
  long rowGroupsRead;
  long pagesSeen;
  long pagesRead;
  long rowsScanned;
  long rowsKept;

  void add(Tally other) {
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
