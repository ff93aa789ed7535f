package dev.skipstone.expr.eval;

import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.expr.function.kernel.Buffers;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Remembers an int for each entry of the current dictionary, and finds the entries that lack one.
 */
final class EntryStates {
  /** The only negative state. */
  private static final int UNKNOWN = -1;

  /** Entries are tracked only once there is a row for every so many of them. */
  private static final int MOST_ENTRIES_PER_ROW = 64;

  private final MemoBudget.Claim claim;
  private @Nullable FlatVector dictionary;
  private long rowsSeen;
  private boolean tracking;
  private int unknownCount;
  private boolean foundLast;
  private final BitSet marked = new BitSet();
  int[] states = new int[0];

  /** What {@link #findUnknown} found, ascending. */
  int[] unknown = new int[0];

  EntryStates(MemoBudget memos) {
    claim = memos.claim();
  }

  /** Counts rows of a dictionary, and returns whether it is another one than before. */
  boolean switchTo(FlatVector entries, int rows) {
    boolean changed = entries != dictionary;
    if (changed) {
      dictionary = entries;
      rowsSeen = 0;
      tracking = false;
    }
    rowsSeen += rows;
    if (!tracking
        && rowsSeen * MOST_ENTRIES_PER_ROW >= entries.size()
        && claim.allows((long) Integer.BYTES * entries.size())) {
      tracking = true;
      foundLast = true;
      unknownCount = entries.size();
      states = Buffers.atLeast(states, unknownCount);
      Arrays.fill(states, 0, unknownCount, UNKNOWN);
    }
    return changed;
  }

  /**
   * False while the dictionary is far larger than the rows read from it, or too large to remember.
   */
  boolean isTracking() {
    return tracking;
  }

  boolean knowsNone() {
    return tracking && dictionary != null && unknownCount == dictionary.size();
  }

  /** Whether a batch is likely to use an entry without a state, going by the last. */
  boolean expectsUnknown() {
    return foundLast && unknownCount > 0;
  }

  /** Lists the entries in use that have no state yet, gives them state 0, and returns how many. */
  int findUnknown(int[] ids, int[] rows, int count) {
    unknown = Buffers.atLeast(unknown, count);
    for (int i = 0; i < count; i++) {
      int id = ids[rows[i]];
      if (states[id] == UNKNOWN) {
        states[id] = 0;
        marked.set(id);
      }
    }
    int found = 0;
    for (int id = marked.nextSetBit(0); id >= 0; id = marked.nextSetBit(id + 1)) {
      unknown[found++] = id;
    }
    marked.clear();
    unknownCount -= found;
    foundLast = found > 0;
    return found;
  }

  /** Gives each entry state 0. */
  void knowAll() {
    Arrays.fill(states, 0, unknownCount, 0);
    unknownCount = 0;
  }

  /** Drops all states, as after an error that left some of them unfinished. */
  void forget() {
    dictionary = null;
  }
}
