package dev.skipstone.expr.function.search;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Undoes the spellings with which reports keep an address from being clicked. */
public final class Refang {
  private static final Pattern BRACKETED =
      Pattern.compile("(?i) ?[\\[({] ?(\\.|dot|@|at|:|://|/) ?[\\])}] ?|\\\\(\\.)(?=\\w)");
  private static final Pattern SCHEME =
      Pattern.compile("(?i)\\b(?:(h(?:xx|\\*\\*|\\[tt]|\\[xx])p)|fxp)(s|\\[s])?(?=://)");

  private static final int MOST_BRACKETS = 2;

  private Refang() {}

  public static String of(String text) {
    String plain = text;
    // What was defanged twice has brackets within brackets.
    for (int depth = 0; depth < MOST_BRACKETS && isMarked(plain); depth++) {
      plain = BRACKETED.matcher(plain).replaceAll(Refang::mark);
    }
    return !plain.contains("://")
        ? plain
        : SCHEME
            .matcher(plain)
            .replaceAll(
                found ->
                    (found.group(1) == null ? "ftp" : "http")
                        + (found.group(2) == null ? "" : "s"));
  }

  private static boolean isMarked(String text) {
    return text.contains("[") || text.contains("(") || text.contains("{") || text.contains("\\");
  }

  private static String mark(MatchResult found) {
    String inner = found.group(found.group(1) == null ? 2 : 1);
    return inner.equalsIgnoreCase("dot") ? "." : inner.equalsIgnoreCase("at") ? "@" : inner;
  }
}
