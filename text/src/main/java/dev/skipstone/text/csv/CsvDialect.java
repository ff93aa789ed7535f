package dev.skipstone.text.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Reader;
import java.util.Iterator;

/**
 * How a file spells its records.
 *
 * @param escape what stands before a quote within quotes
 * @param isSpaced whether a space follows each delimiter
 * @param isExported whether the rules of {@link ExportedCsv} hold
 */
record CsvDialect(String delimiter, char escape, boolean isSpaced, boolean isExported) {
  /** Code points that Unicode keeps out of text, for a file without quotes or delimiters. */
  static final char NO_QUOTE = 0xFFFF;

  static final String NO_DELIMITER = Character.toString(0xFFFE);

  /** Every record, even an empty one, each valid until the next. Throws what the parser throws. */
  Iterator<CsvRecord> parse(Reader text, CsvOptions options) {
    Character comment = options.comment();
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(options.quote())
        .trimWhitespacesAroundQuotes(isSpaced)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowUnclosedQuote(false)
        .skipEmptyLines(false)
        .commentStrategy(comment == null ? CommentStrategy.NONE : CommentStrategy.SKIP)
        .commentCharacter(comment == null ? '\0' : comment)
        .build(
            new Filler(options.skipped(), isSpaced),
            escape == options.quote() ? text : new EscapedQuotes(text, this, options))
        .iterator();
  }

  private static final class Filler extends AbstractBaseCsvCallbackHandler<CsvRecord> {
    private static final int MOST_CELLS = 1 << 14;
    private static final int MOST_LETTERS = 64 << 20;

    private final CsvRecord record = new CsvRecord();
    private final long skipped;
    private final boolean isSpaced;

    Filler(long skipped, boolean isSpaced) {
      this.skipped = skipped;
      this.isSpaced = isSpaced;
    }

    @Override
    protected void handleBegin(long line) {
      record.begin(skipped + line);
    }

    @Override
    protected void handleField(
        int index, char[] letters, int offset, int length, boolean isQuoted) {
      if (index == MOST_CELLS || record.start(index) + length > MOST_LETTERS) {
        throw new CsvParseException(
            "it has more than %d cells or %d characters".formatted(MOST_CELLS, MOST_LETTERS));
      }
      int space =
          isSpaced && index > 0 && !isQuoted && length > 0 && letters[offset] == ' ' ? 1 : 0;
      record.add(letters, offset + space, length - space, isQuoted);
    }

    @Override
    protected void handleEmpty() {
      record.add(record.letters(), 0, 0, false);
    }

    @Override
    protected CsvRecord buildRecord() {
      return record;
    }
  }

  /** In an export, a record without values is a row of nulls. */
  boolean isRow(CsvRecord line) {
    return isExported || line.filledWidth() > 0;
  }
}
