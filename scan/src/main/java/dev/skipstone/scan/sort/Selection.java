package dev.skipstone.scan.sort;

import java.util.Arrays;

/** Finds the value of some rank without sorting all values. */
public final class Selection {
  private static final int MOST_FOR_SORTING = 16;

  private Selection() {}

  /** The value that sorting the first {@code count} would put at {@code rank}. Reorders them. */
  public static long nth(long[] values, int count, int rank) {
    int low = 0;
    int high = count - 1;
    // Unlucky pivots use up the rounds, and sorting then bounds the time.
    for (int rounds = Long.SIZE; high - low > MOST_FOR_SORTING && rounds > 0; rounds--) {
      long first = values[low];
      long middle = values[(low + high) >>> 1];
      long pivot =
          Math.max(Math.min(first, middle), Math.min(Math.max(first, middle), values[high]));
      int left = low;
      int right = high;
      while (left <= right) {
        while (values[left] < pivot) {
          left++;
        }
        while (values[right] > pivot) {
          right--;
        }
        if (left <= right) {
          long swapped = values[left];
          values[left++] = values[right];
          values[right--] = swapped;
        }
      }
      if (rank <= right) {
        high = right;
      } else if (rank >= left) {
        low = left;
      } else {
        return pivot;
      }
    }
    Arrays.sort(values, low, high + 1);
    return values[rank];
  }
}
