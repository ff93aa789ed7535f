package dev.skipstone.sql.parse;

import java.util.List;

/** Parses SQL text. */
public final class Sql {
  private Sql() {}

  /** Parses one statement. An error shows the line and marks the place. */
  public static SqlStatement parse(String text) {
    throw new UnsupportedOperationException();
  }

  /** Cuts a script at the semicolons outside quotes and comments. Never fails. */
  public static List<Piece> split(String script) {
    throw new UnsupportedOperationException();
  }

  /**
   * One statement of a script.
   *
   * @param line where it starts, from 1
   * @param terminated false if the script ended before its semicolon
   */
  public record Piece(String text, int line, boolean terminated) {}
}
