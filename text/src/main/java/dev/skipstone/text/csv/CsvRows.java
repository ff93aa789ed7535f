package dev.skipstone.text.csv;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.text.Notation;
import dev.skipstone.text.RowReader;
import dev.skipstone.text.TextPart;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of one file. */
final class CsvRows extends RowReader {
  /** A wanted column, whose {@code position} is -1 if the file lacks it. */
  record Cell(String name, int position, Notation notation) {}

  private static final Pattern TOTAL = Pattern.compile("(?i)\\s*(grand )?totals?:?\\s*");

  private final TextPart part;
  private final CsvRecordReader records;
  private final int width;
  private final List<Cell> cells;
  private final CsvOptions options;
  private final Context context;
  private final CsvDialect dialect;
  private final LongConsumer dropped;
  private boolean mayHaveEscapes;
  private final CellReader[] readers;
  private CsvRecord current = new CsvRecord();

  /** The last row, if it looks like one of totals. */
  private @Nullable CsvRecord last;

  CsvRows(
      TextPart part,
      CsvLayout layout,
      int width,
      List<Cell> cells,
      CsvOptions options,
      LongConsumer dropped,
      Context context) {
    super(cells.stream().map(cell -> cell.notation().type()).toList(), context);
    this.part = part;
    this.records = layout.rows(part, options);
    this.dialect = layout.dialect();
    this.dropped = dropped;
    this.mayHaveEscapes =
        options.escape() == null && dialect.escape() == options.quote() && !dialect.isExported();
    this.width = width;
    this.cells = cells;
    this.readers =
        cells.stream().map(cell -> new CellReader(cell.notation())).toArray(CellReader[]::new);
    this.options = options;
    this.context = context;
  }

  static boolean fits(CsvRecord line, int width, CsvOptions options) {
    return line.size() < width ? options.pads() : line.filledWidth() <= width;
  }

  @Override
  protected long read(@Nullable Object[] row) {
    for (CsvRecord line; (line = records.next()) != null; ) {
      if (convert(line, row)) {
        current = line;
        last = isTotal(line) ? line.copy() : null;
        return records.bytes();
      }
    }
    if (last != null && part.isLast() && !dialect.isExported()) {
      warn(last, "looks like a row of totals, and is read as any other. Filter it out if it is.");
      last = null;
    }
    return -1;
  }

  @Override
  protected void append(int column, @Nullable Object value, VectorBuilder out) {
    if (CellReader.UNBOXED.equals(value)) {
      readers[column].appendUnboxed(current, cells.get(column).position(), out);
    } else {
      out.appendValue(value);
    }
  }

  private static boolean isTotal(CsvRecord line) {
    int first = line.length(0) < "total".length() ? 0 : line.letters()[0];
    return first != 0
        && (first <= ' ' || "tTgG".indexOf(first) >= 0)
        && TOTAL.matcher(line.cell(0)).matches();
  }

  /** False if the record is dropped. */
  private boolean convert(CsvRecord line, @Nullable Object[] row) {
    if (!fits(line, width, options)) {
      return drop(line, () -> misfit(line));
    }
    for (int i = 0; i < row.length; i++) {
      Cell cell = cells.get(i);
      int at = cell.position();
      boolean isQuoted = at >= 0 && line.isQuoted(at);
      if (at < 0
          || at >= line.size()
          || (options.isNull(line, at)
              && !(isQuoted && dialect.isExported() && options.nulls().isEmpty()))) {
        row[i] = null;
        continue;
      }
      boolean mayBeGuarded =
          dialect.isExported() && line.length(at) > 0 && line.letters()[line.start(at)] == '\'';
      row[i] =
          mayBeGuarded
              ? cell.notation().parse(ExportedCsv.unguard(line, at, dialect))
              : readers[i].read(line, at);
      if (row[i] == null && !line.cell(at).isBlank()) {
        return drop(line, () -> misfit(line, cell));
      }
      if (isQuoted && mayHaveEscapes && line.cell(at).contains("\\")) {
        checkBackslashes(line, line.cell(at));
      }
    }
    return true;
  }

  /** Spark doubles every backslash within quotes, and never a quote. */
  private void checkBackslashes(CsvRecord line, String text) {
    mayHaveEscapes = false;
    if (!text.replace("\\\\", "").contains("\\") && text.indexOf(options.quote()) < 0) {
      warn(
          line,
          "has doubled backslashes within quotes, which are kept. Pass escape => '\\' if Spark wrote the file, or escape => '' if not.");
    }
  }

  private void warn(CsvRecord line, String problem) {
    List<String> key = List.of(part.file().path(), problem);
    if (!context.hasWarned(key)) {
      String message =
          "Line " + part.lineInFile(line.number()) + " of " + part.file().path() + " " + problem;
      context.warn(key, () -> message);
    }
  }

  private boolean drop(CsvRecord line, Supplier<SkipstoneException> otherwise) {
    if (!options.ignoresErrors()) {
      throw otherwise.get();
    }
    dropped.accept(line.number());
    return false;
  }

  private SkipstoneException misfit(CsvRecord line) {
    return ErrorCode.INVALID_VALUE.error(
        "Line %d of %s has %d cells, but the table has %d columns. Correct the line, or pass %s, another delim or escape, or ignore_errors => true to drop such lines.",
        part.lineInFile(line.number()),
        part.file().path(),
        line.size(),
        width,
        line.size() < width ? "null_padding => true" : "skip => n for lines above the header");
  }

  private SkipstoneException misfit(CsvRecord line, Cell cell) {
    return ErrorCode.INVALID_VALUE.error(
        "Cannot read '%s' as %s in column %s of %s (line %d). Correct it, or pass types => {'%3$s': 'VARCHAR'}, nullstr for a missing value, or sample_size => -1 to infer types from every row.",
        ValueText.abbreviate(line.cell(cell.position())),
        cell.notation().type(),
        cell.name(),
        part.file().path(),
        part.lineInFile(line.number()));
  }

  @Override
  protected void closeInput() {
    records.close();
  }
}
