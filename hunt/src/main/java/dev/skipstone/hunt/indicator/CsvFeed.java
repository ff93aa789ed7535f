package dev.skipstone.hunt.indicator;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.expr.function.search.Indicator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * CSV, whose indicators are in the columns that mostly hold such, and that no heading sets aside.
 */
final class CsvFeed {
  private static final int MOST_TITLE_ROWS = 20;
  private static final int SAMPLED_CELLS = 1000;

  private static final Pattern HEADING =
      words(
          "indicator|ioc|value|ip|ipv[46]|addr|address|cidr|network|domain|fqdn|host|hostname|url|e?mail|hash|md5|sha\\d*");

  /** Columns that hold addresses or names with dots, but only say more of the indicator. */
  private static final Pattern ASIDE =
      words(
          "ref|reference|(perma)?link|report|reporter|author|analyst|comment|description|note|file.?name|uuid|(source|feed|file|(?<!(host|domain|dns).?)name|id|tag)(?=s?$)");

  private static final Pattern VALUE = Pattern.compile("^\\d|[\\w\\])]\\.\\w|\\[\\.]|://");
  private static final Pattern PLACEHOLDER = Pattern.compile("(?i)-*|n/?a|none|null|unknown");

  private final List<String> lines;
  private final char separator;
  private final Feed.Builder feed;

  CsvFeed(List<String> lines, char separator, Feed.Builder feed) {
    this.lines = lines;
    this.separator = separator;
    this.feed = feed;
  }

  /** One of some words or its plural, within a name in snake case, camel case or plain words. */
  private static Pattern words(String choices) {
    return Pattern.compile(
        "(?:(?<![a-zA-Z])|(?<=[a-z])(?=[A-Z]))(?i:(?:" + choices + ")(?:e?s)?)(?![a-z])");
  }

  static boolean isHeading(String cell) {
    return HEADING.matcher(cell).find() && !VALUE.matcher(cell).find();
  }

  void read() {
    List<CsvRecord> rows = parse();
    int header = headerOf(rows);
    for (CsvRecord row : rows.subList(0, header + 1)) {
      if (row != rows.get(header) || row.getFields().stream().noneMatch(CsvFeed::isHeading)) {
        long line = row.getStartingLineNumber();
        feed.refuse(line, lines.get((int) line - 1), "is taken for a title or header");
      }
    }
    List<CsvRecord> body = rows.subList(header + 1, rows.size());
    int[] columns =
        columnsOf(body, header >= 0 ? rows.get(header).getFields() : commentedNames(body));
    body.forEach(row -> readRow(row, columns));
  }

  private void readRow(CsvRecord row, int[] columns) {
    long line = row.getStartingLineNumber();
    List<String> cells =
        IntStream.of(columns)
            .mapToObj(column -> cell(row, column))
            .filter(cell -> !cell.isEmpty())
            .toList();
    cells.forEach(cell -> feed.add(cell, line));
    if (cells.isEmpty()) {
      feed.refuse(line, "The row has nothing in the columns that hold the indicators.");
    }
    // A stray quote swallows the rows up to the next quote.
    int breaks =
        row.getFields().stream().mapToInt(cell -> StringUtils.countMatches(cell, '\n')).sum();
    for (int i = (int) line; i < line + breaks; i++) {
      String[] within = StringUtils.splitPreserveAllTokens(lines.get(i), separator);
      for (int column : columns) {
        if (column < within.length
            && Indicator.parse(StringUtils.strip(within[column], "\" ")) != null) {
          feed.refuse(i + 1, within[column], "lies within quotes that open on line " + line);
        }
      }
    }
  }

  private List<CsvRecord> parse() {
    // Only the parser knows whether a line that looks like a comment lies within quotes.
    String text =
        lines.stream()
            .map(line -> TextFeed.isSkipped(line) ? "#" + line : line)
            .collect(Collectors.joining("\n"));
    List<CsvRecord> rows = new ArrayList<>();
    try (CsvReader<CsvRecord> reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .commentStrategy(CommentStrategy.SKIP)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .ofCsvRecord(text)) {
      reader.forEach(rows::add);
    } catch (IOException | CsvParseException e) {
      long line = rows.isEmpty() ? 1 : rows.get(rows.size() - 1).getStartingLineNumber() + 1;
      throw feed.failure(
              line,
              "a row there or soon after has a quote that does not close, or is too long for CSV")
          .causedBy(e);
    }
    rows.removeIf(row -> row.getFields().stream().allMatch(String::isBlank));
    return rows;
  }

  /** The first row with only names, and with more cells than any row above it; or -1. */
  private static int headerOf(List<CsvRecord> rows) {
    int header = -1;
    long widest = 0;
    for (int i = 0; i < Math.min(rows.size(), MOST_TITLE_ROWS); i++) {
      List<String> cells =
          rows.get(i).getFields().stream()
              .map(String::strip)
              .filter(cell -> !cell.isEmpty())
              .toList();
      boolean hasIndicator = cells.stream().anyMatch(cell -> Indicator.parse(cell) != null);
      if (hasIndicator && ((header >= 0 && widest > 1) || Indicator.parse(cells.get(0)) != null)) {
        break;
      }
      if (cells.size() > widest
          && !hasIndicator
          && cells.stream().noneMatch(cell -> VALUE.matcher(cell).find())) {
        header = i;
      }
      widest = Math.max(widest, cells.size());
    }
    return header;
  }

  /** Many feeds put their header in the last comment above the rows. */
  private List<String> commentedNames(List<CsvRecord> body) {
    for (int i = body.isEmpty() ? -1 : (int) body.get(0).getStartingLineNumber() - 2; i >= 0; i--) {
      String[] names =
          StringUtils.splitPreserveAllTokens(lines.get(i).replaceAll("[#\"]", ""), separator);
      if (names.length == body.get(0).getFieldCount()) {
        return List.of(names);
      }
    }
    return List.of();
  }

  /** Reports the first indicator of each other column. */
  private int[] columnsOf(List<CsvRecord> rows, List<String> names) {
    List<List<CsvRecord>> filled = new ArrayList<>();
    for (CsvRecord row : rows) {
      for (int column = 0; column < row.getFieldCount(); column++) {
        if (column == filled.size()) {
          filled.add(new ArrayList<>(1));
        }
        if (!cell(row, column).isEmpty()) {
          filled.get(column).add(row);
        }
      }
    }
    double[] shares =
        IntStream.range(0, filled.size())
            .mapToDouble(column -> share(filled.get(column), column, nameOf(column, names)))
            .toArray();
    double enough = Math.min(0.5, DoubleStream.of(shares).max().orElse(0));
    IntStream.Builder chosen = IntStream.builder();
    for (int column = 0; column < shares.length; column++) {
      if (shares[column] > 0 && shares[column] >= enough) {
        chosen.add(column);
      } else {
        passOver(filled.get(column), column, nameOf(column, names));
      }
    }
    return chosen.build().toArray();
  }

  private static double share(List<CsvRecord> rows, int column, String name) {
    if (HEADING.matcher(name).matches() && !rows.isEmpty()) {
      return 1;
    }
    int step = Math.max(1, rows.size() / SAMPLED_CELLS);
    double share =
        IntStream.range(0, rows.size() / step)
            .map(i -> Indicator.parse(cell(rows.get(i * step), column)) == null ? 0 : 1)
            .average()
            .orElse(0);
    // A column that is set aside counts only if no other holds any.
    return ASIDE.matcher(name).find() ? share / 10_000 : isHeading(name) && share > 0 ? 1 : share;
  }

  private void passOver(List<CsvRecord> rows, int column, String name) {
    rows.stream()
        .filter(row -> Indicator.parse(cell(row, column)) != null)
        .findFirst()
        .ifPresent(
            row ->
                feed.refuse(
                    row.getStartingLineNumber(),
                    cell(row, column),
                    "and the rest of the column "
                        + ValueText.abbreviate(name)
                        + " are taken for remarks. If they are indicators, name it ioc"));
  }

  private static String nameOf(int column, List<String> names) {
    return column < names.size() && !names.get(column).isBlank()
        ? names.get(column).strip()
        : String.valueOf(column + 1);
  }

  private static String cell(CsvRecord row, int column) {
    String cell = column < row.getFieldCount() ? row.getField(column).strip() : "";
    return PLACEHOLDER.matcher(cell).matches() ? "" : cell;
  }
}
