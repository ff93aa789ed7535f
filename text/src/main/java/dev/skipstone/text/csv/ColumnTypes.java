package dev.skipstone.text.csv;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.format.FormatOptions;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.text.DigitPattern;
import dev.skipstone.text.Notation;
import dev.skipstone.text.NotationInference;
import dev.skipstone.text.Notations;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides how the cells of each column are read, from the options and a sample of the rows. */
final class ColumnTypes {
  private static final Predicate<String> NUMBER = new DigitPattern("-?\\d+(\\.\\d+)?");

  private final CsvOptions options;
  private final DataType.Struct destination;
  private final ZoneId zone;
  private final Notations notations;
  private final List<Notation> usual;
  private final List<Notation> betweenSemicolons;

  /** By name in lower case. */
  private final Map<String, Column> columns = new HashMap<>();

  /** What the sample shows of one column. */
  static final class Column {
    private final NotationInference guess;
    private final boolean isExported;
    boolean isText;
    private long numbers;
    private long others;
    private int wholeDigits;
    private int scale;
    private NotationInference.@Nullable Cell firstOther;
    private NotationInference.@Nullable Cell firstPadded;

    private Column(List<Notation> candidates, boolean isExported) {
      this.guess = new NotationInference(candidates);
      this.isExported = isExported;
    }

    void see(CsvRecord line, int index, FileInfo file) {
      String text = line.cell(index);
      String bare = text.strip();
      guess.see(text, file, line.number());
      if (NUMBER.test(bare)) {
        numbers++;
        int point = bare.contains(".") ? bare.indexOf('.') : bare.length();
        int first = bare.startsWith("-") ? 1 : 0;
        isText |= point > first + 1 && bare.charAt(first) == '0' && guess.fitting().isEmpty();
        wholeDigits = Math.max(wholeDigits, bare.charAt(first) == '0' ? 0 : point - first);
        scale = Math.max(scale, bare.length() - point - 1);
      } else if (others++ == 0) {
        firstOther = new NotationInference.Cell(text, file, line.number());
      }
      if (firstPadded == null && bare.length() < text.length() && !line.isQuoted(index)) {
        firstPadded = new NotationInference.Cell(text, file, line.number());
      }
    }
  }

  ColumnTypes(FormatOptions given, CsvOptions options) {
    this.options = options;
    this.destination = given.destination();
    this.zone = given.zone();
    this.notations = new Notations(given);
    NumberStyle stated = options.numbers();
    if (stated != null) {
      usual =
          candidates(
              stated.inferred(Primitive.BIGINT, text -> true),
              stated.inferred(Primitive.DOUBLE, text -> true));
      betweenSemicolons = usual;
      return;
    }
    Notation whole = NumberStyle.PLAIN.inferred(Primitive.BIGINT, NumberStyle::hasOrdinarySign);
    usual =
        candidates(
            whole,
            NumberStyle.PLAIN.inferred(Primitive.DOUBLE, NumberStyle::isFraction),
            NumberStyle.POINT.inferred(Primitive.DOUBLE, NumberStyle.POINT::isNoList),
            NumberStyle.COMMA.inferred(Primitive.DOUBLE, NumberStyle.COMMA::isNoList));
    // Spreadsheets put semicolons between cells where the comma is the decimal mark, but so do
    // other programs.
    betweenSemicolons =
        candidates(
            whole,
            NumberStyle.POINT.inferred(Primitive.DOUBLE, NumberStyle::isFraction),
            NumberStyle.COMMA.inferred(Primitive.DOUBLE, NumberStyle::isFraction));
  }

  private List<Notation> candidates(Notation... numbers) {
    // A stated pattern such as %Y%m%d comes before the number that it also spells.
    return Stream.of(
            notations.isoTimes(), notations.plain(), List.of(numbers), notations.localTimes())
        .flatMap(List::stream)
        .toList();
  }

  /** Where to show a column's sampled cells. */
  Column column(String name, CsvLayout layout) {
    return columns.computeIfAbsent(
        CsvFormat.key(name),
        unused ->
            new Column(
                options.allText()
                    ? List.of()
                    : layout.dialect().delimiter().startsWith(";") && !layout.dialect().isExported()
                        ? betweenSemicolons
                        : usual,
                layout.dialect().isExported()));
  }

  /** The notation of each column, once the sample has been seen. */
  List<Notation> choose(List<String> names, Context context) {
    Map<String, DataType> declared = declaredTypes(names);
    List<Notation> chosen = new ArrayList<>();
    for (String name : names) {
      DataType type = declared.get(CsvFormat.key(name));
      Column column = columns.get(CsvFormat.key(name));
      NumberStyle style = options.numbers();
      if (type != null) {
        chosen.add(
            style != null && type.isNumeric() ? style.declared(type) : notations.declared(type));
      } else if (column == null || options.allText() || column.isText || goesToText(name)) {
        chosen.add(Notation.TEXT);
      } else if (!column.guess.best().equals(Notation.TEXT)) {
        chosen.add(settle(name, column.guess));
      } else if (style == null
          && column.others == 0
          && column.scale > 0
          && column.wholeDigits + column.scale <= DataType.Decimal.MAX_PRECISION) {
        // A double would round them.
        chosen.add(
            NumberStyle.PLAIN.inferred(
                new DataType.Decimal(DataType.Decimal.MAX_PRECISION, column.scale), text -> true));
      } else {
        if (!column.isExported) {
          warnOfText(name, column, context);
        }
        chosen.add(Notation.TEXT);
      }
    }
    return chosen;
  }

  private boolean goesToText(String name) {
    DataType type =
        destination.indexOf(name) < 0
            ? null
            : destination.children().get(destination.indexOf(name)).type();
    return type == Primitive.VARCHAR || type == Primitive.VARIANT;
  }

  private Map<String, DataType> declaredTypes(List<String> names) {
    Map<String, DataType> declared = new HashMap<>();
    for (int i = 0; i < Math.min(names.size(), options.typesInOrder().size()); i++) {
      declared.put(CsvFormat.key(names.get(i)), options.typesInOrder().get(i));
    }
    options.columns().forEach(column -> declared.put(CsvFormat.key(column.name()), column.type()));
    for (Field column : options.typesByName()) {
      if (names.stream().noneMatch(column.name()::equalsIgnoreCase)) {
        throw ErrorCode.UNKNOWN_COLUMN.error(
            "The option types names %s, but the columns are %s. Correct the name.",
            column.name(), String.join(", ", names));
      }
      declared.put(CsvFormat.key(column.name()), column.type());
    }
    return declared;
  }

  /** Warns of numbers that are read as text, which sorts and compares differently. */
  private void warnOfText(String name, Column column, Context context) {
    NotationInference.Cell padded = column.firstPadded;
    if (padded != null) {
      context.warn(
          String.format(
              Locale.ROOT,
              "Column %s of %s has spaces around '%s' (line %d), which are kept. Use trim() to compare without them.",
              name,
              padded.file().path(),
              ValueText.abbreviate(padded.text()),
              padded.line()));
    }
    NotationInference.Cell cell = column.guess.turningPoint();
    List<Notation> unproved =
        column.guess.fitting().stream().filter(notation -> !notation.option().isEmpty()).toList();
    String advice;
    if (cell != null && !unproved.isEmpty()) {
      String text = cell.text();
      advice =
          unproved.stream()
              .map(notation -> notation.option() + " to read it as " + show(notation, text))
              .collect(Collectors.joining(", or "));
    } else if (column.firstOther != null && column.numbers >= 2 * column.others) {
      cell = column.firstOther;
      advice = "nullstr if that stands for a missing number";
    } else {
      return;
    }
    context.warn(
        String.format(
            Locale.ROOT,
            "Column %s of %s is read as text because of '%s' (line %d). Pass %s, or types => {'%1$s': 'VARCHAR'} if text is right.",
            name,
            cell.file().path(),
            ValueText.abbreviate(cell.text()),
            cell.line(),
            advice));
  }

  /** A column that fits two notations takes the one that the file's other columns prove. */
  private Notation settle(String name, NotationInference guess) {
    NotationInference.Doubt doubt = guess.doubt();
    if (doubt == null) {
      return guess.best();
    }
    String first = doubt.first().option();
    String second = doubt.second().option();
    boolean isFirst =
        columns.values().stream().anyMatch(other -> other.guess.favours(first, second));
    boolean isSecond =
        columns.values().stream().anyMatch(other -> other.guess.favours(second, first));
    if (isFirst == isSecond) {
      NotationInference.Cell cell = doubt.cell();
      throw ErrorCode.INVALID_VALUE.error(
          "Cannot tell whether '%s' in column %s of %s (line %d) is %s or %s. Pass %s or %s, or keep it as text with types => {'%2$s': 'VARCHAR'}.",
          cell.text(),
          name,
          cell.file().path(),
          cell.line(),
          show(doubt.first(), cell.text()),
          show(doubt.second(), cell.text()),
          first,
          second);
    }
    return isFirst ? doubt.first() : doubt.second();
  }

  private String show(Notation notation, String text) {
    return ValueText.format(notation.parse(text), notation.type(), zone);
  }
}
