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

  private final long[] bits = new long[Batch.MAX_ROWS / Long.SIZE];
  private int span;
  private int[] own = new int[0];
  private int[] composed = new int[0];
  private int[] positions = own;
  private boolean isEveryRow;
  private int count;
  private int round;

  /**
   * Starts with those of the rows from {@code base} up to {@code end} that are not deleted, as
   * {@link #bits}.
   */
  void start(RowRanges rows, long base, long end, @Nullable PeekableIntIterator deleted) {
    Arrays.fill(bits, 0);
    long limit = base;
    for (int range = rows.rangeFrom(base);
        range < rows.rangeCount() && rows.start(range) < end;
        range++) {
      limit = Math.min(end, rows.end(range));
      set((int) (Math.max(base, rows.start(range)) - base), (int) (limit - base));
    }
    span = (int) (limit - base);
    if (deleted != null) {
      deleted.advanceIfNeeded((int) base);
      // The iterator cannot go back, and deletes past these rows belong to the next run.
      for (long row; (row = nextDeleted(deleted)) < limit; deleted.next()) {
        bits[(int) (row - base) / Long.SIZE] &= ~(1L << (row - base));
      }
    }
    recount();
  }

  private void set(int from, int to) {
    int first = from / Long.SIZE;
    int last = (to - 1) / Long.SIZE;
    long earlier = bits[first] & ~(-1L << from);
    Arrays.fill(bits, first, last + 1, -1);
    bits[last] &= -1L >>> -to;
    bits[first] = (bits[first] & -1L << from) | earlier;
  }

  /** A bit for each of {@link #span} rows. A test that clears any then calls {@link #recount}. */
  long[] bits() {
    return bits;
  }

  int span() {
    return span;
  }

  void recount() {
    count = 0;
    for (int word = 0; word * Long.SIZE < span; word++) {
      count += Long.bitCount(bits[word]);
    }
  }

  /** Turns the bits into {@link #positions}, for the first round. */
  void list() {
    round = 0;
    isEveryRow = count == span;
    if (isEveryRow) {
      positions = Batch.everyRow(count);
    } else if (count > 0) {
      positions = own = sized(own);
      RowFlags.positions(bits, (span - 1) / Long.SIZE + 1, own);
    }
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

  private static long nextDeleted(PeekableIntIterator deleted) {
    return deleted.hasNext() ? Integer.toUnsignedLong(deleted.peekNext()) : Long.MAX_VALUE;
  }
}
