package dev.skipstone.layout.index;

import dev.skipstone.io.Context;
import dev.skipstone.io.parquet.ColumnReader;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.DictionaryVector;
import dev.skipstone.io.vector.FlatVector;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.io.zone.RowRanges;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column of data files and cuts it into granules of keys. Deleted rows are included, so an
 * entry is right for every version of the table that has the file.
 */
final class Granulator {
  /** Takes a granule's keys, perhaps more than once each, and then its row count. */
  interface Keys extends LongConsumer {
    void endGranule(int rows);
  }

  private final ColumnPath column;
  private final KeyFinder finder;
  private final Keys keys;
  private final Context context;

  /** For each dictionary entry, the last granule that it was seen in. */
  private int[] seenIn = new int[0];

  private @Nullable FlatVector dictionary;
  private int granule = 1;
  private int rows;

  Granulator(ColumnPath column, KeyFinder finder, Keys keys, Context context) {
    this.column = column;
    this.finder = finder;
    this.keys = keys;
    this.context = context;
  }

  /** Reads a file's first {@code mostRows} rows. No granule crosses a row group. */
  void read(ParquetFile file, long mostRows) {
    for (int group = 0; group < file.rowGroupCount(); group++) {
      forEachVector(file, column, group, mostRows, context, this::add);
      endGranule();
    }
  }

  /** Decodes those rows of a row group that lie before {@code mostRows}. */
  static void forEachVector(
      ParquetFile file,
      ColumnPath column,
      int group,
      long mostRows,
      Context context,
      Consumer<Vector> action) {
    long start = file.firstRow(group);
    long end = Math.min(mostRows, file.firstRow(group + 1));
    if (start >= end) {
      return;
    }
    try (ColumnReader reader = file.column(column).reader(group, RowRanges.of(start, end))) {
      for (long row = start; row < end; row += Batch.MAX_ROWS) {
        context.checkCancelled();
        int count = (int) Math.min(Batch.MAX_ROWS, end - row);
        action.accept(reader.read(row, Batch.everyRow(count), count));
      }
    }
  }

  private void add(Vector values) {
    FlatVector flat = values.flat();
    boolean isEncoded = values instanceof DictionaryVector;
    if (isEncoded && flat != dictionary) {
      dictionary = flat;
      seenIn = new int[flat.size()];
    }
    for (int row = 0; row < values.size(); row++) {
      int entry = values.flatRow(row);
      if (!flat.isNull(entry) && !(isEncoded && seenIn[entry] == granule)) {
        finder.add(flat, entry, keys);
        if (isEncoded) {
          seenIn[entry] = granule;
        }
      }
      if (finder.isFull(++rows)) {
        endGranule();
      }
    }
  }

  private void endGranule() {
    if (rows > 0) {
      finder.flush(keys);
      keys.endGranule(rows);
      rows = 0;
      granule++;
    }
  }
}
