package dev.skipstone.layout.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.parquet.ParquetFile;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column of data files and cuts it into granules of keys. Deleted rows are included, so an
 * entry is right for every version of the table that has the file.
 */
final class GranuleReader {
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

  GranuleReader(ColumnPath column, KeyFinder finder, Keys keys, Context context) {
    this.column = column;
    this.finder = finder;
    this.keys = keys;
    this.context = context;
  }

  /** Reads a file's first {@code mostRows} rows. No granule crosses a row group. */
  void read(ParquetFile file, long mostRows) {
    for (int group = 0; group < file.rowGroupCount(); group++) {
      if (finder.parts().isEmpty()) {
        ColumnValues.forEachVector(file, column, group, mostRows, context, this::add);
      } else {
        ColumnValues.forEachBatch(file, finder.parts(), group, mostRows, context, this::addRows);
      }
      endGranule();
    }
  }

  private void addRows(List<Vector> parts) {
    StructVector struct = new StructVector(parts, null, parts.get(0).size());
    for (int row = 0; row < struct.size(); row++) {
      finder.add(struct, row, keys);
      endRow();
    }
  }

  private void endRow() {
    if (finder.isFull(++rows)) {
      endGranule();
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
        addValues(flat, entry);
        if (isEncoded) {
          seenIn[entry] = granule;
        }
      }
      endRow();
    }
  }

  /** Takes a value that is not null, or all those within a list of them. */
  private void addValues(FlatVector values, int row) {
    if (values instanceof ListVector lists) {
      for (int i = lists.offsets()[row]; i < lists.offsets()[row + 1]; i++) {
        addUnlessNull(lists.elements(), i);
      }
    } else if (values instanceof StructVector struct) {
      addUnlessNull(struct.fields().get(struct.fields().size() - 1), row);
    } else {
      finder.add(values, row, keys);
    }
  }

  private void addUnlessNull(Vector values, int row) {
    if (!values.isNull(row)) {
      addValues(values.flat(), values.flatRow(row));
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
