package dev.skipstone.core.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.TextBuffer;
import dev.skipstone.core.variant.VariantBuilder;
import java.util.Arrays;

/** Builds a {@link BytesVector} without gaps. */
public final class BytesBuilder extends VectorBuilder {
  private static final int MOVED_BYTES = 4 * Long.BYTES;

  private byte[] data = new byte[0];
  private int[] starts = new int[0];
  private int[] ends = new int[0];
  private int used;

  public void appendBytes(byte[] source, int start, int end) {
    reserve(1);
    reserveBytes(end - start);
    move(source, start, data, used, end - start);
    starts[size] = used;
    used += end - start;
    ends[size++] = used;
  }

  public void appendString(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    appendBytes(bytes, 0, bytes.length);
  }

  public void appendText(TextBuffer text) {
    appendBytes(text.data(), 0, text.size());
  }

  /** Takes the variant that was built, which leaves its builder ready for the next. */
  public void appendVariant(VariantBuilder variant) {
    int length = variant.finish();
    appendBytes(variant.bytes(), 0, length);
  }

  public int lastLength() {
    return used - starts[size - 1];
  }

  /** Adds bytes to the end of the last value. */
  public void extend(byte[] source, int start, int end) {
    reserveBytes(end - start);
    move(source, start, data, used, end - start);
    used += end - start;
    ends[size - 1] = used;
  }

  @Override
  public BytesVector build() {
    return new BytesVector(data, starts, ends, nulls(), size);
  }

  @Override
  public void clear() {
    super.clear();
    used = 0;
  }

  @Override
  public long retainedBytes() {
    return data.length + 9L * starts.length;
  }

  @Override
  void resize(int capacity) {
    starts = Arrays.copyOf(starts, capacity);
    ends = Arrays.copyOf(ends, capacity);
  }

  @Override
  void fillNull() {
    starts[size] = used;
    ends[size] = used;
  }

  @Override
  void appendBoxed(Object value) {
    Bytes bytes = (Bytes) value;
    appendBytes(bytes.array(), 0, bytes.length());
  }

  @Override
  void appendFlat(FlatVector source, int row) {
    BytesVector bytes = (BytesVector) source;
    appendBytes(bytes.data(), bytes.starts()[row], bytes.ends()[row]);
  }

  @Override
  void copy(FlatVector source, int[] rows, int from, int count) {
    BytesVector bytes = (BytesVector) source;
    long total = lengthOf(bytes.starts(), bytes.ends(), rows, from, count);
    reserveBytes(total);
    if (count > 0
        && Batch.isEveryRow(rows)
        && total == bytes.ends()[from + count - 1] - bytes.starts()[from]) {
      copyAdjacent(bytes, from, count, (int) total);
    } else {
      copyEach(bytes.data(), bytes.starts(), bytes.ends(), rows, from, count);
    }
    used += (int) total;
  }

  private static long lengthOf(int[] starts, int[] ends, int[] rows, int from, int count) {
    long total = 0;
    for (int i = from; i < from + count; i++) {
      total += ends[rows[i]] - starts[rows[i]];
    }
    return total;
  }

  private void copyAdjacent(BytesVector source, int from, int count, int length) {
    System.arraycopy(source.data(), source.starts()[from], data, used, length);
    int shift = used - source.starts()[from];
    for (int i = 0; i < count; i++) {
      starts[size + i] = source.starts()[from + i] + shift;
      ends[size + i] = source.ends()[from + i] + shift;
    }
  }

  private void copyEach(
      byte[] source, int[] sourceStarts, int[] sourceEnds, int[] rows, int from, int count) {
    // The JIT would load each field again after every word that is stored.
    byte[] target = data;
    int[] targetStarts = starts;
    int[] targetEnds = ends;
    for (int i = from, slot = size, at = used; i < from + count; i++, slot++) {
      int start = sourceStarts[rows[i]];
      int length = sourceEnds[rows[i]] - start;
      move(source, start, target, at, length);
      targetStarts[slot] = at;
      at += length;
      targetEnds[slot] = at;
    }
  }

  /**
   * Short strings all move as the same number of bytes, so that no branch depends on the length.
   */
  private static void move(byte[] source, int start, byte[] target, int at, int length) {
    boolean hasRoom = start <= source.length - MOVED_BYTES && at <= target.length - MOVED_BYTES;
    System.arraycopy(source, start, target, at, hasRoom ? Math.max(length, MOVED_BYTES) : length);
  }

  void reserveBytes(long more) {
    if (used + more > data.length) {
      grow(data.length, used + more + MOVED_BYTES, 1, length -> data = Arrays.copyOf(data, length));
    }
  }
}
