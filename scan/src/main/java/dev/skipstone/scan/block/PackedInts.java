package dev.skipstone.scan.block;

import dev.skipstone.core.vector.Gather;
import dev.skipstone.scan.block.BlockBuffers.Use;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Packed ints that are not negative. */
final class PackedInts extends Packed {
  final int min;
  final int max;
  private final int[] words;

  private PackedInts(
      int[] values,
      int size,
      int min,
      int max,
      int width,
      long @Nullable [] runStarts,
      BlockBuffers buffers) {
    super(size, width, Integer.SIZE, runStarts);
    this.min = min;
    this.max = max;
    this.words = new int[wordCount];
    int[] codes = runStarts == null ? values : firsts(values, runStarts, new int[codeCount]);
    int[] part = buffers.of(Packed.class).ints(Use.CODES, wordCount);
    for (int stretch = 0; width > 0 && stretch * wordCount < codeCount; stretch++) {
      System.arraycopy(codes, stretch * wordCount, part, 0, lengthOf(stretch));
      insert(part, lengthOf(stretch), min, stretch * width, words);
    }
  }

  /** Packs the first values, and leaves them as they are. */
  static PackedInts of(int[] values, int size, BlockBuffers buffers) {
    int[] range = rangeOf(values, size);
    int width = bitsFor(range[1] - range[0]);
    long[] runStarts = Runs.ifFew(size, width, (from, to) -> changes(values, from, to));
    return new PackedInts(values, size, range[0], range[1], width, runStarts, buffers);
  }

  /** The least and the greatest of the first values. */
  static int[] rangeOf(int[] values, int size) {
    int min = size == 0 ? 0 : values[0];
    int max = min;
    for (int i = 0; i < size; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    return new int[] {min, max};
  }

  private static long changes(int[] values, int from, int to) {
    long bits = from == 0 ? 1 : 0;
    for (int i = Math.max(1, from); i < to; i++) {
      long difference = values[i] ^ values[i - 1];
      bits |= ((difference | -difference) >>> 63) << i;
    }
    return bits;
  }

  private static int[] firsts(int[] values, long[] starts, int[] into) {
    for (int word = 0, run = 0; word < starts.length; word++) {
      for (long bits = starts[word]; bits != 0; bits &= bits - 1) {
        into[run++] = values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
      }
    }
    return into;
  }

  private static void insert(int[] values, int count, int min, int shift, int[] words) {
    for (int i = 0; i < count; i++) {
      words[i] |= (values[i] - min) << shift;
    }
  }

  long retainedBytes() {
    return retainedBytes(Integer.BYTES);
  }

  /** The first {@code count} of {@code rows}, which ascend. */
  void read(int[] rows, int count, int[] into, BlockBuffers buffers) {
    if (width == 0) {
      Arrays.fill(into, 0, count, min);
    } else if (runStarts == null && count == size) {
      unpack(into);
    } else if (isBestPicked(count)) {
      pick(codesOf(rows, count, buffers), count, into);
    } else {
      int[] all = buffers.of(Packed.class).ints(Use.CODES, codeCount);
      unpack(all);
      Gather.pick(all, codesOf(rows, count, buffers), count, into);
    }
  }

  /** Loops are vectorised only where their arrays share an index, so each stretch is then moved. */
  private void unpack(int[] into) {
    for (int stretch = stretchOf(codeCount - 1); stretch >= 0; stretch--) {
      extract(words, stretch * width, mask(), min, into);
      System.arraycopy(into, 0, into, stretch * wordCount, stretch == 0 ? 0 : lengthOf(stretch));
    }
  }

  private static void extract(int[] words, int shift, int mask, int min, int[] into) {
    for (int i = 0; i < words.length; i++) {
      into[i] = min + ((words[i] >>> shift) & mask);
    }
  }

  private void pick(int[] codes, int count, int[] into) {
    int mask = mask();
    for (int i = 0; i < count; i++) {
      int stretch = stretchOf(codes[i]);
      into[i] = min + ((words[codes[i] - stretch * wordCount] >>> (stretch * width)) & mask);
    }
  }

  private int mask() {
    return -1 >>> -width;
  }
}
