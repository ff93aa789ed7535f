package dev.skipstone.scan.table;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.zone.RowRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;

/**
 * The rows of a window that have passed every test so far. A test that drops any starts a round.
 */
final class SurvivingRows {
  /** For each round, which of its rows went on to the next. */
  private final List<int[]> kept = new ArrayList<>();

  private final RowFlags flags = new RowFlags();
  private int[] own = new int[0];
  private int[] composed = new int[0];
  private int[] positions = own;
  private boolean isEveryRow;
  private int count;
  private int round;

  /** Starts with those of the rows from {@code base} up to {@code end} that are not deleted. */
  void start(RowRanges rows, long base, long end, @Nullable PeekableIntIterator deleted) {
    // The iterator cannot go back, and deletes past these rows belong to the next run.
    long limit = Math.min(end, rows.end(rows.rangeCount() - 1));
    if (deleted != null) {
      deleted.advanceIfNeeded((int) base);
    }
    int range = rows.rangeFrom(base);
    boolean isOneRange = range + 1 == rows.rangeCount() || rows.start(range + 1) >= limit;
    round = 0;
    isEveryRow = isOneRange && nextDeleted(deleted) >= limit;
    if (isEveryRow) {
      count = (int) (Math.min(limit, rows.end(range)) - base);
      positions = Batch.everyRow(count);
      return;
    }
    positions = own = sized(own);
    int span = (int) (limit - base);
    byte[] isLive = flags.fill(span, false);
    for (; range < rows.rangeCount() && rows.start(range) < limit; range++) {
      Arrays.fill(
          isLive,
          (int) (Math.max(base, rows.start(range)) - base),
          (int) (Math.min(limit, rows.end(range)) - base),
          (byte) 1);
    }
    for (long row; deleted != null && (row = nextDeleted(deleted)) < limit; deleted.next()) {
      isLive[(int) (row - base)] = 0;
    }
    count = flags.positions(span, positions);
  }

  int count() {
    return count;
  }

  int round() {
    return round;
  }

  /** The survivors, counted from the start of the window. */
  int[] positions() {
    return positions;
  }

  /** Where the next test writes which rows it keeps. */
  int[] scratch() {
    if (kept.size() == round) {
      kept.add(new int[Batch.MAX_ROWS]);
    }
    return kept.get(round);
  }

  /** Goes on with the first {@code passed} rows of {@link #scratch}. */
  void keep(int passed) {
    if (passed == count) {
      return;
    }
    int[] chosen = kept.get(round++);
    count = passed;
    if (isEveryRow) {
      positions = chosen;
      isEveryRow = false;
    } else {
      own = sized(own);
      positions = compose(positions, chosen, own);
    }
  }

  /** The survivors, counted among the rows of an earlier round. */
  int[] since(int earlierRound) {
    int[] rows = kept.get(round - 1);
    for (int i = round - 2; i >= earlierRound; i--) {
      composed = sized(composed);
      rows = compose(kept.get(i), rows, composed);
    }
    return rows;
  }

  /** Safe in place: {@code chosen} ascends, so no slot is overwritten before it is read. */
  private int[] compose(int[] rows, int[] chosen, int[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = rows[chosen[i]];
    }
    return into;
  }

  private static int[] sized(int[] buffer) {
    return buffer.length == 0 ? new int[Batch.MAX_ROWS] : buffer;
  }

  private static long nextDeleted(@Nullable PeekableIntIterator deleted) {
    return deleted != null && deleted.hasNext()
        ? Integer.toUnsignedLong(deleted.peekNext())
        : Long.MAX_VALUE;
  }
}
