package dev.skipstone.expr.function.text;

import static dev.skipstone.expr.function.text.Utf8.HIGH_BITS;
import static dev.skipstone.expr.function.text.Utf8.ONES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.io.ErrorCode;
import java.util.Arrays;

/** Changes the case of strings, code point by code point; ASCII goes eight letters a step. */
public final class CaseMapper {
  private static final int MOST_BYTES = 1 << 30;

  private final boolean upper;
  private byte[] data = new byte[0];
  private int[] starts = new int[0];
  private int[] ends = new int[0];

  public CaseMapper(boolean upper) {
    this.upper = upper;
  }

  public static String lower(String text) {
    return map(text, false);
  }

  /** The first {@code size} strings in the other case, valid until the next call. */
  public BytesVector map(BytesVector source, int size) {
    starts = Buffers.atLeast(starts, size);
    ends = Buffers.atLeast(ends, size);
    int used = 0;
    for (int row = 0; row < size; row++) {
      int start = source.starts()[row];
      int length = source.ends()[row] - start;
      reserve((long) used + length + Long.BYTES);
      if (!mapAscii(source.data(), start, length, used)
          && !mapInPlace(source.data(), start, start + length, used - start)) {
        byte[] mapped = map(source.string(row), upper).getBytes(UTF_8);
        length = mapped.length;
        reserve((long) used + length);
        System.arraycopy(mapped, 0, data, used, length);
      }
      starts[row] = used;
      used += length;
      ends[row] = used;
    }
    return new BytesVector(data, starts, ends, source.nulls(), size);
  }

  /** Maps the ASCII letters, and writes up to seven bytes too many. False if there are others. */
  private boolean mapAscii(byte[] source, int start, int length, int target) {
    long toFirst = (0x80 - (upper ? 'a' : 'A')) * ONES;
    long pastLast = toFirst - 26 * ONES;
    long seen = 0;
    for (int i = 0; i < length; i += Long.BYTES) {
      long word =
          i + Long.BYTES <= length
              ? LittleEndian.getLong(source, start + i)
              : tail(source, start + i, length - i);
      seen |= word;
      // The first sum sets the high bit from the first letter on, and the second past the last.
      long low = word & ~HIGH_BITS;
      LittleEndian.putLong(
          data,
          target + i,
          word ^ (((low + toFirst) & ~(low + pastLast) & ~word & HIGH_BITS) >>> 2));
    }
    return (seen & HIGH_BITS) == 0;
  }

  /** Maps the other letters. False if one of over two bytes changes, or any changes its length. */
  private boolean mapInPlace(byte[] source, int start, int end, int shift) {
    char[] table = upper ? ShortLetters.UPPER : ShortLetters.LOWER;
    byte[] target = data;
    for (int at = start; at < end; at += Long.BYTES) {
      long word =
          at + Long.BYTES <= end ? LittleEndian.getLong(source, at) : tail(source, at, end - at);
      for (long leads = word & (word << 1) & HIGH_BITS; leads != 0; leads &= leads - 1) {
        int i = at + (Long.numberOfTrailingZeros(leads) >>> 3);
        if (source[i] >= (byte) 0xE0 || i + 1 == end) {
          if (!staysAsItIs(source, i, end)) {
            return false;
          }
          continue;
        }
        int mapped = table[(source[i] & 0x1F) << 6 | (source[i + 1] & 0x3F)];
        if (mapped < 0x80 || mapped > 0x7FF) {
          return false;
        }
        target[i + shift] = (byte) (0xC0 | mapped >> 6);
        target[i + 1 + shift] = (byte) (0x80 | (mapped & 0x3F));
      }
    }
    return true;
  }

  /** Whether a letter has three bytes and no other case. */
  private boolean staysAsItIs(byte[] source, int at, int end) {
    if (source[at] >= (byte) 0xF0 || at + 3 > end) {
      return false;
    }
    int letter = (source[at] & 0x0F) << 12 | (source[at + 1] & 0x3F) << 6 | (source[at + 2] & 0x3F);
    return map(letter, upper) == letter;
  }

  /** The letters of one or two bytes in the other case. */
  private static final class ShortLetters {
    static final char[] LOWER = of(false);
    static final char[] UPPER = of(true);

    private static char[] of(boolean upper) {
      char[] table = new char[0x800];
      for (int letter = 0; letter < table.length; letter++) {
        table[letter] = (char) map(letter, upper);
      }
      return table;
    }
  }

  private static int map(int letter, boolean upper) {
    return !upper
        ? Character.toLowerCase(letter)
        : letter == 'ß' ? 'ẞ' : Character.toUpperCase(letter);
  }

  private static long tail(byte[] source, int start, int length) {
    if (start + Long.BYTES <= source.length) {
      return LittleEndian.getLong(source, start) & ~(-1L << (8 * length));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (source[start + i] & 0xFFL) << (8 * i);
    }
    return word;
  }

  private void reserve(long bytes) {
    if (bytes > data.length) {
      if (bytes > MOST_BYTES) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "A batch of strings passes 1 GB, too much to change its case. Select shorter values.");
      }
      int length = (int) Math.max(bytes, Math.min(Heap.grown(data.length), MOST_BYTES));
      Heap.allocate(length, "a change of case", () -> data = Arrays.copyOf(data, length));
    }
  }

  private static String map(String text, boolean upper) {
    StringBuilder mapped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int letter = text.codePointAt(i);
      mapped.appendCodePoint(map(letter, upper));
      i += Character.charCount(letter);
    }
    return mapped.toString();
  }
}
