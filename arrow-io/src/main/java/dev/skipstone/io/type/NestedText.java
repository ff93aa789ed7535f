package dev.skipstone.io.type;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Lists, structs and maps as text and back: {@code [1, 2]}, <code>{'a': 1}</code>, <code>{k=v}
 * </code>.
 */
final class NestedText {
  private static final String PUNCTUATION = "\"'(),:=[]{}";

  private NestedText() {}

  static String format(List<?> items, DataType type, ZoneId zone) {
    List<Field> fields = type.children();
    boolean unnamed =
        type instanceof DataType.Struct && !fields.isEmpty() && fields.get(0).name().isEmpty();
    StringJoiner text =
        type instanceof DataType.ListOf
            ? new StringJoiner(", ", "[", "]")
            : unnamed ? new StringJoiner(", ", "(", ")") : new StringJoiner(", ", "{", "}");
    for (int i = 0; i < items.size(); i++) {
      if (type instanceof DataType.MapOf map) {
        List<?> entry = (List<?>) items.get(i);
        text.add(
            member(entry.get(0), map.key(), zone) + "=" + member(entry.get(1), map.value(), zone));
      } else if (type instanceof DataType.ListOf list) {
        text.add(member(items.get(i), list.element(), zone));
      } else {
        text.add(
            (unnamed ? "" : quote(fields.get(i).name()) + ": ")
                + member(items.get(i), fields.get(i).type(), zone));
      }
    }
    return text.toString();
  }

  private static String member(@Nullable Object value, DataType type, ZoneId zone) {
    String text = ValueText.format(value, type, zone);
    boolean plain =
        value == null
            || type.isNested()
            || (!text.isEmpty()
                && text.equals(text.strip())
                && !text.equalsIgnoreCase("null")
                && text.chars().noneMatch(c -> PUNCTUATION.indexOf(c) >= 0));
    return plain ? text : quote(text);
  }

  private static String quote(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  static @Nullable List<@Nullable Object> parse(String text, DataType type, ZoneId zone) {
    String brackets = type instanceof DataType.ListOf ? "[]" : "{}";
    if (!text.startsWith(brackets.substring(0, 1)) || !text.endsWith(brackets.substring(1))) {
      return null;
    }
    String inner = text.substring(1, text.length() - 1);
    List<@Nullable Object> values =
        new ArrayList<>(
            Collections.nCopies(
                type instanceof DataType.Struct ? type.children().size() : 0, null));
    for (String item : inner.isBlank() ? List.<String>of() : split(inner, ',', Integer.MAX_VALUE)) {
      if (!addItem(item, type, zone, values)) {
        return null;
      }
    }
    return values;
  }

  private static boolean addItem(
      String item, DataType type, ZoneId zone, List<@Nullable Object> values) {
    if (type instanceof DataType.ListOf list) {
      return addMember(item, list.element(), zone, values);
    }
    List<String> pair = split(item, type instanceof DataType.MapOf ? '=' : ':', 2);
    List<@Nullable Object> parsed = new ArrayList<>();
    if (pair.size() < 2) {
      return false;
    }
    if (type instanceof DataType.MapOf map) {
      values.add(parsed);
      return addMember(pair.get(0), map.key(), zone, parsed)
          && parsed.get(0) != null
          && addMember(pair.get(1), map.value(), zone, parsed);
    }
    int field = ((DataType.Struct) type).indexOf(unquote(pair.get(0)));
    if (field < 0 || !addMember(pair.get(1), type.children().get(field).type(), zone, parsed)) {
      return false;
    }
    values.set(field, parsed.get(0));
    return true;
  }

  private static boolean addMember(
      String text, DataType type, ZoneId zone, List<@Nullable Object> values) {
    boolean isNull = text.equalsIgnoreCase("null");
    Object value = isNull ? null : ValueText.tryParse(unquote(text), type, zone);
    values.add(value);
    return isNull || value != null;
  }

  private static String unquote(String text) {
    if (text.length() < 2
        || "'\"".indexOf(text.charAt(0)) < 0
        || text.charAt(text.length() - 1) != text.charAt(0)) {
      return text;
    }
    StringBuilder plain = new StringBuilder();
    for (int i = 1; i < text.length() - 1; i++) {
      plain.append(text.charAt(text.charAt(i) == '\\' ? ++i : i));
    }
    return plain.toString();
  }

  /** Splits at separators that are outside quotes and brackets, and trims the parts. */
  private static List<String> split(String text, char separator, int mostParts) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int i = 0; i < text.length() && parts.size() + 1 < mostParts; i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        i += c == '\\' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '"') {
        quote = c;
      } else if (c == separator && depth == 0) {
        parts.add(text.substring(start, i).trim());
        start = i + 1;
      } else {
        depth += "[{(".indexOf(c) >= 0 ? 1 : "]})".indexOf(c) >= 0 ? -1 : 0;
      }
    }
    parts.add(text.substring(start).trim());
    return parts;
  }
}
