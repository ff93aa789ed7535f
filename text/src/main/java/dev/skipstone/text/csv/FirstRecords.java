package dev.skipstone.text.csv;

import static java.util.Collections.frequency;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.skipstone.io.format.FileStreams;
import dev.skipstone.text.TextPart;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The first records of a file, as one dialect splits them.
 *
 * @param titles those that stand above the table
 * @param cells the most common number of cells
 * @param score how many records have that number, less those with a stray quote
 */
record FirstRecords(
    CsvDialect dialect, List<CsvRecord> titles, List<CsvRecord> table, int cells, long score) {
  private static final int MOST_LINES = 500;
  private static final int LEAST_LINES = 3;
  private static final int ENOUGH_CHARACTERS = 1 << 18;

  /** Whole lines from the start of a file, so that every dialect is tried on one read. */
  static String textOf(TextPart part, CsvOptions options) {
    StringBuilder text = new StringBuilder();
    try (Reader in = CsvRecordReader.textOf(part, options)) {
      int lines = 0;
      int start = 0;
      for (int letter; (letter = in.read()) >= 0; ) {
        text.append((char) letter);
        if (letter == '\n' || letter == '\r') {
          char first = text.charAt(start);
          start = text.length();
          if (first != letter && !Character.valueOf(first).equals(options.comment())) {
            part.startRow();
            if (++lines >= (start < ENOUGH_CHARACTERS ? MOST_LINES : LEAST_LINES)
                && start > 2 * ExportedCsv.MARKED_CHARACTERS) {
              break;
            }
          }
        }
      }
    } catch (IOException e) {
      throw FileStreams.failure(part.file(), e);
    }
    return text.toString();
  }

  /** The records up to the first that is broken, or cut off. Real damage shows with the rows. */
  static List<CsvRecord> split(String text, CsvDialect dialect, CsvOptions options) {
    List<CsvRecord> lines = new ArrayList<>();
    try {
      for (var each = dialect.parse(new StringReader(text), options);
          lines.size() < MOST_LINES && each.hasNext(); ) {
        CsvRecord line = each.next();
        if (dialect.isRow(line)) {
          lines.add(line.copy());
        }
      }
    } catch (CsvParseException e) {
      // The records before it still show the layout.
    }
    return lines;
  }

  private static FirstRecords of(String text, CsvDialect dialect, CsvOptions options) {
    List<CsvRecord> lines = split(text, dialect, options);
    List<CsvRecord> plain = lines.stream().dropWhile(FirstRecords::isRemark).toList();
    List<Integer> sizes = (plain.isEmpty() ? lines : plain).stream().map(CsvRecord::size).toList();
    Comparator<Integer> byCount = Comparator.comparingInt(size -> frequency(sizes, size));
    int cells = sizes.stream().distinct().max(byCount.thenComparingInt(size -> size)).orElse(0);
    long strays = plain.stream().filter(line -> line.hasStrayQuote(options.quote())).count();
    int titles = options.skip() != null || plain.isEmpty() ? 0 : titles(lines, cells, options);
    List<CsvRecord> table = lines.subList(titles, lines.size());
    long score = plain.isEmpty() ? 0 : frequency(sizes, cells) - strays;
    return new FirstRecords(dialect, lines.subList(0, titles), table, cells, score);
  }

  private static boolean isRemark(CsvRecord line) {
    return line.cell(0).matches(line.filledWidth() == 1 ? "(?s)#([#\\s].*)?" : "(?s)#[#\\s].*");
  }

  /** The lines above the table: comments, then mostly empty rows of words if a header follows. */
  private static int titles(List<CsvRecord> lines, int cells, CsvOptions options) {
    if (Boolean.FALSE.equals(options.header())) {
      return 0;
    }
    int remarks = 0;
    while (isRemark(lines.get(remarks)) && lines.get(remarks).filledWidth() < Math.max(2, cells)) {
      remarks++;
    }
    boolean isList = lines.stream().skip(remarks).allMatch(line -> line.filledWidth() == 1);
    int end = remarks;
    while (end < lines.size() - 1 && isTitle(lines.get(end), lines.get(end + 1), cells, isList)) {
      end++;
    }
    FirstRecordKind header =
        end == remarks
            ? FirstRecordKind.NONE
            : FirstRecordKind.of(lines.subList(end, lines.size()), options);
    boolean isFull = lines.get(end).filledWidth() >= (isList ? 1 : Math.max(2, cells - 1));
    boolean isSetApart = end > 0 && lines.get(end).number() > lines.get(end - 1).number() + 1;
    boolean isLikely =
        header == FirstRecordKind.LIKELY && (isSetApart || lines.get(remarks).size() > 1);
    return isFull && (header == FirstRecordKind.SURE || isLikely) ? end : remarks;
  }

  /** A single word may as well be an entry of a list, unless an empty row follows. */
  private static boolean isTitle(CsvRecord line, CsvRecord next, int cells, boolean isList) {
    List<String> filled = line.cells().stream().filter(cell -> !cell.isBlank()).toList();
    boolean isSparse = filled.size() == 1 || (line.size() == cells && 2 * filled.size() <= cells);
    boolean isLast = next.number() > line.number() + 1 || (!isList && next.filledWidth() > 1);
    Predicate<String> isWords =
        cell -> cell.strip().contains(" ") || (isLast && CellShape.of(cell) == CellShape.NAME);
    return isSparse && !line.isBlank(0) && filled.stream().allMatch(isWords);
  }

  /** With the escape that splits the text most evenly. */
  static FirstRecords best(String text, String delimiter, CsvOptions options) {
    char quote = options.quote();
    boolean isExported = Boolean.TRUE.equals(options.exported());
    boolean isSpaced =
        !isExported && options.delimiter() == null && isSpaced(text, delimiter, quote);
    char other = !isExported && text.contains("\\" + quote) ? '\\' : quote;
    return (options.escape() == null
            ? Stream.of(quote, other).distinct()
            : Stream.of(options.escape()))
        .map(escape -> of(text, new CsvDialect(delimiter, escape, isSpaced, isExported), options))
        .max(Comparator.comparingLong(FirstRecords::score))
        .orElseThrow();
  }

  /** Whether a space, a quote or nothing follows every delimiter outside of quotes. */
  private static boolean isSpaced(String text, String delimiter, char quote) {
    if (!",;".contains(delimiter) || !text.contains(delimiter + " ")) {
      return false;
    }
    String bare = text.replaceAll("\\Q%1$c\\E[^\\Q%1$c\\E]*+\\Q%1$c\\E".formatted(quote), "\n");
    return bare.contains(delimiter + " ")
        && !Pattern.compile(delimiter + "[^ \r\n,;]").matcher(bare).find();
  }

  /**
   * If the first row looks like a header, later rows of another width are errors, not ambiguity.
   */
  boolean isTable() {
    List<String> first = table.isEmpty() ? List.of() : table.get(0).cells();
    return first.size() > 1
        && (cells > 1 || first.stream().allMatch(cell -> CellShape.of(cell) == CellShape.NAME));
  }
}
