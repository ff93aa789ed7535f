package dev.skipstone.io.format.csv;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.format.FileFormat;
import dev.skipstone.io.format.FormatOptions;
import dev.skipstone.io.format.Guess;
import dev.skipstone.io.format.Notation;
import dev.skipstone.io.format.Notations;
import dev.skipstone.io.format.UniqueNames;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.type.ValueText;
import dev.skipstone.io.vector.BatchReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code read_csv}. Each file has its own layout; columns match by name, or by position without a
 * header.
 */
public final class CsvFormat implements FileFormat {
  private final FormatOptions given;
  private final CsvOptions options;
  private final Notations notations;
  private final List<Notation> usual;
  private final List<Notation> continental;
  private final long sampleRows;
  private final Map<FileInfo, CsvLayout> layouts = new ConcurrentHashMap<>();

  public CsvFormat(FormatOptions given) {
    this.given = given;
    this.options = CsvOptions.of(given);
    this.notations = new Notations(given);
    this.sampleRows = given.sampleRows();
    String mark = options.decimalMark();
    String thousands = options.thousands();
    this.usual =
        candidates(
            numbers(
                Objects.requireNonNullElse(mark, "."), Objects.requireNonNullElse(thousands, "")));
    // Spreadsheets put semicolons between cells where the comma is the decimal mark, but so do
    // other programs.
    this.continental =
        mark != null || thousands != null
            ? candidates(
                numbers(
                    Objects.requireNonNullElse(mark, "."),
                    Objects.requireNonNullElse(thousands, ",".equals(mark) ? "." : ",")))
            : candidates(
                List.of(
                    notations.number(Primitive.DOUBLE, ".", ","),
                    notations.number(Primitive.DOUBLE, ",", ".")));
    given.ignore("auto_detect", "compression", "parallel", "union_by_name");
  }

  @Override
  public Described describe(List<FileInfo> files, Context context) {
    Map<String, String> names = new LinkedHashMap<>();
    Map<String, Guess> guesses = new HashMap<>();
    options.columns().forEach(column -> names.put(key(column.name()), column.name()));
    for (FileInfo file : options.columns().isEmpty() ? given.sample(files) : List.<FileInfo>of()) {
      CsvLayout layout = layoutOf(file, context);
      List<String> own = namesOf(layout);
      if (!names.isEmpty() && !given.isOn("union_by_name")) {
        requireSame(names.values(), own, file);
      }
      own.forEach(name -> names.putIfAbsent(key(name), name));
      List<Notation> candidates =
          options.allText() ? List.of() : layout.delimiter().equals(";") ? continental : usual;
      sample(
          file,
          layout,
          own.stream()
              .map(name -> guesses.computeIfAbsent(key(name), unused -> new Guess(candidates)))
              .toList(),
          context);
    }
    List<String> columns = names.isEmpty() ? List.of("column0") : List.copyOf(names.values());
    List<Notation> chosen = choose(columns, guesses);
    return new Described(
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Field(columns.get(i), chosen.get(i).type()))
            .toList(),
        (file, wanted, running) -> open(file, columns, chosen, wanted, running));
  }

  private BatchReader open(
      FileInfo file, List<String> columns, List<Notation> chosen, int[] wanted, Context context) {
    CsvLayout layout = layoutOf(file, context);
    List<String> own = options.columns().isEmpty() ? namesOf(layout) : columns;
    if (!given.isOn("union_by_name")) {
      requireSame(columns, own, file);
    }
    List<String> keys = own.stream().map(CsvFormat::key).toList();
    List<CsvRows.Cell> cells =
        Arrays.stream(wanted)
            .mapToObj(
                i ->
                    new CsvRows.Cell(
                        columns.get(i), keys.indexOf(key(columns.get(i))), chosen.get(i)))
            .toList();
    return new CsvRows(
        file,
        Records.open(file, layout.delimiter(), layout.firstLine(), options, context),
        own.size(),
        cells,
        options,
        context);
  }

  private CsvLayout layoutOf(FileInfo file, Context context) {
    CsvLayout layout = layouts.get(file);
    if (layout == null) {
      layout = CsvLayout.of(file, options, new Headers(continental, options, file), context);
      layouts.put(file, layout);
    }
    return layout;
  }

  private List<String> namesOf(CsvLayout layout) {
    UniqueNames unique = new UniqueNames();
    List<String> names = new ArrayList<>();
    int digits = String.valueOf(layout.width() - 1).length();
    for (int i = 0; i < layout.width(); i++) {
      String name =
          i < options.names().size()
              ? options.names().get(i)
              : i < layout.header().size() ? layout.header().get(i) : "";
      names.add(
          unique.claim(
              name.isEmpty()
                  ? "column" + "0".repeat(digits - String.valueOf(i).length()) + i
                  : name));
    }
    return names;
  }

  private void sample(FileInfo file, CsvLayout layout, List<Guess> guesses, Context context) {
    try (Records records =
        Records.open(file, layout.delimiter(), layout.firstLine(), options, context)) {
      CsvRecord record;
      for (long row = 0; row < sampleRows && (record = records.next()) != null; row++) {
        boolean fits = CsvRows.fits(record, guesses.size(), options);
        for (int i = 0; fits && i < Math.min(guesses.size(), record.getFieldCount()); i++) {
          String cell = record.getField(i);
          if (!cell.isBlank() && !options.isNull(cell)) {
            guesses.get(i).see(cell, file, record.getStartingLineNumber());
          }
        }
      }
    }
  }

  private List<Notation> choose(List<String> columns, Map<String, Guess> guesses) {
    Map<String, DataType> declared = new HashMap<>();
    for (int i = 0; i < Math.min(columns.size(), options.typesInOrder().size()); i++) {
      declared.put(key(columns.get(i)), options.typesInOrder().get(i));
    }
    for (Field column :
        Stream.concat(options.columns().stream(), options.typesByName().stream()).toList()) {
      if (columns.stream().noneMatch(column.name()::equalsIgnoreCase)) {
        throw ErrorCode.UNKNOWN_COLUMN.error(
            "The option types names %s, but the columns are %s. Correct the name.",
            column.name(), String.join(", ", columns));
      }
      declared.put(key(column.name()), column.type());
    }
    List<Notation> chosen = new ArrayList<>();
    for (String name : columns) {
      DataType type = declared.get(key(name));
      Guess guess = guesses.get(key(name));
      chosen.add(
          type != null
              ? declared(type)
              : guess == null ? Notation.TEXT : settle(name, guess, guesses.values()));
    }
    return chosen;
  }

  private Notation declared(DataType type) {
    boolean hasMarks = options.decimalMark() != null || options.thousands() != null;
    return hasMarks && type.isNumeric()
        ? notations.number(
            type,
            Objects.requireNonNullElse(options.decimalMark(), "."),
            Objects.requireNonNullElse(options.thousands(), ""))
        : notations.declared(type);
  }

  /** A column that fits two notations takes the one that the file's other columns prove. */
  private Notation settle(String name, Guess guess, Collection<Guess> all) {
    Guess.Doubt doubt = guess.doubt();
    if (doubt == null) {
      return guess.best();
    }
    String first = doubt.first().option();
    String second = doubt.second().option();
    boolean isFirst =
        all.stream()
            .anyMatch(other -> other.best().option().equals(first) && other.rulesOut(second));
    boolean isSecond =
        all.stream()
            .anyMatch(other -> other.best().option().equals(second) && other.rulesOut(first));
    if (isFirst == isSecond) {
      DataType type = doubt.first().type();
      throw ErrorCode.INVALID_VALUE.error(
          "Cannot tell whether '%s' in column %s of %s (line %d) is %s or %s. Pass %s or %s, or keep it as text with types => {'%2$s': 'VARCHAR'}.",
          doubt.text(),
          name,
          doubt.file().path(),
          doubt.line(),
          ValueText.format(doubt.first().parse(doubt.text()), type, given.zone()),
          ValueText.format(doubt.second().parse(doubt.text()), type, given.zone()),
          first,
          second);
    }
    return isFirst ? doubt.first() : doubt.second();
  }

  private List<Notation> numbers(String mark, String thousands) {
    return List.of(
        notations.number(Primitive.BIGINT, mark, thousands),
        notations.number(Primitive.DOUBLE, mark, thousands));
  }

  private List<Notation> candidates(List<Notation> numbers) {
    List<Notation> all = new ArrayList<>(notations.plain());
    all.addAll(numbers);
    // A stated pattern such as %Y%m%d comes before the number that it also spells.
    all.addAll(0, notations.isoTimes());
    all.addAll(notations.localTimes());
    return all;
  }

  private static void requireSame(Collection<String> expected, List<String> own, FileInfo file) {
    if (!own.isEmpty()
        && !own.stream()
            .map(CsvFormat::key)
            .collect(Collectors.toSet())
            .equals(expected.stream().map(CsvFormat::key).collect(Collectors.toSet()))) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "%s has the columns %s, but the files before it have %s. Pass union_by_name => true, or read it apart.",
          file.path(), own, expected);
    }
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
