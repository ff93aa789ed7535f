package dev.skipstone.io.parquet.decode;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.memory.LittleEndian;
import java.util.Arrays;

/**
 * Reads levels and dictionary ids: runs that either repeat one value or are bit-packed. Values are
 * addressed by their index in the page, front to back, and those in between are never unpacked.
 */
public final class HybridDecoder {
  private static final int REPEATED = -1;

  /** What one load gives, whichever bit of a byte comes first. */
  private static final int MOST_BITS_AT_ONCE = 56;

  private byte[] data = new byte[0];
  private int nextRun;
  private int end;
  private int width;
  private int bound;
  private int runStart;
  private int runEnd;
  private int runValue;

  /** Where the current run's packed values start, or {@link #REPEATED}. */
  private int packedAt;

  /** The bits that values up to this one are packed in. */
  public static int widthFor(int greatest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
  }

  /** Starts on {@code data[offset..end)}, whose values must all be below {@code bound}. */
  public void reset(byte[] data, int offset, int end, int width, int bound) {
    if (width > Integer.SIZE) {
      throw new MalformedException("it packs values in %d bits, but 32 is the most", width);
    }
    this.data = data;
    this.nextRun = offset;
    this.end = end;
    this.width = width;
    this.bound = bound;
    runStart = 0;
    runEnd = width == 0 ? Integer.MAX_VALUE : 0;
    runValue = 0;
    packedAt = REPEATED;
  }

  /** Starts on the deprecated level encoding: no runs, and the highest bit first. */
  public void resetBitPacked(byte[] source, int offset, int count, int width, int bound) {
    if (count > PageBuffer.MAX_BYTES) {
      throw MalformedException.pastLimit(
          "a page has %d levels, and the limit is %d", count, PageBuffer.MAX_BYTES);
    }
    Heap.requireRoom(count, "the levels of a Parquet page");
    byte[] levels = new byte[count + PageBuffer.PADDING];
    for (long bit = 0; bit < (long) count * width; bit++) {
      int index = (int) (bit / width);
      levels[index] =
          (byte)
              ((levels[index] << 1)
                  | ((source[offset + (int) (bit >>> 3)] >>> (7 - (bit & 7))) & 1));
    }
    reset(levels, count, count, Byte.SIZE, bound);
    packedAt = 0;
    runEnd = count;
  }

  /** Starts where another decoder is. */
  public void startAt(HybridDecoder other) {
    reset(other.data, other.nextRun, other.end, other.width, other.bound);
    runStart = other.runStart;
    runEnd = other.runEnd;
    runValue = other.runValue;
    packedAt = other.packedAt;
  }

  /**
   * Sets bit {@code i} if the value {@code first + i} is the one given, and clears the rest up to a
   * word past the last.
   */
  public void readEqual(int first, int count, int value, long[] bits) {
    Arrays.fill(bits, 0, (count >>> 6) + 1, 0);
    for (int done = 0; done < count; ) {
      seek(first + done);
      int length = Math.min(Math.min(count - done, runEnd - first - done), MOST_BITS_AT_ONCE);
      long word = equalBits(first + done - runStart, length, value);
      bits[done >>> 6] |= word << done;
      if ((done & 63) + length > Long.SIZE) {
        bits[(done >>> 6) + 1] = word >>> -done;
      }
      done += length;
    }
  }

  private long equalBits(int index, int count, int value) {
    long all = (1L << count) - 1;
    if (packedAt == REPEATED) {
      requireBelowBound(runValue);
      return runValue == value ? all : 0;
    }
    if (width == 1 && value == 1) {
      return LittleEndian.getLong(data, packedAt + (index >>> 3)) >>> (index & 7) & all;
    }
    long word = 0;
    int i = 0;
    if (width <= PackedLanes.MOST_WIDTH_OF_EIGHT && bound <= 1 << width) {
      PackedLanes eight = PackedLanes.of(width);
      for (; i + 8 <= count; i += 8) {
        long bit = (long) (index + i) * width;
        long lanes = LittleEndian.getLong(data, packedAt + (int) (bit >>> 3)) >>> (bit & 7);
        if (eight.above(lanes, bound - 1) != 0) {
          throw outOfBounds();
        }
        word |= eight.equalTo(lanes, value) << i;
      }
    }
    for (; i < count; i++) {
      int level = BitUnpacker.get(data, packedAt, width, index + i);
      requireBelowBound(level);
      word |= (long) (((level ^ value) - 1) >>> 31) << i;
    }
    return word;
  }

  private void requireBelowBound(int value) {
    if (value >= bound || value < 0) {
      throw outOfBounds();
    }
  }

  /** Whether the first run alone shows that the first {@code count} values all equal this one. */
  public boolean startsWithRun(int value, int count) {
    seek(0);
    return packedAt == REPEATED && runValue == value && runEnd >= count;
  }

  /** How many values the run with this index has from there on; 0 after the last run. */
  int available(int index) {
    while (index >= runEnd && nextRun < end) {
      startRun();
    }
    return Math.max(0, runEnd - index);
  }

  /** Writes the values {@code first..first + count} to {@code out}, from {@code at}. */
  public void read(int first, int count, int[] out, int at) {
    for (int done = 0; done < count; ) {
      seek(first + done);
      int length = Math.min(count - done, runEnd - first - done);
      if (packedAt == REPEATED) {
        requireBelowBound(runValue);
        Arrays.fill(out, at + done, at + done + length, runValue);
      } else if (!BitUnpacker.unpack(
          data, packedAt, width, bound, first + done - runStart, length, out, at + done)) {
        throw outOfBounds();
      }
      done += length;
    }
  }

  /** Writes the values at {@code indexes[from..to) + shift}, which ascend. */
  public void pick(int[] indexes, int from, int to, int shift, int[] out, int at) {
    for (int i = from; i < to; ) {
      seek(indexes[i] + shift);
      i = pickInRun(indexes, i, to, shift, out, at - from);
    }
    check(out, at, at + to - from);
  }

  private int pickInRun(int[] indexes, int from, int to, int shift, int[] out, int outShift) {
    int inRun = shift - runStart;
    int length = runEnd - runStart;
    int i = from;
    if (packedAt == REPEATED) {
      for (int value = runValue; i < to && indexes[i] + inRun < length; i++) {
        out[i + outShift] = value;
      }
      return i;
    }
    byte[] bytes = data;
    int offset = packedAt;
    int bits = width;
    for (; i < to && indexes[i] + inRun < length; i++) {
      out[i + outShift] = BitUnpacker.get(bytes, offset, bits, indexes[i] + inRun);
    }
    return i;
  }

  private void seek(int index) {
    while (index >= runEnd) {
      startRun();
    }
  }

  private void startRun() {
    long header = readHeader();
    long length = header >>> 1;
    if ((header & 1) == 0) {
      int bytes = (width + 7) >>> 3;
      if (bytes > end - nextRun) {
        throw endsEarly();
      }
      packedAt = REPEATED;
      runValue = BitUnpacker.get(data, nextRun, width, 0);
      nextRun += bytes;
    } else {
      packedAt = nextRun;
      if (length * width <= end - nextRun) {
        nextRun += (int) (length * width);
        length *= Byte.SIZE;
      } else { // Some writers do not pad the last group.
        length = (long) (end - nextRun) * Byte.SIZE / width;
        nextRun = end;
      }
    }
    runStart = runEnd;
    runEnd = (int) Math.min(Integer.MAX_VALUE, runEnd + length);
  }

  private long readHeader() {
    if (nextRun < end && data[nextRun] >= 0) {
      return data[nextRun++];
    }
    long header = 0;
    for (int shift = 0; shift < Integer.SIZE && nextRun < end; shift += 7) {
      byte next = data[nextRun++];
      header |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return header;
      }
    }
    throw endsEarly();
  }

  private MalformedException endsEarly() {
    return new MalformedException("its levels or dictionary ids end after %d values", runEnd);
  }

  private void check(int[] values, int from, int to) {
    if (width < Integer.SIZE && 1L << width <= bound) {
      return;
    }
    int most = bound - 1;
    int signs = 0;
    for (int i = from; i < to; i++) {
      signs |= values[i] | (most - values[i]); // No branch, so that the JIT vectorises it.
    }
    if (signs < 0) {
      throw outOfBounds();
    }
  }

  private MalformedException outOfBounds() {
    return new MalformedException("it holds a level or dictionary id outside 0 to %d", bound - 1);
  }
}
