package dev.skipstone.expr.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import dev.skipstone.core.vector.BytesBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the matches of a regular expression in one text. Positions count its UTF-16 units.
 */
public final class RegexMatches {

  private final Regex regex;
  private final byte[] data;
  private final int start;
  private final int end;
  private final boolean isAscii;
  private final byte[] prefix;

  /** Finds the matches for as long as it can; see {@link JdkRegex}. */
  private java.util.regex.@Nullable Matcher quick;

  private @Nullable Matcher sure;
  private @Nullable String text;
  private int from;

  RegexMatches(
      Regex regex, @Nullable JdkRegex rewritten, byte[] prefix, byte[] data, int start, int end) {
    this.regex = regex;
    this.data = data;
    this.start = start;
    this.end = end;
    this.isAscii = Utf8.isAscii(data, start, end);
    this.prefix = prefix;
    if (rewritten != null && isAscii) {
      this.quick = rewritten.matcher(data, start, end);
    } else if (rewritten != null && text().length() == text().codePointCount(0, text().length())) {
      this.quick = rewritten.matcher(text()); // It could start within a surrogate pair.
    }
  }

  private String text() {
    text = text == null ? new String(data, start, end - start, UTF_8) : text;
    return text;
  }

  public int length() {
    return isAscii ? end - start : text().length();
  }

  /** Adds a part of the text to the last value of a builder. */
  public void appendTo(BytesBuilder out, int first, int past) {
    if (isAscii) {
      out.extend(data, start + first, start + past);
    } else {
      byte[] part = text().substring(first, past).getBytes(UTF_8);
      out.extend(part, 0, part.length);
    }
  }

  /**
   * Likewise what a group matched. False if it took no part, or the expression has no such group.
   */
  public boolean appendGroupTo(BytesBuilder out, int number) {
    int first = number > regex.groupCount() ? -1 : startOf(number);
    if (first >= 0) {
      appendTo(out, first, quick != null ? quick.end(number) : sure().end(number));
    }
    return first >= 0;
  }

  /** Moves to the next match, and returns whether there is one. */
  public boolean next() {
    if (from < 0 || !findFrom(from)) {
      return false;
    }
    // After an empty match, a matcher by itself would step into the middle of a surrogate pair.
    from =
        end() > start()
            ? end()
            : end() < text().length() ? text().offsetByCodePoints(end(), 1) : -1;
    return true;
  }

  /** Moves to the first match at or after a position, and returns whether there is one. */
  public boolean findFrom(int position) {
    return find(position, false);
  }

  boolean matchesWhole() {
    return find(0, true);
  }

  public int start() {
    return quick != null ? quick.start() : sure().start();
  }

  public int end() {
    return quick != null ? quick.end() : sure().end();
  }

  /** What a group matched, or null if it took no part or the expression has no such group. */
  public @Nullable String group(int number) {
    return number > regex.groupCount() || startOf(number) < 0
        ? null
        : quick != null ? quick.group(number) : sure().group(number);
  }

  private int startOf(int group) {
    if (quick != null) {
      return quick.start(group);
    }
    if (group > 0) {
      regex.requireRoomForGroups();
    }
    try {
      return sure().start(group);
    } catch (StackOverflowError e) {
      throw regex.tooIntricate();
    }
  }

  private boolean find(int position, boolean whole) {
    if (quick != null) {
      try {
        if (whole) {
          return quick.matches();
        }
        int first = isAscii ? Utf8.indexOf(data, start + position, end, prefix) : start + position;
        return first >= 0 && quick.find(first - start);
      } catch (JdkRegex.OutOfReads | StackOverflowError tooMuchBacktracking) {
        quick = null;
      }
    }
    try {
      return whole ? sure().matches() : sure().find(position);
    } catch (StackOverflowError e) {
      throw regex.tooIntricate();
    }
  }

  private Matcher sure() {
    sure = sure == null ? regex.matcher(text()) : sure;
    return sure;
  }
}
