package dev.skipstone.expr.function.search;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Words in valid UTF-8: the runs of letters and digits. */
public final class Words {
  private static final boolean[] ASCII = new boolean[128];

  static {
    for (int i = 0; i < ASCII.length; i++) {
      ASCII[i] = Character.isLetterOrDigit(i);
    }
  }

  private Words() {}

  /** The first position from {@code at} on where a word starts, or else {@code end}. */
  public static int start(byte[] text, int at, int end) {
    while (at < end && !isLetterOrDigit(text, at)) {
      at += width(text[at]);
    }
    return at;
  }

  /** The end of the word at a position, which is that position if there is none. */
  public static int end(byte[] text, int at, int end) {
    while (at < end && isLetterOrDigit(text, at)) {
      at += width(text[at]);
    }
    return at;
  }

  /** Whether no letter or digit of {@code text[0..length)} touches {@code text[from..to)}. */
  static boolean standsAlone(byte[] text, int from, int to, int length) {
    return (from == 0 || !isLetterOrDigit(text, before(text, from, 0)))
        && (to == length || !isLetterOrDigit(text, to));
  }

  /** Where the character before a position starts, which is not before {@code start}. */
  static int before(byte[] text, int at, int start) {
    do {
      at--;
    } while (at > start && (text[at] & 0xC0) == 0x80);
    return at;
  }

  static boolean isLetterOrDigit(byte[] text, int at) {
    return text[at] >= 0
        ? ASCII[text[at]]
        // In capitals, so that folding moves no word's end: the mark U+0345 folds to a letter.
        : Character.isLetterOrDigit(
            Character.toUpperCase(new String(text, at, width(text[at]), UTF_8).codePointAt(0)));
  }

  static int width(byte first) {
    return first >= 0 ? 1 : Integer.numberOfLeadingZeros(~first << 24);
  }
}
