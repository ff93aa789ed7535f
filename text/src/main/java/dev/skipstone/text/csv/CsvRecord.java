package dev.skipstone.text.csv;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A record: its cells, which of them were in quotes, and the line on which it starts. A parser
 * fills the same one again and again, and makes a string only of a cell that is asked for.
 */
final class CsvRecord {
  private char[] letters = new char[256];

  /** Where each cell starts among the letters, and last where they end. */
  private int[] starts = new int[17];

  private boolean[] quoted = new boolean[16];
  private int size;
  private long number;

  void begin(long line) {
    size = 0;
    number = line;
  }

  void add(char[] source, int offset, int length, boolean isQuoted) {
    if (size == quoted.length) {
      quoted = Arrays.copyOf(quoted, 2 * size);
      starts = Arrays.copyOf(starts, 2 * size + 1);
    }
    int end = starts[size] + length;
    if (end > letters.length) {
      letters = Arrays.copyOf(letters, end + end / 2);
    }
    System.arraycopy(source, offset, letters, starts[size], length);
    quoted[size++] = isQuoted;
    starts[size] = end;
  }

  /** One that the parser leaves alone. */
  CsvRecord copy() {
    CsvRecord copy = new CsvRecord();
    copy.begin(number);
    for (int i = 0; i < size; i++) {
      copy.add(letters, starts[i], length(i), quoted[i]);
    }
    return copy;
  }

  int size() {
    return size;
  }

  long number() {
    return number;
  }

  /** The array in which a cell lies, from its {@link #start}. */
  char[] letters() {
    return letters;
  }

  int start(int index) {
    return starts[index];
  }

  int length(int index) {
    return index < size ? starts[index + 1] - starts[index] : 0;
  }

  boolean isQuoted(int index) {
    return index < size && quoted[index];
  }

  /** Empty past the last cell. */
  String cell(int index) {
    return index < size ? new String(letters, starts[index], length(index)) : "";
  }

  List<String> cells() {
    return IntStream.range(0, size).mapToObj(this::cell).toList();
  }

  /** Only ordinary spaces and tabs outside of quotes are padding. */
  boolean isBlank(int index) {
    return length(index) == 0
        || (letters[starts[index]] <= ' '
            && !quoted[index]
            && cell(index).chars().allMatch(c -> c == ' ' || c == '\t'));
  }

  /** Whether a bare cell has a quote without its pair, as when a record is split within quotes. */
  boolean hasStrayQuote(char quote) {
    return IntStream.range(0, size())
        .anyMatch(i -> !quoted[i] && cell(i).chars().filter(c -> c == quote).count() % 2 == 1);
  }

  /** The number of cells up to the last that is not blank. */
  int filledWidth() {
    int width = size();
    while (width > 0 && isBlank(width - 1)) {
      width--;
    }
    return width;
  }
}
