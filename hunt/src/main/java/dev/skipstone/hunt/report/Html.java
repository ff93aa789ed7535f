package dev.skipstone.hunt.report;

import com.google.common.html.HtmlEscapers;
import com.google.errorprone.annotations.CompileTimeConstant;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds a page from constant markup. Every value that goes into it is escaped. */
final class Html {
  /** Characters that would hide or reorder the text around them. */
  private static final Pattern UNSEEN =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\n\\t\\u200C\\u200D]]");

  private final StringBuilder page = new StringBuilder();

  /** Each {@code %s} takes a value, as text. */
  void add(@CompileTimeConstant String markup, Object... values) {
    page.append(String.format(Locale.ROOT, markup, Stream.of(values).map(Html::escape).toArray()));
  }

  /** Adds one of our own resources as it is. */
  void addResource(String text) {
    page.append(text);
  }

  private static String escape(Object value) {
    String visible =
        UNSEEN
            .matcher(value.toString())
            .replaceAll(found -> String.format("\\\\u%04x", found.group().codePointAt(0)));
    return HtmlEscapers.htmlEscaper().escape(visible);
  }

  @Override
  public String toString() {
    return page.toString();
  }
}
