package dev.skipstone.expr.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.value.Bytes;
import java.util.stream.IntStream;

/**
 * Folds text one code point at a time, such that texts which differ only in case fold alike. One
 * index therefore serves {@code =}, {@code lower()}, {@code upper()}, ILIKE and {@code (?i)}.
 */
public final class CaseFold {
  /** Differs between Javas whose Unicode tables may differ. */
  public static final int VERSION = Runtime.version().feature();

  private byte[] folded = new byte[64];

  public static boolean isAscii(Bytes text) {
    return IntStream.range(0, text.length()).allMatch(i -> text.array()[i] >= 0);
  }

  /** The result of the last {@link #fold}. */
  public byte[] bytes() {
    return folded;
  }

  /** Folds UTF-8 text into {@link #bytes}, and returns its length there. */
  public int fold(byte[] text, int start, int end) {
    int length = end - start;
    if (folded.length < length) {
      folded = new byte[Math.max(length, 2 * folded.length)];
    }
    byte[] into = folded;
    int signs = 0;
    for (int i = 0; i < length; i++) {
      int letter = text[start + i];
      signs |= letter;
      // Adds 32 just between 'A' and 'Z', with no branch to mispredict.
      into[i] = (byte) (letter + (((('A' - 1 - letter) & (letter - 'Z' - 1)) >> 31) & 32));
    }
    if (signs >= 0) {
      return length;
    }
    String whole = new String(text, start, length, UTF_8);
    StringBuilder letters = new StringBuilder(whole.length());
    whole
        .codePoints()
        .forEach(
            letter ->
                letters.appendCodePoint(Character.toLowerCase(Character.toUpperCase(letter))));
    folded = letters.toString().getBytes(UTF_8);
    return folded.length;
  }
}
