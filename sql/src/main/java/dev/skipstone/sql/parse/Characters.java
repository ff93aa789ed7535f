package dev.skipstone.sql.parse;

import java.io.IOException;
import java.io.StringReader;

/**
 * Feeds a string to Calcite's lexer without copying it. A token's columns are its offsets, from 1.
 */
final class Characters extends SimpleCharStream {
  /**
   * How the lexer learns of the end; shared, as a stack trace would cost more than a short parse.
   */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final IOException END = new IOException("end of text");

  private final String text;
  private int start;
  private int next;

  Characters(String text) {
    super(new StringReader(""), 1, 1, 1);
    this.text = text;
  }

  /** Abandons the current token: takes its first character, or all the rest. */
  void giveUp(boolean onRest) {
    next = onRest ? text.length() : start + 1;
  }

  @Override
  public char BeginToken() throws IOException {
    start = next;
    return readChar();
  }

  @Override
  public char readChar() throws IOException {
    if (next == text.length()) {
      throw END;
    }
    return text.charAt(next++);
  }

  @Override
  public void backup(int amount) {
    next -= amount;
  }

  @Override
  public String GetImage() {
    return text.substring(start, next);
  }

  @Override
  public char[] GetSuffix(int length) {
    return text.substring(next - length, next).toCharArray();
  }

  @Override
  public int getBeginLine() {
    return 1;
  }

  @Override
  public int getEndLine() {
    return 1;
  }

  @Override
  public int getBeginColumn() {
    return start + 1;
  }

  @Override
  public int getEndColumn() {
    return Math.max(start + 1, next);
  }
}
