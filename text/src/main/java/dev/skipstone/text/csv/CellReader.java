package dev.skipstone.text.csv;

import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.DoubleBuilder;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import dev.skipstone.text.ExactNumbers;
import dev.skipstone.text.Notation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of one column. Text and plainly written numbers go from the record to the builder
 * with no object made, and other values that repeat, as dates do, are parsed once.
 */
final class CellReader {
  /** Stands for a value that only {@link #appendUnboxed} can hand over. */
  static final Object UNBOXED = new Object();

  private static final int REMEMBERED = 1 << 12;
  private static final int LONGEST_REMEMBERED = 10;

  private final Notation notation;
  private final boolean isText;
  private final boolean takesIntegers;
  private final boolean takesFractions;
  private char[][] texts = new char[0][];
  private Object[] values = new Object[0];
  private byte[] bytes = new byte[0];
  private int cellsParsed;
  private long digits;
  private int scale;

  CellReader(Notation notation) {
    this.notation = notation;
    this.isText = notation.equals(Notation.TEXT);
    this.takesIntegers =
        notation.type() == DataType.Primitive.BIGINT
            && Long.valueOf(-1234).equals(notation.parse("-1234"));
    this.takesFractions =
        notation.type() == DataType.Primitive.DOUBLE
            && Double.valueOf(-1.234).equals(notation.parse("-1.234"))
            && Double.valueOf(1234).equals(notation.parse("1234"));
  }

  /** A cell's value, which may be {@link #UNBOXED}; null if the text does not fit. */
  @Nullable Object read(CsvRecord line, int index) {
    char[] letters = line.letters();
    int start = line.start(index);
    int end = start + line.length(index);
    if (isText || ((takesIntegers || takesFractions) && readPlainNumber(letters, start, end))) {
      return UNBOXED;
    }
    // Small files would pay more for the memory than it saves.
    if (end - start > LONGEST_REMEMBERED
        || (texts.length == 0 && cellsParsed++ < REMEMBERED / 16)) {
      return notation.parse(line.cell(index));
    }
    if (texts.length == 0) {
      texts = new char[REMEMBERED][];
      values = new Object[REMEMBERED];
    }
    int slot = slotOf(letters, start, end);
    if (texts[slot] == null
        || !Arrays.equals(texts[slot], 0, texts[slot].length, letters, start, end)) {
      Object value = notation.parse(line.cell(index));
      if (value == null) {
        return null;
      }
      texts[slot] = Arrays.copyOfRange(letters, start, end);
      values[slot] = value;
    }
    return values[slot];
  }

  /** Appends the cell that was read last. */
  void appendUnboxed(CsvRecord line, int index, VectorBuilder out) {
    if (takesIntegers) {
      ((LongBuilder) out).appendLong(digits);
    } else if (takesFractions) {
      // Both are exact, so the quotient is rounded once, as parsing rounds.
      ((DoubleBuilder) out).appendDouble((double) digits / (double) Numbers.powerOfTen(scale));
    } else if (narrow(line.letters(), line.start(index), line.length(index))) {
      ((BytesBuilder) out).appendBytes(bytes, 0, line.length(index));
    } else {
      ((BytesBuilder) out).appendString(line.cell(index));
    }
  }

  /** Digits with no zero to spare in front, perhaps a minus, and in a fraction perhaps a point. */
  private boolean readPlainNumber(char[] letters, int start, int end) {
    int first = start < end && letters[start] == '-' ? start + 1 : start;
    int point = end;
    long number = 0;
    for (int i = first; i < end; i++) {
      int digit = letters[i] - '0';
      if (digit >= 0 && digit <= 9) {
        number = 10 * number + digit;
      } else if (letters[i] == '.' && takesFractions && point == end && i + 1 < end) {
        point = i;
      } else {
        return false;
      }
    }
    digits = first > start ? -number : number;
    scale = Math.max(0, end - point - 1);
    // Nineteen digits fit in 64 bits, so too large a number turns negative.
    return point > first
        && end - first <= (takesFractions ? ExactNumbers.SAFE_DIGITS : 19)
        && (letters[first] != '0' || point == first + 1)
        && (number > 0 || (number == 0 && first == start));
  }

  /** Copies the letters to {@link #bytes}, and tells whether all are ASCII. */
  private boolean narrow(char[] letters, int start, int length) {
    byte[] narrow = bytes.length < length ? new byte[length + length / 2 + 64] : bytes;
    bytes = narrow;
    int seen = 0;
    for (int i = 0; i < length; i++) {
      seen |= letters[start + i];
      narrow[i] = (byte) letters[start + i];
    }
    return seen < 0x80;
  }

  private static int slotOf(char[] letters, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = 31 * hash + letters[i];
    }
    return (hash * 0x9E3779B9) >>> (Integer.SIZE - Integer.numberOfTrailingZeros(REMEMBERED));
  }
}
