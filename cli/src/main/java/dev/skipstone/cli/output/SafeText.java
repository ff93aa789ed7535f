package dev.skipstone.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import org.jline.utils.WCWidth;

/** Makes text harmless to a terminal, and measures it. */
public final class SafeText {
  private SafeText() {}

  /** Whether a terminal would act on the character, or reorder or hide the text around it. */
  public static boolean isUnsafe(int point) {
    if (point < 0x7F) {
      return point < ' ';
    }
    int type = Character.getType(point);
    boolean joiner =
        point == 0x200C || point == 0x200D; // Persian, Indic scripts and emoji need these.
    return type == Character.CONTROL
        || (type == Character.FORMAT && !joiner)
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }

  /** The text on one line, with unsafe characters spelled as in JSON. */
  public static String line(String text) {
    return escape(text, false);
  }

  /** As {@link #line}, but keeps the line breaks. */
  public static String lines(String text) {
    return escape(text, true);
  }

  /** As {@link #lines}, for UTF-8. Only what is not printable ASCII is decoded. */
  static void writeLines(byte[] text, int start, int end, OutputStream out) throws IOException {
    for (int at = start; at < end; ) {
      int plain = at;
      while (at < end && isPlain(text[at])) {
        at++;
      }
      out.write(text, plain, at - plain);
      int other = at;
      while (at < end && !isPlain(text[at])) {
        at++;
      }
      out.write(lines(new String(text, other, at - other, UTF_8)).getBytes(UTF_8));
    }
  }

  private static boolean isPlain(byte b) {
    return (b >= ' ' && b < 0x7F) || b == '\n';
  }

  private static String escape(String text, boolean keepsBreaks) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int at = 0, point; at < text.length(); at += Character.charCount(point)) {
      point = text.codePointAt(at);
      if (!isUnsafe(point) || (point == '\n' && keepsBreaks)) {
        safe.appendCodePoint(point);
      } else if (point == '\n' || point == '\r' || point == '\t') {
        safe.append(point == '\n' ? "\\n" : point == '\r' ? "\\r" : "\\t");
      } else {
        for (char unit : Character.toChars(point)) {
          safe.append("\\u").append(HexFormat.of().toHexDigits(unit));
        }
      }
    }
    return safe.toString();
  }

  /** The columns that safe text takes. */
  static int width(String text) {
    int width = 0;
    for (int at = 0, point; at < text.length(); at += Character.charCount(point)) {
      point = text.codePointAt(at);
      width += width(point);
    }
    return width;
  }

  /** The text, with an ellipsis for its middle if it is wider than {@code width}. */
  static String shorten(String text, int width) {
    if (width(text) <= width) {
      return text;
    }
    int from = text.length();
    for (int left = width / 2; (left -= width(text.codePointBefore(from))) >= 0; ) {
      from = text.offsetByCodePoints(from, -1);
    }
    String end = text.substring(from);
    return text.substring(0, endWithin(text, 0, width - 1 - width(end))) + "…" + end;
  }

  /** The text, ending in an ellipsis if it is wider than {@code width}. */
  static String cut(String text, int width) {
    return width(text) <= width ? text : text.substring(0, endWithin(text, 0, width - 1)) + "…";
  }

  /** Where the longest part that starts at {@code from} and fits the width ends. */
  static int endWithin(String text, int from, int width) {
    int at = from;
    while (at < text.length() && (width -= width(text.codePointAt(at))) >= 0) {
      at = text.offsetByCodePoints(at, 1);
    }
    return at;
  }

  private static int width(int point) {
    return point < 0x7F ? 1 : Math.max(0, WCWidth.wcwidth(point));
  }
}
