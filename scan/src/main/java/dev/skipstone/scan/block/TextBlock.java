package dev.skipstone.scan.block;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.scan.block.BlockBuffers.Use;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Strings, blobs and variants, end to end. Readers use the bytes in place. Only if they take more
 * than their allowance is their common start held once, and only if that is not enough are they
 * compressed.
 */
final class TextBlock extends Block {
  /** Kernels load short strings as whole words. */
  private static final int PADDING = 32;

  private final NullBits nulls;
  private final byte[] prefix;

  /** Of each value without the prefix. */
  private final PackedInts lengths;

  private final byte[] data;
  private final @Nullable CompressedText compressed;

  TextBlock(BytesVector source, int size, LongUnaryOperator allowance, BlockBuffers buffers) {
    super(size);
    nulls = NullBits.of(source, size);
    int[] each = buffers.ints(Use.ENDS, size);
    int total = measure(source, size, 0, each);
    long allowed = allowance.applyAsLong(total);
    byte[] common = total > allowed ? commonPrefix(source, size) : new byte[0];
    int rest = total - common.length * (size - nulls.count);
    prefix = rest <= allowed ? common : new byte[0];
    total = prefix.length > 0 ? measure(source, size, prefix.length, each) : total;
    lengths = PackedInts.of(each, size, buffers);
    if (total <= allowed) {
      Heap.requireRoom(total, "cached text");
      data = new byte[total + PADDING];
      compressed = null;
      copyEnds(source, size, each, data);
    } else {
      byte[] plain = buffers.bytes(total + PADDING);
      copyEnds(source, size, each, plain);
      data = prefix;
      compressed = new CompressedText(plain, total, buffers.codecs());
    }
  }

  /** Whether the values are within their allowance without being compressed. */
  static boolean fits(BytesVector source, LongUnaryOperator allowance, BlockBuffers buffers) {
    int size = source.size();
    int[] lengths = buffers.ints(Use.ENDS, size);
    int total = measure(source, size, 0, lengths);
    long allowed = allowance.applyAsLong(total);
    return total <= allowed
        || measure(source, size, commonPrefix(source, size).length, lengths) <= allowed;
  }

  private static int measure(BytesVector source, int size, int skipped, int[] lengths) {
    int[] starts = source.starts();
    int[] ends = source.ends();
    boolean[] nulls = source.nulls();
    int total = 0;
    for (int row = 0; row < size; row++) {
      int length = nulls != null && nulls[row] ? 0 : ends[row] - starts[row] - skipped;
      lengths[row] = length;
      total += length;
    }
    return total;
  }

  private static byte[] commonPrefix(BytesVector source, int size) {
    byte[] data = source.data();
    byte[] common = null;
    for (int row = 0; row < size && (common == null || common.length > 0); row++) {
      int start = source.starts()[row];
      int end = source.ends()[row];
      if (!source.isNull(row)) {
        int shared =
            common == null
                ? end - start
                : Arrays.mismatch(common, 0, common.length, data, start, end);
        if (common == null || (shared >= 0 && shared < common.length)) {
          common = Arrays.copyOfRange(data, start, start + shared);
        }
      }
    }
    return common == null ? new byte[0] : common;
  }

  /** Copies so many of the last bytes of each value. */
  private static void copyEnds(BytesVector source, int size, int[] lengths, byte[] into) {
    byte[] data = source.data();
    int[] ends = source.ends();
    for (int row = 0, at = 0; row < size; row++) {
      int length = lengths[row];
      System.arraycopy(data, ends[row] - length, into, at, length);
      at += length;
    }
  }

  @Override
  public long retainedBytes() {
    return 64
        + prefix.length
        + (compressed == null ? data.length : compressed.retainedBytes())
        + lengths.retainedBytes()
        + nulls.retainedBytes();
  }

  @Override
  public Vector read(int[] rows, int count, BlockBuffers buffers) {
    int[] starts = buffers.ints(Use.STARTS, size);
    int[] ends = buffers.ints(Use.ENDS, size);
    lengths.read(Batch.everyRow(size), size, ends, buffers);
    accumulate(starts, ends, count == 0 ? 0 : rows[count - 1] + 1);
    if (count < size) {
      Gather.pick(starts, rows, count, starts);
      Gather.pick(ends, rows, count, ends);
    }
    byte[] text = data;
    if (compressed != null) {
      text = buffers.bytes(compressed.length() + PADDING);
      compressed.expand(starts, ends, count, text, buffers.codecs());
    } else if (prefix.length > 0) {
      text = buffers.bytes(data.length + count * prefix.length);
      restorePrefix(starts, ends, count, text);
    }
    return new BytesVector(text, starts, ends, nulls.read(rows, count, buffers), count);
  }

  /** Turns the lengths in {@code ends} into places. */
  private static void accumulate(int[] starts, int[] ends, int count) {
    for (int row = 0, at = 0; row < count; row++) {
      starts[row] = at;
      at += ends[row];
      ends[row] = at;
    }
  }

  private void restorePrefix(int[] starts, int[] ends, int count, byte[] into) {
    for (int i = 0, at = 0; i < count; i++) {
      int length = ends[i] - starts[i];
      System.arraycopy(prefix, 0, into, at, prefix.length);
      System.arraycopy(data, starts[i], into, at + prefix.length, length);
      starts[i] = at;
      at += prefix.length + length;
      ends[i] = at;
    }
  }
}
