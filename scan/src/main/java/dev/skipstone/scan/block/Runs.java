package dev.skipstone.scan.block;

import dev.skipstone.scan.block.BlockBuffers.Use;
import org.jspecify.annotations.Nullable;

/** Runs of equal values, as a bit for each row that starts one. */
final class Runs {
  private Runs() {}

  /** Gives a bit for each of up to 64 rows: whether it starts a run. */
  interface Changes {
    long between(int from, int to);
  }

  /** The starts, if storing each run once at this width saves a third; else null. */
  static long @Nullable [] ifFew(int size, int width, Changes changes) {
    if (width <= 1) {
      return null;
    }
    long[] starts = new long[(size + Long.SIZE - 1) / Long.SIZE];
    long runs = 0;
    for (int word = 0; word < starts.length; word++) {
      int to = Math.min(size, (word + 1) * Long.SIZE);
      starts[word] = changes.between(word * Long.SIZE, to);
      runs += Long.bitCount(starts[word]);
      // A few words tell, so values without runs cost almost nothing here.
      if ((word >= 1 || to == size) && 3 * (runs * width + to) > 2L * to * width) {
        return null;
      }
    }
    return starts;
  }

  static int count(long[] bits) {
    int count = 0;
    for (long word : bits) {
      count += Long.bitCount(word);
    }
    return count;
  }

  /** The number of the run that holds each of the rows. */
  static int[] of(long[] starts, int[] rows, int count, BlockBuffers buffers) {
    int[] before = buffers.of(Use.RUNS).ints(Use.RUNS, starts.length);
    for (int word = 0, seen = -1; word < starts.length; word++) {
      before[word] = seen;
      seen += Long.bitCount(starts[word]);
    }
    int[] runs = buffers.ints(Use.RUNS, count);
    rank(starts, before, rows, count, runs);
    return runs;
  }

  private static void rank(long[] starts, int[] before, int[] rows, int count, int[] runs) {
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      runs[i] = before[row >>> 6] + Long.bitCount(starts[row >>> 6] << ~row);
    }
  }
}
