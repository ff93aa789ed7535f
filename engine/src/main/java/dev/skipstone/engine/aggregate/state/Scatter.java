package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.vector.Batch;
import java.util.Arrays;

/**
 * Adds rows to their groups' totals, with no check for overflow. An addition to the same place as
 * the one before has to wait for it, so where groups are few, each has four totals that take turns.
 */
final class Scatter {
  private static final int LANES = 4;
  private static final int MOST_GROUPS_IN_LANES = 64;

  private static final int COUNT_BITS = 16;

  int groupsInUse = Integer.MAX_VALUE;

  private long[] lanes = new long[0];
  private long[] counted = new long[0];

  /** Adds {@code values[i]} to the total of {@code groups[i]}. The size is a multiple of four. */
  void add(long[] values, int[] groups, int size, long[] totals) {
    if (usesLanes(size)) {
      add(values, groups, size, lanes, MOST_GROUPS_IN_LANES);
      fold(totals);
    } else {
      add(values, groups, size, totals, 0);
    }
  }

  /** All loads come first, for processors that do not let a load pass a store. */
  private static void add(long[] values, int[] groups, int size, long[] totals, int lane) {
    for (int i = 0; i < size; i += LANES) {
      int a = groups[i];
      int b = groups[i + 1] + lane;
      int c = groups[i + 2] + 2 * lane;
      int d = groups[i + 3] + 3 * lane;
      long first = values[i];
      long second = values[i + 1];
      long third = values[i + 2];
      long fourth = values[i + 3];
      totals[a] += first;
      totals[b] += second;
      totals[c] += third;
      totals[d] += fourth;
    }
  }

  /**
   * Adds values and counts them in one pass, if they are small enough to leave room for a count in
   * the low bits of a lane. Returns false if not. The size is a multiple of four.
   */
  boolean addAndCount(
      long[] values, double magnitude, int[] groups, int size, long[] totals, long[] counts) {
    if (size >= 1 << COUNT_BITS
        || size * magnitude >= 1L << (62 - COUNT_BITS)
        || !usesLanes(size)) {
      return false;
    }
    counted = counted.length < size ? new long[Batch.capacityFor(size)] : counted;
    withCount(values, size, counted);
    add(counted, groups, size, lanes, MOST_GROUPS_IN_LANES);
    for (int lane = 0; lane < lanes.length; lane += MOST_GROUPS_IN_LANES) {
      for (int group = 0; group < groupsInUse; group++) {
        totals[group] += lanes[lane + group] >> COUNT_BITS;
        counts[group] += lanes[lane + group] & ((1 << COUNT_BITS) - 1);
      }
    }
    Arrays.fill(lanes, 0);
    return true;
  }

  private static void withCount(long[] values, int size, long[] into) {
    for (int i = 0; i < size; i++) {
      into[i] = (values[i] << COUNT_BITS) + 1;
    }
  }

  /** Adds 1 for each row. */
  void count(int[] groups, int size, long[] counts) {
    if (usesLanes(size)) {
      count(groups, size & -LANES, lanes, MOST_GROUPS_IN_LANES);
      fold(counts);
    } else {
      count(groups, size & -LANES, counts, 0);
    }
    for (int i = size & -LANES; i < size; i++) {
      counts[groups[i]]++;
    }
  }

  private static void count(int[] groups, int size, long[] counts, int lane) {
    for (int i = 0; i < size; i += LANES) {
      int a = groups[i];
      int b = groups[i + 1] + lane;
      int c = groups[i + 2] + 2 * lane;
      int d = groups[i + 3] + 3 * lane;
      counts[a]++;
      counts[b]++;
      counts[c]++;
      counts[d]++;
    }
  }

  private boolean usesLanes(int size) {
    boolean pays = groupsInUse <= MOST_GROUPS_IN_LANES && size >= 4 * LANES * MOST_GROUPS_IN_LANES;
    if (pays && lanes.length == 0) {
      lanes = new long[LANES * MOST_GROUPS_IN_LANES];
    }
    return pays;
  }

  private void fold(long[] totals) {
    for (int lane = 0; lane < lanes.length; lane += MOST_GROUPS_IN_LANES) {
      for (int group = 0; group < groupsInUse; group++) {
        totals[group] += lanes[lane + group];
      }
    }
    Arrays.fill(lanes, 0);
  }
}
