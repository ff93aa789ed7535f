package dev.skipstone.io.format.csv;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.format.FileStreams;
import dev.skipstone.io.storage.FileInfo;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The records of a file, without the empty ones. */
final class Records implements AutoCloseable {
  /** Code points that Unicode keeps out of text, for a file without quotes or delimiters. */
  static final char UNUSED_QUOTE = 0xFFFF;

  static final String UNUSED_DELIMITER = Character.toString(0xFFFE);

  private final FileInfo file;
  private final Reader text;
  private final Iterator<CsvRecord> records;
  private final long firstLine;
  private long line;

  Records(FileInfo file, Reader text, String delimiter, long firstLine, CsvOptions options) {
    this.file = file;
    this.text = text;
    this.firstLine = firstLine;
    var builder =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .quoteCharacter(options.quote())
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false);
    Character comment = options.comment();
    builder
        .commentStrategy(comment == null ? CommentStrategy.NONE : CommentStrategy.SKIP)
        .commentCharacter(comment == null ? '\0' : comment);
    try {
      this.records = builder.ofCsvRecord(text).iterator();
    } catch (IllegalArgumentException e) {
      close();
      throw ErrorCode.INVALID_ARGUMENT
          .error(
              "Cannot read %s: delim, quote and comment must differ. Change one of them.",
              file.path())
          .causedBy(e);
    }
  }

  static Records open(
      FileInfo file, String delimiter, long firstLine, CsvOptions options, Context context) {
    try {
      return new Records(
          file, FileStreams.text(file, options.charset(), context), delimiter, firstLine, options);
    } catch (IOException e) {
      throw FileStreams.failure(file, e);
    }
  }

  @Nullable CsvRecord next() {
    try {
      while (records.hasNext()) {
        CsvRecord record = records.next();
        line = record.getStartingLineNumber();
        if (line >= firstLine && filledWidth(record) > 0) {
          return record;
        }
      }
      return null;
    } catch (UncheckedIOException | CsvParseException e) {
      Throwable cause = e;
      while (cause.getCause() != null && !(cause instanceof SkipstoneException)) {
        cause = cause.getCause();
      }
      if (cause instanceof SkipstoneException own) {
        throw own;
      }
      throw cause instanceof IOException
          ? FileStreams.failure(file, cause)
          : ErrorCode.INVALID_VALUE
              .error(
                  "Cannot read the record of %s after line %d: %s. Check its quotes, or pass quote => '' if the file uses none.",
                  file.path(), line, cause.getMessage())
              .causedBy(e);
    }
  }

  /** Whether the text is only the start of the file. */
  boolean isSample() {
    return text instanceof StringReader;
  }

  /** The number of cells up to the last that is not blank. */
  static int filledWidth(CsvRecord record) {
    int width = record.getFieldCount();
    while (width > 0 && record.getField(width - 1).isBlank()) {
      width--;
    }
    return width;
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw FileStreams.failure(file, e);
    }
  }
}
