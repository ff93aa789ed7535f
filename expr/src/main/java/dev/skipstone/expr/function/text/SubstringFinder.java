package dev.skipstone.expr.function.text;

import dev.skipstone.core.vector.BytesVector;
import java.util.Arrays;

/** Finds one substring in all the strings of a vector at once. It serves one thread. */
public final class SubstringFinder {
  private static final int CHUNK = 4096;
  private static final byte[] NO_MARKS = new byte[CHUNK];

  /** Searching the whole buffer pays while the strings are at least this fraction of it. */
  private static final int MOST_BYTES_PER_STRING_BYTE = 6;

  private final byte[] needle;
  private byte[] marks = new byte[0];
  private byte[] middles = new byte[0];
  private byte[] lasts = new byte[0];

  /** The bit that tells the cases of a letter apart, if it is to be ignored. */
  private final byte ignored;

  public SubstringFinder(byte[] needle) {
    this(needle, (byte) 0);
  }

  private SubstringFinder(byte[] needle, byte ignored) {
    this.needle = needle;
    this.ignored = ignored;
  }

  /** One that selects at least the rows that have ASCII text in any case, and perhaps more. */
  public static SubstringFinder roughly(byte[] needle) {
    return new SubstringFinder(needle, (byte) ('a' ^ 'A'));
  }

  /** Writes the rows that contain the needle, which is not empty, and returns how many. */
  public int select(BytesVector strings, int size, int[] kept) {
    int[] starts = strings.starts();
    int[] ends = strings.ends();
    long bytes = 0;
    for (int row = 0; row < size; row++) {
      bytes += ends[row] - starts[row];
    }
    if (bytes >= CHUNK && bytes * MOST_BYTES_PER_STRING_BYTE >= ends[size - 1] - starts[0]) {
      return selectInOnePass(strings.data(), starts, ends, size, kept);
    }
    int count = 0;
    for (int row = 0; row < size; row++) {
      if (ignored != 0 || Utf8.indexOf(strings.data(), starts[row], ends[row], needle) >= 0) {
        kept[count++] = row;
      }
    }
    return count;
  }

  private int selectInOnePass(byte[] data, int[] starts, int[] ends, int size, int[] kept) {
    if (marks.length == 0) {
      marks = new byte[CHUNK];
      middles = new byte[CHUNK];
      lasts = new byte[CHUNK];
    }
    int limit = ends[size - 1] - needle.length + 1;
    int count = 0;
    int row = 0;
    for (int at = starts[0]; at < limit; ) {
      int base = at;
      int length = Math.min(CHUNK, limit - base);
      mark(data, base, length);
      while (at < base + length) {
        int unmarked = Arrays.mismatch(marks, at - base, length, NO_MARKS, at - base, length);
        if (unmarked < 0) {
          at = base + length;
          break;
        }
        at += unmarked;
        if (isAt(data, at)) {
          while (ends[row] < at + needle.length) {
            row++;
          }
          if (starts[row] <= at) {
            kept[count++] = row;
            at = ends[row] - 1;
          }
        }
        at++;
      }
    }
    return count;
  }

  private boolean isAt(byte[] data, int at) {
    if (ignored == 0) {
      return Arrays.equals(data, at, at + needle.length, needle, 0, needle.length);
    }
    int same = 0;
    while (same < needle.length && ((data[at + same] ^ needle[same]) & ~ignored) == 0) {
      same++;
    }
    return same == needle.length;
  }

  /**
   * Marks the places where the needle's first, middle and last bytes all fit. The JIT vectorises a
   * loop only if its byte arrays share one index, hence the three shifted copies.
   */
  private void mark(byte[] data, int base, int length) {
    byte[] a = marks;
    byte[] b = middles;
    byte[] c = lasts;
    System.arraycopy(data, base, a, 0, length);
    System.arraycopy(data, base + needle.length / 2, b, 0, length);
    System.arraycopy(data, base + needle.length - 1, c, 0, length);
    byte first = needle[0];
    byte middle = needle[needle.length / 2];
    byte last = needle[needle.length - 1];

    for (int i = 0; i < CHUNK; i++) {
      a[i] = (byte) ((a[i] ^ first) | (b[i] ^ middle) | (c[i] ^ last));
    }
    if (ignored != 0) {
      ignoreCase(a);
    }
    for (int i = 0; i < CHUNK; i++) {
      a[i] = (byte) ((a[i] - 1) & ~a[i] & 0x80);
    }
  }

  /** A loop of its own: with one more step, the JIT would not vectorise the one before. */
  private static void ignoreCase(byte[] differences) {
    for (int i = 0; i < CHUNK; i++) {
      differences[i] = (byte) (differences[i] & ~('a' ^ 'A'));
    }
  }
}
