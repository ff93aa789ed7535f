package dev.skipstone.io.format.csv;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.format.FileStreams;
import dev.skipstone.io.storage.FileInfo;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where the table is in a file, as its first records show.
 *
 * @param header the cells above the rows; empty if there are none
 * @param width the number of columns; 0 for an empty file
 * @param firstLine where the rows start, counted from 1
 */
record CsvLayout(String delimiter, List<String> header, int width, long firstLine) {
  private static final List<String> DELIMITERS = List.of(",", "\t", ";", "|");
  private static final int SAMPLE_RECORDS = 500;
  private static final int MOST_TITLE_ROWS = 12;

  /** The first records as one delimiter splits them, and their most common number of cells. */
  private record Split(String delimiter, List<CsvRecord> records, int cells, long agreeing) {}

  static CsvLayout of(FileInfo file, CsvOptions options, Headers headers, Context context) {
    Split split = bestSplit(file, options, context);
    List<CsvRecord> records = split.records();
    if (records.isEmpty()) {
      return new CsvLayout(split.delimiter(), List.of(), 0, Long.MAX_VALUE);
    }
    // A spreadsheet pads every row to the widest cell that it ever held.
    int filled =
        records.stream()
            .filter(record -> record.getFieldCount() == split.cells())
            .mapToInt(Records::filledWidth)
            .max()
            .orElse(0);
    if (options.skip() == null && !Boolean.FALSE.equals(options.header())) {
      records = records.subList(titleRows(records, filled, headers), records.size());
    }
    CsvRecord first = records.get(0);
    Boolean stated = options.header();
    boolean hasHeader = stated != null ? stated : headers.startWithOne(records, filled);
    if (!hasHeader) {
      int cells =
          options.pads()
              ? records.stream().mapToInt(CsvRecord::getFieldCount).max().orElse(0)
              : Math.max(filled, Math.min(split.cells(), options.names().size()));
      return new CsvLayout(split.delimiter(), List.of(), cells, first.getStartingLineNumber());
    }
    int width = Math.max(Records.filledWidth(first), Math.min(filled, first.getFieldCount()));
    return new CsvLayout(
        split.delimiter(),
        first.getFields().subList(0, width).stream().map(String::strip).toList(),
        width,
        first.getStartingLineNumber() + 1);
  }

  /** Rows count as a title only if they are mostly empty and a full row of names follows. */
  private static int titleRows(List<CsvRecord> records, int width, Headers headers) {
    for (int row = 0; width > 1 && row < Math.min(MOST_TITLE_ROWS, records.size()); row++) {
      CsvRecord record = records.get(row);
      long filled = record.getFields().stream().filter(cell -> !cell.isBlank()).count();
      boolean isSparse =
          record.getFieldCount() < width || (filled <= width / 2 && !record.getField(0).isBlank());
      if (!isSparse) {
        List<CsvRecord> rest = records.subList(row, records.size());
        boolean isSetApart =
            row > 0
                && (width > 2
                    || records.get(0).getFieldCount() < width
                    || record.getStartingLineNumber() > row + 1
                    || headers.differInType(rest, width));
        return isSetApart
                && filled >= width - 1
                && headers.areNames(record)
                && headers.startWithOne(rest, width)
            ? row
            : 0;
      }
    }
    return 0;
  }

  private static Split bestSplit(FileInfo file, CsvOptions options, Context context) {
    Long skip = options.skip();
    long firstLine = skip == null ? 1 : Math.min(skip, Long.MAX_VALUE - 1) + 1;
    String stated = options.delimiter();
    if (stated != null || options.columns().size() == 1) {
      try (Records records =
          Records.open(
              file,
              stated == null ? Records.UNUSED_DELIMITER : stated,
              firstLine,
              options,
              context)) {
        return split(records, stated == null ? Records.UNUSED_DELIMITER : stated);
      }
    }
    String start = start(file, firstLine, options, context);
    if (skip == null
        && start.matches("(?s)sep=[,;|\t][\r\n].*")) { // Excel's way to name the delimiter.
      String named = start.substring(4, 5);
      return split(new Records(file, new StringReader(start), named, 2, options), named);
    }
    List<Split> splits = new ArrayList<>();
    for (String delimiter :
        Stream.concat(DELIMITERS.stream(), Stream.of(Records.UNUSED_DELIMITER)).toList()) {
      splits.add(
          split(
              new Records(file, new StringReader(start), delimiter, firstLine, options),
              delimiter));
    }
    Split whole = splits.remove(splits.size() - 1);
    // Failing all else, a first row that splits like a header makes the rows that do not an error,
    // not a guess.
    return splits.stream()
        .filter(split -> split.cells() > 1)
        .max(Comparator.comparingLong(Split::agreeing).thenComparingInt(Split::cells))
        .or(
            () ->
                splits.stream()
                    .filter(
                        split ->
                            !split.records().isEmpty()
                                && split.records().get(0).getFieldCount() > 1
                                && split.records().get(0).getFields().stream()
                                    .allMatch(Headers::isWord))
                    .findFirst())
        .orElseGet(
            () ->
                whole.records().isEmpty() && !start.isBlank() && skip == null
                    ? unsplittable(file, options, context)
                    : whole);
  }

  /** Reads the file itself, so that whatever is wrong with its first record is reported. */
  private static Split unsplittable(FileInfo file, CsvOptions options, Context context) {
    try (Records records = Records.open(file, ",", 1, options, context)) {
      CsvRecord first = records.next();
      return first == null
          ? new Split(",", List.of(), 0, 0)
          : new Split(",", List.of(first), first.getFieldCount(), 1);
    }
  }

  /** Whole lines from the start, so that every delimiter is tried on one read. */
  private static String start(FileInfo file, long firstLine, CsvOptions options, Context context) {
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[1 << 13];
    try (Reader in = FileStreams.text(file, options.charset(), context)) {
      for (long lines = 0; lines - SAMPLE_RECORDS < firstLine && text.length() < 1 << 24; ) {
        int count = in.read(buffer);
        if (count < 0) {
          return text.toString();
        }
        text.append(buffer, 0, count);
        lines +=
            IntStream.range(0, count).filter(i -> buffer[i] == '\n' || buffer[i] == '\r').count();
      }
    } catch (IOException e) {
      throw FileStreams.failure(file, e);
    }
    return text.substring(0, Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1);
  }

  private static Split split(Records in, String delimiter) {
    List<CsvRecord> records = new ArrayList<>();
    try {
      for (CsvRecord record; records.size() < SAMPLE_RECORDS && (record = in.next()) != null; ) {
        records.add(record);
      }
    } catch (SkipstoneException e) {
      // The wrong delimiter, or a sample that ends within quotes. Real damage shows when the rows
      // are read.
      if (e.code() != ErrorCode.INVALID_VALUE || (records.isEmpty() && !in.isSample())) {
        throw e;
      }
    }
    Map<Integer, Long> counts =
        records.stream()
            .collect(Collectors.groupingBy(CsvRecord::getFieldCount, Collectors.counting()));
    return counts.entrySet().stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(common -> new Split(delimiter, records, common.getKey(), common.getValue()))
        .orElse(new Split(delimiter, records, 0, 0));
  }
}
