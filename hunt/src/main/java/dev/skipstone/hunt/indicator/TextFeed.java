package dev.skipstone.hunt.indicator;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.skipstone.expr.function.search.Indicator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** A list with one indicator to a line, or CSV with some columns of them. */
final class TextFeed {
  private static final Pattern COMMENT = Pattern.compile("\\s*+(#|//|;|--)");
  private static final Pattern TRAILING_COMMENT = Pattern.compile("\\s(#|//|;)");
  private static final Pattern HOSTS_ENTRY =
      Pattern.compile("(?:0\\.0\\.0\\.0|127\\.0\\.0\\.1)\\s++(?=\\S++$)");
  private static final Pattern HEADING =
      Pattern.compile(
          "(?i)(?<![a-z])(indicator|ioc|value|ip|address|cidr|network|domain|host(name)?|url|e?mail|hash|md5|sha\\d*)(e?s)?(?![a-z])");

  /** Columns that hold addresses or names with dots, but only say more of the indicator. */
  private static final Pattern ASIDE =
      Pattern.compile(
          "(?i).*(ref|link|report|author|analyst|comment|description|note|file.?name|uuid).*|(.*[^a-z])?(source|feed|file|name|id|tags?)");

  private TextFeed() {}

  static void read(String text, Feed.Builder feed) {
    List<String> lines = text.lines().toList();
    List<String> sample = lines.stream().filter(line -> !isSkipped(line)).limit(1000).toList();
    for (char separator : "\t,;|".toCharArray()) {
      if (2 * sample.stream().filter(line -> hasColumns(line, separator)).count() > sample.size()) {
        readTable(lines, separator, feed);
        return;
      }
    }
    boolean hasStarted = false;
    for (int i = 0; i < lines.size(); i++) {
      String entry = isSkipped(lines.get(i)) ? "" : entryOf(lines.get(i));
      Indicator indicator = Indicator.parse(entry);
      hasStarted |= indicator != null;
      if (!entry.isEmpty() && (hasStarted || !isHeading(entry))) {
        feed.add(indicator, entry, i + 1);
      }
    }
  }

  /** A row whose first cell is empty may start with a semicolon, as a comment does. */
  private static boolean isSkipped(String line) {
    return line.isBlank()
        || (COMMENT.matcher(line).lookingAt() && !line.matches(";\\S.*;.*|;[^\\s;]+\\.[^\\s;]+"));
  }

  private static boolean hasColumns(String line, char separator) {
    return line.indexOf(separator) >= 0
        && (line.startsWith("\"") || entryOf(line).indexOf(separator) >= 0);
  }

  private static boolean isHeading(String cell) {
    return HEADING.matcher(cell).find() && cell.indexOf('.') < 0;
  }

  private static String entryOf(String line) {
    Matcher comment = TRAILING_COMMENT.matcher(line);
    String entry =
        StringUtils.strip(
            comment.find() ? line.substring(0, comment.start()) : line, " \t\u00A0\"");
    Matcher hosts = HOSTS_ENTRY.matcher(entry);
    return hosts.lookingAt() ? entry.substring(hosts.end()) : entry;
  }

  /** Its indicators are in the columns that mostly hold such, and that no heading sets aside. */
  private static void readTable(List<String> lines, char separator, Feed.Builder feed) {
    List<CsvRecord> rows =
        parse(lines.stream().map(line -> isSkipped(line) ? "" : line).toList(), separator, feed);
    int first = 0;
    while (first < rows.size()
        && rows.get(first).getFields().stream().allMatch(cell -> Indicator.parse(cell) == null)) {
      first++;
    }
    int heading = first - 1;
    while (heading > 0 && rows.get(heading).getFields().stream().noneMatch(TextFeed::isHeading)) {
      heading--;
    }
    List<CsvRecord> body = rows.subList(heading + 1, rows.size());
    List<String> names =
        heading >= 0 ? rows.get(heading).getFields() : commentedNames(lines, body, separator);
    int[] columns = columnsOf(body, names);
    for (CsvRecord row : body) {
      List<String> cells =
          IntStream.of(columns)
              .mapToObj(column -> cell(row, column))
              .filter(cell -> !cell.isEmpty())
              .toList();
      cells.forEach(cell -> feed.add(cell, row.getStartingLineNumber()));
      if (cells.isEmpty()) {
        feed.refuse(
            row.getStartingLineNumber(),
            "The row has nothing in the columns that hold the indicators.");
      }
    }
  }

  private static List<CsvRecord> parse(List<String> lines, char separator, Feed.Builder feed) {
    List<CsvRecord> rows = new ArrayList<>();
    try (CsvReader<CsvRecord> reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .ofCsvRecord(String.join("\n", lines))) {
      reader.forEach(rows::add);
    } catch (IOException | CsvParseException e) {
      long line = rows.isEmpty() ? 1 : rows.get(rows.size() - 1).getStartingLineNumber() + 1;
      throw feed.failure(line, "a quote opens there or soon after, and does not close").causedBy(e);
    }
    rows.removeIf(row -> row.getFields().stream().allMatch(String::isBlank));
    return rows;
  }

  /** Many feeds put their header in the last comment above the rows. */
  private static List<String> commentedNames(
      List<String> lines, List<CsvRecord> body, char separator) {
    for (int i = body.isEmpty() ? -1 : (int) body.get(0).getStartingLineNumber() - 2; i >= 0; i--) {
      String[] names =
          StringUtils.splitPreserveAllTokens(lines.get(i).replaceAll("[#\"]", ""), separator);
      if (names.length == body.get(0).getFieldCount()) {
        return List.of(names);
      }
    }
    return List.of();
  }

  private static int[] columnsOf(List<CsvRecord> rows, List<String> names) {
    int width = rows.stream().mapToInt(CsvRecord::getFieldCount).max().orElse(0);
    double[] shares = new double[width];
    for (int i = 0; i < width; i++) {
      int column = i;
      boolean isAside =
          i < names.size()
              && ASIDE.matcher(names.get(i).strip()).matches()
              && !names.get(i).matches("(?i).*(host|domain).?name.*");
      List<String> cells =
          rows.stream()
              .map(row -> cell(row, column))
              .filter(cell -> !cell.isEmpty())
              .limit(1000)
              .toList();
      double share =
          (double) cells.stream().filter(cell -> Indicator.parse(cell) != null).count()
              / Math.max(1, cells.size());
      // A column that is set aside counts only if no other holds any.
      shares[i] =
          isAside
              ? share / 10_000
              : i < names.size() && isHeading(names.get(i)) && share > 0 ? 1 : share;
    }
    double enough = Math.min(0.5, DoubleStream.of(shares).max().orElse(0));
    return IntStream.range(0, width)
        .filter(column -> shares[column] > 0 && shares[column] >= enough)
        .toArray();
  }

  private static String cell(CsvRecord row, int column) {
    return column < row.getFieldCount() ? row.getField(column).strip() : "";
  }
}
