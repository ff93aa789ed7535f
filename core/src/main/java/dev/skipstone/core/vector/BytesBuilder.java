package dev.skipstone.core.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.memory.LittleEndian;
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
    put(size++, source, start, end);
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

  /** Adds bytes to the end of the last value. */
  public void extend(byte[] source, int start, int end) {
    reserveBytes(end - start);
    System.arraycopy(source, start, data, used, end - start);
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
    int[] sourceStarts = bytes.starts();
    int[] sourceEnds = bytes.ends();
    long total = 0;
    for (int i = from; i < from + count; i++) {
      total += sourceEnds[rows[i]] - sourceStarts[rows[i]];
    }
    reserveBytes(total);
    for (int i = 0; i < count; i++) {
      int row = rows[from + i];
      put(size + i, bytes.data(), sourceStarts[row], sourceEnds[row]);
    }
  }

  private void put(int slot, byte[] source, int start, int end) {
    // Most strings are short, and a few words cost far less to move than a call does.
    if (end - start <= MOVED_BYTES
        && start <= source.length - MOVED_BYTES
        && used <= data.length - MOVED_BYTES) {
      long first = LittleEndian.getLong(source, start);
      long second = LittleEndian.getLong(source, start + 8);
      long third = LittleEndian.getLong(source, start + 16);
      long fourth = LittleEndian.getLong(source, start + 24);
      LittleEndian.putLong(data, used, first);
      LittleEndian.putLong(data, used + 8, second);
      LittleEndian.putLong(data, used + 16, third);
      LittleEndian.putLong(data, used + 24, fourth);
    } else {
      System.arraycopy(source, start, data, used, end - start);
    }
    starts[slot] = used;
    used += end - start;
    ends[slot] = used;
  }

  private void reserveBytes(long more) {
    if (used + more > data.length) {
      grow(data.length, used + more + MOVED_BYTES, 1, length -> data = Arrays.copyOf(data, length));
    }
  }
}
