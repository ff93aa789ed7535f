package dev.skipstone.io.parquet.column;

import dev.skipstone.io.parquet.metadata.FileSource;
import dev.skipstone.io.parquet.metadata.PageLocations;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.zone.RowRanges;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of a chunk that some rows may need. All announcing of reads to the store starts here.
 */
final class ReadPlan {
  private final List<ByteRange> ranges = new ArrayList<>();
  private int current;

  /** Plans for the whole chunk. */
  ReadPlan(long start, long end) {
    add(start, end);
  }

  /**
   * Plans for the dictionary, which lies before the first data page, and the pages with these rows.
   */
  ReadPlan(long start, PageLocations pages, RowRanges rows) {
    if (pages.count() > 0) {
      add(start, pages.offsets()[0]);
    }
    for (int page = 0; page < pages.count(); page++) {
      if (rows.overlaps(pages.firstRows()[page], pages.firstRows()[page + 1])) {
        add(pages.offsets()[page], pages.offsets()[page] + pages.sizes()[page]);
      }
    }
  }

  private void add(long start, long end) {
    int last = ranges.size() - 1;
    if (last >= 0 && ranges.get(last).end() == start) {
      ranges.set(last, new ByteRange(ranges.get(last).offset(), end - ranges.get(last).offset()));
    } else if (start < end) {
      ranges.add(new ByteRange(start, end - start));
    }
  }

  /** Announces the plans of a column's leaves at once, so that the store can merge them. */
  static void announce(FileSource file, List<ReadPlan> plans) {
    List<ByteRange> all = new ArrayList<>();
    for (ReadPlan plan : plans) {
      all.addAll(plan.ranges);
    }
    file.prefetch(all);
  }

  /**
   * How far a read at this offset may run ahead without leaving the plan, or else {@code
   * otherwise}.
   */
  long endFrom(long offset, long otherwise) {
    if (current == ranges.size() || offset < ranges.get(current).offset()) {
      current = 0;
    }
    while (current < ranges.size() && ranges.get(current).end() <= offset) {
      current++;
    }
    return current < ranges.size() && ranges.get(current).offset() <= offset
        ? ranges.get(current).end()
        : otherwise;
  }
}
