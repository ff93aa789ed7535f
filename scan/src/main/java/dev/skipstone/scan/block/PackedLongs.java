package dev.skipstone.scan.block;

import dev.skipstone.core.vector.Gather;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Packed longs. */
final class PackedLongs extends Packed {
  final long min;
  final long max;
  private final long[] words;

  private PackedLongs(
      long[] values,
      int size,
      long min,
      long max,
      int width,
      long @Nullable [] runStarts,
      BlockBuffers buffers) {
    super(size, width, Long.SIZE, runStarts);
    this.min = min;
    this.max = max;
    this.words = new long[wordCount];
    long[] codes = runStarts == null ? values : firsts(values, runStarts, new long[codeCount]);
    long[] part = buffers.of(Packed.class).longs(wordCount);
    for (int stretch = 0; width > 0 && stretch * wordCount < codeCount; stretch++) {
      System.arraycopy(codes, stretch * wordCount, part, 0, lengthOf(stretch));
      insert(part, lengthOf(stretch), min, stretch * width, words);
    }
  }

  /** Packs the first values, and leaves them as they are. */
  static PackedLongs of(long[] values, int size, BlockBuffers buffers) {
    long[] range = rangeOf(values, size);
    int width = bitsFor(range[1] - range[0]);
    long[] runStarts = Runs.ifFew(size, width, (from, to) -> changes(values, from, to));
    return new PackedLongs(values, size, range[0], range[1], width, runStarts, buffers);
  }

  /** The least and the greatest of the first values. */
  static long[] rangeOf(long[] values, int size) {
    long min = size == 0 ? 0 : values[0];
    long max = min;
    for (int i = 0; i < size; i++) {
      if (values[i] < min || values[i] > max) {
        min = Math.min(min, values[i]);
        max = Math.max(max, values[i]);
      }
    }
    return new long[] {min, max};
  }

  private static long changes(long[] values, int from, int to) {
    long bits = from == 0 ? 1 : 0;
    for (int i = Math.max(1, from); i < to; i++) {
      long difference = values[i] ^ values[i - 1];
      bits |= ((difference | -difference) >>> 63) << i;
    }
    return bits;
  }

  private static long[] firsts(long[] values, long[] starts, long[] into) {
    for (int word = 0, run = 0; word < starts.length; word++) {
      for (long bits = starts[word]; bits != 0; bits &= bits - 1) {
        into[run++] = values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
      }
    }
    return into;
  }

  private static void insert(long[] values, int count, long min, int shift, long[] words) {
    for (int i = 0; i < count; i++) {
      words[i] |= (values[i] - min) << shift;
    }
  }

  long retainedBytes() {
    return retainedBytes(Long.BYTES);
  }

  /** The first {@code count} of {@code rows}, which ascend. */
  void read(int[] rows, int count, long[] into, BlockBuffers buffers) {
    if (width == 0) {
      Arrays.fill(into, 0, count, min);
    } else if (runStarts == null && count == size) {
      unpack(into);
    } else if (isBestPicked(count)) {
      pick(codesOf(rows, count, buffers), count, into);
    } else {
      long[] all = buffers.of(Packed.class).longs(codeCount);
      unpack(all);
      Gather.pick(all, codesOf(rows, count, buffers), count, into);
    }
  }

  /** Loops are vectorised only where their arrays share an index, so each stretch is then moved. */
  private void unpack(long[] into) {
    for (int stretch = stretchOf(codeCount - 1); stretch >= 0; stretch--) {
      extract(words, stretch * width, mask(), min, into);
      System.arraycopy(into, 0, into, stretch * wordCount, stretch == 0 ? 0 : lengthOf(stretch));
    }
  }

  private static void extract(long[] words, int shift, long mask, long min, long[] into) {
    for (int i = 0; i < words.length; i++) {
      into[i] = min + ((words[i] >>> shift) & mask);
    }
  }

  private void pick(int[] codes, int count, long[] into) {
    long mask = mask();
    for (int i = 0; i < count; i++) {
      int stretch = stretchOf(codes[i]);
      into[i] = min + ((words[codes[i] - stretch * wordCount] >>> (stretch * width)) & mask);
    }
  }

  private long mask() {
    return -1L >>> -width;
  }
}
