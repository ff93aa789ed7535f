package dev.skipstone.scan.function.library;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import dev.skipstone.io.type.ValueText;
import dev.skipstone.scan.function.kernel.Casts;
import dev.skipstone.scan.function.kernel.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The templates of {@code printf} and {@code format}. The first argument is the template. */
final class Formatting {
  private static final Pattern PERCENT =
      Pattern.compile("%%|%(?:(\\d{1,3})\\$)?([-+ 0,#]*+)(\\d{0,4})(?:\\.(\\d{1,3}))?[lh]*+(.?)");
  private static final Pattern BRACES =
      Pattern.compile(
          "\\{\\{|\\}\\}|\\{(\\d{0,3})(?::(?:(.)?([<>^]))?([-+ #]*+0?)(\\d{0,4})(,?)(?:\\.(\\d{1,3}))?([a-zA-Z]?))?\\}|([{}])");
  private final Row row;
  private int next = 1;
  private long written;

  private Formatting(Row row) {
    this.row = row;
  }

  static String printf(Row row) {
    return PERCENT.matcher(row.text(0)).replaceAll(new Formatting(row)::percent);
  }

  static String braces(Row row) {
    return BRACES.matcher(row.text(0)).replaceAll(new Formatting(row)::brace);
  }

  private String percent(MatchResult field) {
    if (field.group().equals("%%")) {
      return "%";
    }
    String flags = field.group(2);
    String text =
        value(
            field.group(1) == null ? next++ : Integer.parseInt(field.group(1)),
            flags,
            field.group(4),
            field.group(5));
    return pad(
        text, field.group(3), flags.contains("-") ? "<" : flags.contains("0") ? "=" : ">", " ");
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
    String text = value(argument, flags, field.group(7), group(field, 8, ""));
    return pad(
        text,
        group(field, 5, ""),
        group(field, 3, flags.contains("0") ? "=" : row.type(argument).isNumeric() ? ">" : "<"),
        group(field, 2, " "));
  }

  private static String group(MatchResult field, int number, String otherwise) {
    return Objects.requireNonNullElse(field.group(number), otherwise);
  }

  private String value(int argument, String flags, @Nullable String precision, String letter) {
    if (argument < 1 || !row.has(argument)) {
      throw row.invalid("the template has more fields than there are values");
    }
    DataType type = row.type(argument);
    int digits = precision == null ? 6 : Integer.parseInt(precision);
    if (letter.equals("s") || (letter.isEmpty() && !type.isNumeric())) {
      String text = ValueText.format(row.value(argument), type, row.zone());
      return precision == null ? text : text.substring(0, Math.min(digits, text.length()));
    }
    if (!type.isNumeric()) {
      throw row.invalid("the field " + letter + " takes a number");
    }
    double real =
        type.layout() == Layout.DOUBLE ? row.real(argument) : row.number(argument).doubleValue();
    if (!Double.isFinite(real)) {
      return ValueText.format(real, type, row.zone());
    }
    boolean whole = type.layout() != Layout.DOUBLE && Casts.asDecimal(type).scale() == 0;
    BigDecimal number = whole ? row.number(argument) : new BigDecimal(real);
    String chosen = !letter.isEmpty() ? letter : whole ? "d" : precision != null ? "g" : "";
    if (!whole && "diuxXobc".contains(chosen) && !chosen.isEmpty()) {
      throw row.invalid("the field " + letter + " takes an integer");
    }
    BigDecimal size = number.abs();
    String text =
        switch (chosen) {
          case "" -> ValueText.format(Math.abs(real), DataType.Primitive.DOUBLE, row.zone());
          case "d", "i", "u" -> size.toPlainString();
          case "x", "X" -> (flags.contains("#") ? "0x" : "") + size.toBigInteger().toString(16);
          case "o" -> size.toBigInteger().toString(8);
          case "b" -> size.toBigInteger().toString(2);
          case "c" -> String.valueOf((char) size.intValue());
          case "f", "F" -> size.setScale(digits, RoundingMode.HALF_EVEN).toPlainString();
          case "e", "E" -> scientific(size, digits);
          case "g", "G" -> general(size, Math.max(1, digits));
          default -> throw row.invalid("there is no field " + letter);
        };
    String sign =
        number.signum() < 0 ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
    text = flags.contains(",") ? grouped(text) : text;
    return sign
        + (letter.equals(letter.toLowerCase(Locale.ROOT)) ? text : text.toUpperCase(Locale.ROOT));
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
    StringFunctions.checkSize(written, row);
    int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    int before = alignment.equals("<") ? 0 : alignment.equals("^") ? missing / 2 : missing;
    return Matcher.quoteReplacement(
        alignment.equals("=")
            ? text.substring(0, sign) + "0".repeat(missing) + text.substring(sign)
            : fill.repeat(before) + text + fill.repeat(missing - before));
  }
}
