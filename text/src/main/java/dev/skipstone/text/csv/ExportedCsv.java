package dev.skipstone.text.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.skipstone.io.format.FormatOptions;
import java.io.StringWriter;
import java.io.Writer;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the writer and the reader of an export agree on, so that it reads back equal.
 *
 * <p>In an export every record is a row, a quoted cell is text, and an apostrophe guards a formula.
 * None of this holds for other files, so an export that depends on it has a mark: its header is
 * quoted as no other writer would, as in {@code "id",name}. To other readers that makes no
 * difference.
 */
public final class ExportedCsv {
  /** How much of the rows the mark depends on. */
  static final int MARKED_CHARACTERS = 4096;

  private static final String FORMULA_STARTS = "=+-@\t\r\n＝＋－＠";
  private static final Pattern BARE_ROW =
      Pattern.compile("\n|\\z|(?:(?:\"[^\"]*+\")++\n)*+[^\"\n]");
  private static final Pattern QUOTED_ROW = Pattern.compile("\"([^\",]*+)\"\n");
  private static final Pattern FIRST_QUOTES =
      Pattern.compile("[^\"\n]*?([^\"\n])\"|(?:\"[^\"]*+\")++([^\r\n])");

  private ExportedCsv() {}

  /** Passes each record on at once. It quotes what needs it, and the columns that are chosen. */
  public static CsvWriter writer(Writer out, char delimiter, IntPredicate isQuoted) {
    return CsvWriter.builder()
        .fieldSeparator(delimiter)
        .quoteStrategy(
            new QuoteStrategy() {
              @Override
              public boolean quoteEmpty(int line, int column) {
                return true;
              }

              @Override
              public boolean quoteValue(int line, int column, String cell) {
                return isQuoted.test(column) || needsQuotes(cell, delimiter);
              }
            })
        .lineDelimiter(LineDelimiter.LF)
        .autoFlush(true)
        .build(out);
  }

  /** A spreadsheet may split at a comma, semicolon or tab whatever the delimiter. */
  public static boolean needsQuotes(String cell, char delimiter) {
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == delimiter
          || c == ','
          || c == ';'
          || c == '"'
          || c == 0xFFFE
          || (c < ' ' && "\t\r\n".indexOf(c) >= 0)) {
        return true;
      }
    }
    return cell.isEmpty() || cell.charAt(0) == '#';
  }

  /** Whether text, unless quoted, might be read as a number, a time or a boolean. */
  public static boolean looksTyped(String text) {
    return CellShape.isTyped(text);
  }

  /**
   * Whether text starts like a formula after any apostrophes, so that a guard is never in doubt.
   */
  public static boolean needsGuard(String text) {
    int at = 0;
    for (int i = 0; i < 2; i++) {
      while (at < text.length() && text.charAt(at) == "' ".charAt(i)) {
        at++;
      }
    }
    return at < text.length() && FORMULA_STARTS.indexOf(text.charAt(at)) >= 0;
  }

  /**
   * Removes the apostrophe that guards a formula. Needless quotes mean that it is part of the text.
   */
  static String unguard(CsvRecord line, int index, CsvDialect dialect) {
    String cell = line.cell(index);
    return isGuarded(cell)
            && (!line.isQuoted(index) || needsQuotes(cell, dialect.delimiter().charAt(0)))
        ? cell.substring(1)
        : cell;
  }

  private static boolean isGuarded(String cell) {
    return cell.startsWith("'") && needsGuard(cell);
  }

  /** A number or time is quoted only for an unusual delimiter, such as the colon in 10:30. */
  static boolean isText(CsvRecord line, int index, CsvDialect dialect) {
    String delimiter = dialect.delimiter();
    return line.isQuoted(index) && (delimiter.equals(",") || !line.cell(index).contains(delimiter));
  }

  /** Whether these lines need no mark for their header and delimiter to be found. */
  public static boolean isPlain(List<String> names, char delimiter, String rows) {
    CsvLayout found =
        CsvLayout.of(
            line(names, delimiter, i -> false) + rows,
            false,
            CsvOptions.of(
                new FormatOptions(
                    "",
                    Map.of(),
                    List.of(),
                    ZoneOffset.UTC,
                    (pattern, zone, inNanos) -> text -> null)));
    return found.header().equals(names)
        && found.above() == 1
        && found
            .dialect()
            .equals(
                new CsvDialect(
                    names.size() == 1 ? CsvDialect.NO_DELIMITER : "" + delimiter,
                    '"',
                    false,
                    false))
        && !names.get(0).startsWith("\uFEFF");
  }

  /** The header with the mark, given the start of the rows. */
  public static String markedHeader(List<String> names, char delimiter, String rows) {
    List<Integer> free =
        IntStream.range(0, names.size())
            .filter(i -> !needsQuotes(names.get(i), delimiter))
            .boxed()
            // The mark is to quote only the plainest name, which no other writer does.
            .sorted(Comparator.comparingInt(i -> oddness(names.get(i))))
            .toList();
    // With no rows below it, "a",1 is more likely a row.
    if (free.size() > 1
        && CellShape.of(names.get(free.get(0))).mayName()
        && (!rows.isEmpty() || names.stream().allMatch(name -> CellShape.of(name).mayName()))
        && !names.get(0).startsWith("\uFEFF")) {
      return line(names, delimiter, i -> i == free.get(0));
    }
    // A single name is quoted otherwise than its values.
    if (names.size() == 1
        && free.size() == 1
        && CellShape.of(names.get(0)).mayName()
        && !names.get(0).startsWith("\uFEFF")) {
      String start = rows.substring(0, Math.min(rows.length(), MARKED_CHARACTERS));
      Matcher first = QUOTED_ROW.matcher(start);
      boolean isBare = BARE_ROW.matcher(start).lookingAt();
      if (isBare || (first.lookingAt() && looksTyped(first.group(1)))) {
        return line(names, delimiter, i -> isBare);
      }
    }
    return '\uFEFF' + line(names, delimiter, i -> true);
  }

  private static int oddness(String name) {
    return name.chars().map(c -> c == ' ' ? 100 : Character.isLetterOrDigit(c) ? 0 : 2).sum()
        + (CellShape.of(name).mayName() ? 0 : 1);
  }

  public static String line(List<String> cells, char delimiter, IntPredicate isQuoted) {
    StringWriter text = new StringWriter();
    writer(text, delimiter, isQuoted).writeRecord(cells);
    return text.toString();
  }

  /** Null if the text has no mark. A quoted name shows the delimiter, which stands next to it. */
  static @Nullable CsvLayout layoutOf(String text, boolean hasByteOrderMark, CsvOptions options) {
    if (options.quote() != '"'
        || options.skipped() > 0
        || options.comment() != null
        || Boolean.FALSE.equals(options.exported())
        || text.indexOf('"') < 0) {
      return null;
    }
    Matcher quotes = FIRST_QUOTES.matcher(text);
    String beside =
        !quotes.lookingAt()
            ? CsvDialect.NO_DELIMITER
            : quotes.group(quotes.group(1) == null ? 2 : 1);
    CsvDialect dialect = new CsvDialect(beside, '"', false, true);
    List<CsvRecord> lines = FirstRecords.split(text, dialect, options);
    if (lines.isEmpty() || beside.length() > 1 || beside.equals("#") || beside.equals("\r")) {
      return null;
    }
    CsvRecord first = lines.get(0);
    char delimiter = first.size() == 1 ? ',' : beside.charAt(0);
    String rows =
        text.substring(
            Math.min(text.length(), line(first.cells(), delimiter, first::isQuoted).length()));
    boolean isMarked =
        ((hasByteOrderMark ? "\uFEFF" : "") + text)
                .startsWith(markedHeader(first.cells(), delimiter, rows))
            && (first.size() == 1
                || Stream.ofNullable(options.delimiter()).allMatch(beside::equals))
            && lines.stream().skip(1).allMatch(line -> couldBeExported(line, delimiter));
    if (!isMarked) {
      return null;
    }
    List<String> names =
        first.cells().stream().map(name -> isGuarded(name) ? name.substring(1) : name).toList();
    boolean hasHeader = !Boolean.FALSE.equals(options.header());
    return new CsvLayout(
        dialect, hasHeader ? names : List.of(), names.size(), hasHeader ? 1 : 0, List.of());
  }

  private static boolean couldBeExported(CsvRecord line, char delimiter) {
    return IntStream.range(0, line.size())
        .filter(line::isQuoted)
        .mapToObj(line::cell)
        .allMatch(
            cell ->
                needsQuotes(cell, delimiter)
                    || looksTyped(cell)
                    || (cell.startsWith("'") && needsGuard(cell)));
  }
}
