package dev.skipstone.expr.function.library.text;

import static dev.skipstone.expr.function.library.text.PatternFunctions.checked;
import static dev.skipstone.expr.function.library.text.PatternFunctions.regex;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.ListBuilder;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.text.Regex;
import dev.skipstone.expr.function.text.RegexMatches;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Extracting, replacing and splitting by regular expression. */
public final class RegexFunctions {

  private RegexFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "regexp_extract regexp_substr",
        "The first match or a group of it, or else the empty string. Given names, a struct of the groups.",
        "regexp_extract('port=443', '=(\\d+)', 1)",
        Property.COMPARES,
        Property.TAKES_PART)) {
      in.add("VARCHAR, VARCHAR, BIGINT?, VARCHAR? -> VARCHAR")
          .binds(call -> checked(call, 3))
          .bytes(RegexFunctions::extract)
          .failsUnlessConstant(1);
      in.add("VARCHAR, VARCHAR, VARCHAR -> VARCHAR")
          .binds(
              call ->
                  call.call(
                      "regexp_extract",
                      call.get(0),
                      call.get(1),
                      CallArguments.literal(0),
                      call.get(2)));
      in.add("VARCHAR, VARCHAR, VARCHAR[], VARCHAR? -> STRUCT")
          .returns(
              call ->
                  new DataType.Struct(
                      ((List<?>) call.constant(2))
                          .stream()
                              .map(
                                  name ->
                                      new Field(String.valueOf(name), DataType.Primitive.VARCHAR))
                              .toList()))
          .values(
              row -> {
                RegexMatches match = firstMatch(row);
                return IntStream.rangeClosed(1, row.elements(2).count())
                    .mapToObj(number -> group(match, number))
                    .toList();
              })
          .failsUnlessConstant(1);
    }
    if (in.declares(
        "regexp_extract_all",
        "Every match, or a group of each.",
        "regexp_extract_all('a1 b22', '\\d+')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR, BIGINT?, VARCHAR? -> VARCHAR[]")
          .binds(call -> checked(call, 3))
          .writes(RegexFunctions::extractAll)
          .fails();
    }
    if (in.declares(
        "regexp_count", "How many matches there are.", "regexp_count('a1 b22', '\\d')")) {
      in.add("VARCHAR, VARCHAR -> BIGINT")
          .binds(call -> call.call("length", call.call("regexp_extract_all", call.all())));
    }
    if (in.declares(
        "regexp_replace",
        "Replaces the first match, or with the option `g` all. `\\1` in the replacement is a group.",
        "regexp_replace('10.1.2.3', '\\.\\d+$', '.0/24')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR, VARCHAR, VARCHAR? -> VARCHAR")
          .binds(call -> checked(call, 3))
          .bytes(RegexFunctions::replace)
          .failsUnlessConstant(1);
      in.add("VARCHAR, VARCHAR -> VARCHAR")
          .binds(
              call ->
                  call.call(
                      "regexp_replace",
                      call.get(0),
                      call.get(1),
                      CallArguments.literal(""),
                      CallArguments.literal("g")));
    }
    if (in.declares(
        "regexp_split_to_array string_split_regex str_split_regex regexp_split",
        "Splits at each match.",
        "regexp_split_to_array('a, b;c', '[,;] *')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR, VARCHAR? -> VARCHAR[]")
          .binds(call -> checked(call, 2))
          .seesNulls()
          .writes(RegexFunctions::split)
          .failsUnlessConstant(1);
    }
    if (in.declares(
        "regexp_escape",
        "The regular expression that matches just this text.",
        "regexp_escape('a.b')")) {
      in.add("VARCHAR -> VARCHAR")
          .values(row -> row.text(0).replaceAll("[\\p{ASCII}&&\\W]", "\\\\$0"));
    }
  }

  /** The matches in the first argument, before the first of them; or null if there can be none. */
  private static @Nullable RegexMatches matchesOf(ArgumentRow row) {
    Regex regex = regex(row, 3, false);
    return regex.mayMatch(row.data(0), row.start(0), row.end(0))
        ? regex.matchesIn(row.data(0), row.start(0), row.end(0))
        : null;
  }

  private static @Nullable RegexMatches firstMatch(ArgumentRow row) {
    RegexMatches matches = matchesOf(row);
    return matches != null && matches.next() ? matches : null;
  }

  private static int groupNumber(ArgumentRow row) {
    if (row.has(2) && row.integer(2) < 0) {
      throw row.invalid("groups are numbered from 0");
    }
    return row.has(2) ? row.clamped(2) : 0;
  }

  private static String group(@Nullable RegexMatches match, int number) {
    return match == null ? "" : Objects.requireNonNullElse(match.group(number), "");
  }

  private static void extract(ArgumentRow row, BytesBuilder out) {
    RegexMatches match = firstMatch(row);
    int number = groupNumber(row);
    out.appendBytes(row.data(0), 0, 0);
    if (match != null) {
      match.appendGroupTo(out, number);
    }
  }

  private static void extractAll(ArgumentRow row, ListBuilder out) {
    for (RegexMatches match = matchesOf(row); match != null && match.next(); ) {
      if (groupNumber(row) > regex(row, 3, false).groupCount()) {
        throw row.invalid("the pattern has no such group");
      }
      String found = match.group(groupNumber(row));
      out.elements().appendValue(found == null ? null : Bytes.of(found));
    }
    out.endList();
  }

  /** As in RE2, a replacement with a bad escape or an unknown group changes nothing. */
  private static void replace(ArgumentRow row, BytesBuilder out) {
    RegexMatches match = firstMatch(row);
    if (match == null || !isSound(row, regex(row, 3, false).groupCount())) {
      out.appendBytes(row.data(0), row.start(0), row.end(0));
      return;
    }
    byte[] replacement = row.data(2);
    boolean all = row.has(3) && row.parsed(3, options -> options.contains("g"));
    out.appendBytes(replacement, 0, 0);
    int copied = -1;
    do {
      // An empty match right after another does not count.
      if (match.end() == copied) {
        continue;
      }
      match.appendTo(out, Math.max(0, copied), match.start());
      for (int i = row.start(2); i < row.end(2); i++) {
        row.checkSize(out.lastLength() - row.length(0));
        if (replacement[i] == '\\' && replacement[++i] != '\\') {
          match.appendGroupTo(out, replacement[i] - '0');
        } else {
          out.extend(replacement, i, i + 1);
        }
      }
      copied = match.end();
    } while (all && match.next());
    match.appendTo(out, copied, match.length());
  }

  private static boolean isSound(ArgumentRow row, int groups) {
    byte[] replacement = row.data(2);
    for (int i = row.start(2); i < row.end(2); i++) {
      if (replacement[i] == '\\') {
        int next = ++i < row.end(2) ? replacement[i] : 0;
        if (next != '\\' && (next < '0' || next > '0' + Math.min(9, groups))) {
          return false;
        }
      }
    }
    return true;
  }

  private static void split(ArgumentRow row, ListBuilder out) {
    if (row.isNull(0)) {
      out.appendNull();
      return;
    }
    BytesBuilder parts = (BytesBuilder) out.elements();
    String text = row.text(0);
    RegexMatches match =
        row.isNull(1)
            ? null
            : regex(row, 2, false).matchesIn(row.data(0), row.start(0), row.end(0));
    int from = 0;
    while (match != null && from < text.length() && match.findFrom(from)) {
      boolean empty = match.end() == from;
      int end = empty ? text.offsetByCodePoints(from, 1) : match.start();
      if (empty && end == text.length()) {
        break;
      }
      parts.appendString(text.substring(from, end));
      from = empty ? end : match.end();
    }
    parts.appendString(text.substring(from));
    out.endList();
  }
}
