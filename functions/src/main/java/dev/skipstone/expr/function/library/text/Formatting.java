package dev.skipstone.expr.function.library.text;

import dev.skipstone.core.value.ValueText;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.Casts;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The templates of {@code printf} and {@code format}. The first argument is the template. */
final class Formatting {
  private static final Pattern PERCENT =
      Pattern.compile(
          "%%|%(?:(\\d{1,3})\\$)?([-+ 0,#]*+)(\\*|\\d{0,4})(?:\\.(\\d{1,3}))?[lh]*+(.?)");
  private static final Pattern BRACES =
      Pattern.compile(
          "\\{\\{|\\}\\}|\\{(\\d{0,3})(?::(?:(.)?([<>^]))?([-+ #]*+0?)(\\d{0,4})(,?)(?:\\.(\\d{1,3}))?([a-zA-Z]?))?\\}|([{}])");
  private static final Set<String> UNSIGNED = Set.of("x", "X", "o", "u");

  private final ArgumentRow row;
  private int next = 1;
  private long written;

  private Formatting(ArgumentRow row) {
    this.row = row;
  }

  static String printf(ArgumentRow row) {
    return PERCENT.matcher(row.text(0)).replaceAll(new Formatting(row)::percent);
  }

  static String braces(ArgumentRow row) {
    return BRACES.matcher(row.text(0)).replaceAll(new Formatting(row)::brace);
  }

  private String percent(MatchResult field) {
    if (field.group().equals("%%")) {
      return "%";
    }
    String flags = field.group(2);
    String width = field.group(3).equals("*") ? givenWidth(next++) : field.group(3);
    int argument = field.group(1) == null ? next++ : Integer.parseInt(field.group(1));
    // As in C, these fields show the bits of a negative integer.
    boolean bits =
        UNSIGNED.contains(field.group(5)) && row.has(argument) && row.type(argument).isInteger();
    String text = value(argument, bits, flags, field.group(4), field.group(5));
    return pad(text, width, flags.contains("-") ? "<" : flags.contains("0") ? "=" : ">", " ");
  }

  private String givenWidth(int argument) {
    if (!row.has(argument) || !row.type(argument).isInteger() || row.integer(argument) < 0) {
      throw row.invalid("the width * takes an integer that is not negative");
    }
    return Integer.toString(row.clamped(argument));
  }

  private String brace(MatchResult field) {
    if (field.group(9) != null) {
      throw row.invalid("a brace must be doubled or start a field such as {} or {:>8.2f}");
    }
    if (field.group(1) == null) {
      return field.group().substring(1);
    }
    int argument = field.group(1).isEmpty() ? next++ : Integer.parseInt(field.group(1)) + 1;
    String flags = group(field, 4, "") + group(field, 6, "");
    String text = value(argument, false, flags, field.group(7), group(field, 8, ""));
    return pad(
        text,
        group(field, 5, ""),
        group(field, 3, flags.contains("0") ? "=" : row.type(argument).isNumeric() ? ">" : "<"),
        group(field, 2, " "));
  }

  private static String group(MatchResult field, int number, String otherwise) {
    return Objects.requireNonNullElse(field.group(number), otherwise);
  }

  private String value(
      int argument, boolean unsigned, String flags, @Nullable String precision, String letter) {
    if (argument < 1 || !row.has(argument)) {
      throw row.invalid("the template has more fields than there are values");
    }
    DataType type = row.type(argument);
    int digits = precision == null ? 6 : Integer.parseInt(precision);
    if (letter.equals("s") || (letter.isEmpty() && !type.isNumeric())) {
      String text = ValueText.format(row.value(argument), type, row.zone());
      return precision == null
          ? text
          : text.substring(
              0,
              text.offsetByCodePoints(0, Math.min(digits, text.codePointCount(0, text.length()))));
    }
    if (!type.isNumeric() && type != DataType.Primitive.BOOLEAN) {
      throw row.invalid("the field " + letter + " takes a number");
    }
    double real =
        type.layout() == Layout.DOUBLE ? row.real(argument) : row.number(argument).doubleValue();
    boolean negative = !unsigned && !Double.isNaN(real) && Math.copySign(1, real) < 0;
    String sign = negative ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
    if (!Double.isFinite(real)) {
      return sign + ValueText.format(Math.abs(real), type, row.zone());
    }
    boolean whole = type.layout() != Layout.DOUBLE && Casts.asDecimal(type).scale() == 0;
    BigDecimal number =
        unsigned
            ? new BigDecimal(Long.toUnsignedString(row.integer(argument)))
            : whole ? row.number(argument) : new BigDecimal(real);
    String chosen = !letter.isEmpty() ? letter : whole ? "d" : precision != null ? "g" : "";
    if (!whole && "diuxXobc".contains(chosen) && !chosen.isEmpty()) {
      throw row.invalid("the field " + letter + " takes an integer");
    }
    BigDecimal size = number.abs();
    int leastDigits = precision == null ? 1 : digits;
    boolean prefixed = flags.contains("#");
    String text =
        switch (chosen) {
          case "" -> ValueText.format(Math.abs(real), DataType.Primitive.DOUBLE, row.zone());
          case "d", "i", "u" -> inBase(size, 10, leastDigits);
          case "x", "X" -> (prefixed ? "0x" : "") + inBase(size, 16, leastDigits);
          case "o" -> (prefixed && size.signum() != 0 ? "0" : "") + inBase(size, 8, leastDigits);
          case "b" -> (prefixed ? "0b" : "") + inBase(size, 2, leastDigits);
          case "c" ->
              Character.toString(
                  Character.isValidCodePoint(size.intValue()) ? size.intValue() : '?');
          case "f", "F" -> size.setScale(digits, RoundingMode.HALF_EVEN).toPlainString();
          case "e", "E" -> scientific(size, digits);
          case "g", "G" -> general(size, Math.max(1, digits));
          default -> throw row.invalid("there is no field " + letter);
        };
    text = flags.contains(",") ? grouped(text) : text;
    return sign
        + (letter.equals(letter.toLowerCase(Locale.ROOT)) ? text : text.toUpperCase(Locale.ROOT));
  }

  private static String inBase(BigDecimal size, int base, int leastDigits) {
    String digits = size.toBigInteger().toString(base);
    return "0".repeat(Math.max(0, leastDigits - digits.length())) + digits;
  }

  private static String scientific(BigDecimal size, int digits) {
    return String.format(
        Locale.ROOT,
        "%." + digits + "e",
        size.round(new MathContext(digits + 1, RoundingMode.HALF_EVEN)));
  }

  private static String general(BigDecimal size, int digits) {
    BigDecimal rounded =
        size.round(new MathContext(digits, RoundingMode.HALF_EVEN)).stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    return exponent < -4 || exponent >= digits
        ? scientific(rounded, rounded.precision() - 1)
        : rounded.toPlainString();
  }

  private static String grouped(String number) {
    StringBuilder text = new StringBuilder(number);
    for (int at = (number.contains(".") ? number.indexOf('.') : number.length()) - 3;
        at > 0;
        at -= 3) {
      text.insert(at, ',');
    }
    return text.toString();
  }

  /** The alignment {@code =} puts zeros between the sign and the digits. */
  private String pad(String text, String width, String alignment, String fill) {
    int missing =
        Math.max(
            0,
            (width.isEmpty() ? 0 : Integer.parseInt(width))
                - text.codePointCount(0, text.length()));
    written += text.length() + missing;
    row.checkSize(written);
    int sign = text.startsWith("-") || text.startsWith("+") || text.startsWith(" ") ? 1 : 0;
    sign += text.regionMatches(true, sign, "0x", 0, 2) || text.startsWith("0b", sign) ? 2 : 0;
    int before = alignment.equals("<") ? 0 : alignment.equals("^") ? missing / 2 : missing;
    return Matcher.quoteReplacement(
        alignment.equals("=")
            ? text.substring(0, sign) + "0".repeat(missing) + text.substring(sign)
            : fill.repeat(before) + text + fill.repeat(missing - before));
  }
}
