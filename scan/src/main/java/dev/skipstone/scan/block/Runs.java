package dev.skipstone.scan.block;

import dev.skipstone.scan.block.BlockBuffers.Use;
import org.jspecify.annotations.Nullable;

/** Runs of equal values, as a bit for each row that starts one. */
final class Runs {
  private Runs() {}

  /** The starts, if storing each run once at this width saves a third; else null. */
  static long @Nullable [] ifFew(long[] values, int size, int width) {
    long[] starts = new long[(size + Long.SIZE - 1) / Long.SIZE];
    long runs = 0;
    for (int word = 0; word < starts.length; word++) {
      int from = word * Long.SIZE;
      int to = Math.min(size, from + Long.SIZE);
      starts[word] = changes(values, from, to);
      runs += Long.bitCount(starts[word]);
      // A few words tell, so values without runs cost almost nothing here.
      if ((word >= 3 || to == size) && 3 * (runs * width + to) > 2L * to * width) {
        return null;
      }
    }
    return starts;
  }

  private static long changes(long[] values, int from, int to) {
    long bits = 0;
    long previous = from == 0 ? ~values[0] : values[from - 1];
    for (int i = from; i < to; i++) {
      long difference = values[i] ^ previous;
      bits |= ((difference | -difference) >>> 63) << i;
      previous = values[i];
    }
    return bits;
  }

  static int count(long[] bits) {
    int count = 0;
    for (long word : bits) {
      count += Long.bitCount(word);
    }
    return count;
  }

  /** The value of each run. */
  static long[] firsts(long[] values, long[] starts, int count) {
    long[] firsts = new long[count];
    for (int word = 0, run = 0; word < starts.length; word++) {
      for (long bits = starts[word]; bits != 0; bits &= bits - 1) {
        firsts[run++] = values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
      }
    }
    return firsts;
  }

  /** The number of the run that holds each of the rows. */
  static int[] of(long[] starts, int[] rows, int count, boolean isEveryRow, BlockBuffers buffers) {
    int[] runs = buffers.ints(Use.RUNS, count);
    if (isEveryRow) {
      number(starts, count, runs);
    } else {
      int[] before = buffers.of(Use.RUNS).ints(Use.RUNS, starts.length);
      for (int word = 0, seen = -1; word < starts.length; word++) {
        before[word] = seen;
        seen += Long.bitCount(starts[word]);
      }
      rank(starts, before, rows, count, runs);
    }
    return runs;
  }

  private static void number(long[] starts, int count, int[] runs) {
    for (int row = 0, run = -1; row < count; row++) {
      run += (int) (starts[row >>> 6] >>> row) & 1;
      runs[row] = run;
    }
  }

  private static void rank(long[] starts, int[] before, int[] rows, int count, int[] runs) {
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      runs[i] = before[row >>> 6] + Long.bitCount(starts[row >>> 6] << ~row);
    }
  }
}
