package dev.skipstone.text.csv;

import dev.skipstone.core.value.TypeText;
import dev.skipstone.io.format.FileStreams;
import dev.skipstone.io.format.FormatOptions;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The options of {@code read_csv}. Null or empty means that the file decides. */
record CsvOptions(
    @Nullable String delimiter,
    char quote,
    @Nullable Character escape,
    @Nullable Character comment,
    Charset charset,
    @Nullable Long skip,
    @Nullable Boolean header,
    List<Field> columns,
    List<String> names,
    List<Field> typesByName,
    List<DataType> typesInOrder,
    boolean allText,
    List<String> nulls,
    @Nullable NumberStyle numbers,
    @Nullable Boolean exported,
    boolean pads,
    boolean ignoresErrors) {

  static CsvOptions of(FormatOptions given) {
    String delimiter = given.text("delim", "sep", "delimiter");
    Character quote = character(given, "quote");
    Character escape = character(given, "escape");
    Character comment = character(given, "comment");
    char chosenQuote = quote == null ? '"' : quote;
    if (delimiter != null
        && delimiter.chars().anyMatch(c -> c == '\n' || c == '\r' || c == chosenQuote)) {
      throw given.invalid("delim", "text without quotes or line breaks, such as ';'");
    }
    if (comment != null
        && comment != CsvDialect.NO_QUOTE
        && (comment == chosenQuote
            || Objects.requireNonNullElse(delimiter, ",;|\t").indexOf(comment) >= 0)) {
      throw given.invalid("comment", "another character than delim and quote");
    }
    List<String> nulls = given.texts("nullstr", "null");
    String[] types = {"types", "dtypes", "column_types"};
    return new CsvOptions(
        delimiter == null
            ? null
            : delimiter.isEmpty() ? CsvDialect.NO_DELIMITER : delimiter.replace("\\t", "\t"),
        chosenQuote,
        escape != null && escape == CsvDialect.NO_QUOTE ? Character.valueOf(chosenQuote) : escape,
        comment == null || comment == CsvDialect.NO_QUOTE ? null : comment,
        FileStreams.charset(given),
        given.count("skip"),
        given.flag("header"),
        given.declaredColumns(),
        given.texts("names", "column_names"),
        given.fields(types),
        given.texts(types).stream().map(TypeText::parse).toList(),
        given.isOn("all_varchar"),
        nulls,
        numbers(given),
        given.flag("exported"),
        given.isOn("null_padding"),
        given.isOn("ignore_errors"));
  }

  private static @Nullable NumberStyle numbers(FormatOptions given) {
    String mark = given.text("decimal_separator");
    String thousands = given.text("thousands");
    NumberStyle style =
        switch (Objects.requireNonNullElse(mark, ".")) {
          case "." -> NumberStyle.POINT;
          case "," -> NumberStyle.COMMA;
          default -> throw given.invalid("decimal_separator", "'.' or ','");
        };
    if (style.decimalMark().equals(thousands)) {
      throw given.invalid("thousands", "another mark than decimal_separator");
    }
    return thousands != null
        ? new NumberStyle(style.decimalMark(), thousands)
        : mark != null ? style : null;
  }

  /** Empty text turns the character off. */
  private static @Nullable Character character(FormatOptions given, String name) {
    String text = given.text(name);
    if (text != null && (text.length() > 1 || text.equals("\n") || text.equals("\r"))) {
      throw given.invalid(name, "one character");
    }
    return text == null
        ? null
        : text.isEmpty()
            ? Character.valueOf(CsvDialect.NO_QUOTE)
            : Character.valueOf(text.charAt(0));
  }

  long skipped() {
    return Objects.requireNonNullElse(skip, 0L);
  }

  List<String> statedNames() {
    return columns.isEmpty() ? names : columns.stream().map(Field::name).toList();
  }

  boolean isFilled(CsvRecord line, int index) {
    return !line.isBlank(index) && !isNull(line, index);
  }

  boolean isNull(CsvRecord line, int index) {
    return nulls.isEmpty() ? line.length(index) == 0 : nulls.contains(line.cell(index));
  }
}
