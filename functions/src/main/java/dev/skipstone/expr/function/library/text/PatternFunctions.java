package dev.skipstone.expr.function.library.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Pattern;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.text.CaseMapper;
import dev.skipstone.expr.function.text.LikePattern;
import dev.skipstone.expr.function.text.Regex;
import dev.skipstone.expr.function.text.TextPattern;
import dev.skipstone.expr.function.text.TextPattern.Syntax;
import dev.skipstone.expr.function.text.TextSearch;
import dev.skipstone.expr.function.text.Utf8;
import java.util.Arrays;

/**
 * LIKE and regular expressions. The evaluator runs the tests among them through {@link TextSearch}
 * when the pattern is constant; the rules here serve patterns that vary by row.
 */
public final class PatternFunctions {
  private PatternFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "like like_escape ~~",
        "`%` matches any text and `_` one character. There is no escape character unless one is given.",
        "'cmd.exe' LIKE '%.e_e'",
        Property.COMPARES,
        Property.STRICT,
        Syntax.LIKE)) {
      like(in, false);
    }
    if (in.declares(
        "ilike ilike_escape ~~*",
        "LIKE in any case.",
        "'CMD.EXE' ILIKE 'cmd%'",
        Property.COMPARES,
        Property.STRICT,
        Syntax.ILIKE)) {
      like(in, true);
    }
    if (in.declares(
        "glob ~~~",
        "`*` matches any text, `?` one character and `[a-z]` one of several.",
        "'a1.log' GLOB '[a-c]?.*'",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR -> BOOLEAN")
          .tests(
              row ->
                  matches(row.parsed(1, glob -> Regex.compile(globAsRegex(glob), "s", true)), row))
          .failsUnlessConstant(1);
    }
    if (in.declares(
        "contains",
        "Whether a string has a substring, a list an element, or a map a key.",
        "contains('powershell', 'shell')",
        Property.COMPARES,
        Syntax.SUBSTRING)) {
      in.add("VARCHAR, VARCHAR -> BOOLEAN").tests(row -> indexOf(row, row.start(0), 1) >= 0);
      in.add("LIST, ANY -> BOOLEAN").binds(call -> call.call("list_contains", call.all()));
      in.add("MAP, ANY -> BOOLEAN").binds(call -> call.call("map_contains", call.all()));
    }
    if (in.declares(
        "starts_with prefix startswith ^@",
        "Whether the string starts with the other.",
        "starts_with('10.0.0.1', '10.')",
        Property.COMPARES,
        Syntax.PREFIX)) {
      in.add("VARCHAR, VARCHAR -> BOOLEAN").tests(row -> hasAt(row, row.start(0)));
    }
    if (in.declares(
        "ends_with suffix endswith",
        "Whether the string ends with the other.",
        "ends_with('a.exe', '.exe')",
        Property.COMPARES,
        Syntax.SUFFIX)) {
      in.add("VARCHAR, VARCHAR -> BOOLEAN").tests(row -> hasAt(row, row.end(0) - row.length(1)));
    }
    if (in.declares(
        "regexp_matches regexp_like rlike regexp",
        "Whether a regular expression matches any part. Options: `i` ignores case, `s` lets `.` match a newline, `l` is literal.",
        "regexp_matches('Port 8080', 'port \\d+', 'i')",
        Property.COMPARES,
        Syntax.REGEX)) {
      in.add("VARCHAR, VARCHAR, VARCHAR? -> BOOLEAN")
          .binds(call -> checked(call, 2))
          .tests(row -> matches(regex(row, 2, false), row))
          .failsUnlessConstant(1);
    }
    if (in.declares(
        "regexp_full_match similar_to",
        "Whether a regular expression matches the whole string; also written `SIMILAR TO`.",
        "regexp_full_match('abc', 'a.')",
        Property.COMPARES,
        Syntax.WHOLE_REGEX)) {
      in.add("VARCHAR, VARCHAR, VARCHAR? -> BOOLEAN")
          .binds(call -> checked(call, 2))
          .tests(row -> matches(regex(row, 2, true), row))
          .failsUnlessConstant(1);
    }
  }

  /**
   * Where the argument at {@code needle} first occurs in the first one, from a place in its data
   * on; or -1.
   */
  static int indexOf(ArgumentRow row, int start, int needle) {
    return Utf8.indexOf(
        row.data(0), start, row.end(0), row.data(needle), row.start(needle), row.end(needle));
  }

  private static boolean hasAt(ArgumentRow row, int at) {
    return row.length(1) <= row.length(0)
        && Arrays.equals(
            row.data(0), at, at + row.length(1), row.data(1), row.start(1), row.end(1));
  }

  private static void like(Declarations in, boolean ignoresCase) {
    in.add("VARCHAR, VARCHAR, VARCHAR? -> BOOLEAN")
        .failsIf(call -> call.children().size() > 2 && TextPattern.of(call) == null)
        .tests(
            row -> {
              LikePattern pattern =
                  row.has(2)
                      ? LikePattern.compile(row.text(1), row.text(2), ignoresCase)
                      : row.parsed(1, text -> LikePattern.compile(text, "", ignoresCase));
              if (!ignoresCase) {
                return matches(pattern, row);
              }
              byte[] lower = CaseMapper.lower(row.text(0)).getBytes(UTF_8);
              return pattern.matches(lower, 0, lower.length);
            });
  }

  private static boolean matches(TextPattern pattern, ArgumentRow row) {
    return pattern.matches(row.data(0), row.start(0), row.end(0));
  }

  /**
   * Options must be constant, and a constant pattern that is wrong is refused before any row is
   * read.
   */
  static Expr checked(CallArguments call, int optionsAt) {
    String options = optionsAt < call.count() ? call.constant(optionsAt).toString() : "";
    if (Coercion.isStringLiteral(call.get(1))) {
      Regex.compile(call.constant(1).toString(), options, false);
    }
    return call.bound();
  }

  static Regex regex(ArgumentRow row, int optionsAt, boolean whole) {
    return row.parsed(
        1, pattern -> Regex.compile(pattern, row.has(optionsAt) ? row.text(optionsAt) : "", whole));
  }

  private static String globAsRegex(String glob) {
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < glob.length(); i++) {
      char c = glob.charAt(i);
      int close = c == '[' ? glob.indexOf(']', i + (glob.startsWith("[!", i) ? 3 : 2)) : -1;
      if (close > 0) {
        boolean negated = glob.charAt(i + 1) == '!';
        regex
            .append(negated ? "[^" : "[")
            .append(Pattern.quote(glob.substring(i + (negated ? 2 : 1), close)))
            .append(']');
        i = close;
      } else {
        regex.append(
            c == '*'
                ? ".*"
                : c == '?'
                    ? "."
                    : Pattern.quote(
                        String.valueOf(c == '\\' && i + 1 < glob.length() ? glob.charAt(++i) : c)));
      }
    }
    return regex.toString();
  }
}
