package dev.skipstone.io.parquet.column;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes chosen rows of one column chunk, front to back, skipping whatever lies between. */
public interface ColumnReader extends AutoCloseable {
  /**
   * The dictionary, if every page is known to use it: the very object that {@link #read} will then
   * use, with a null entry if a row may be null.
   */
  @Nullable FlatVector dictionary();

  /**
   * The rows {@code base + positions[0..count)}, which ascend and follow those of the last call.
   * {@code base} counts from the start of the file, and positions are below {@link Batch#MAX_ROWS}.
   * The result is valid until the next call.
   */
  Vector read(long base, int[] positions, int count);

  /**
   * As {@link #read}, but gives up rather than gather more than about so many bytes of one leaf.
   *
   * @return null if it gave up, after which the reader can only be closed
   */
  default @Nullable Vector readWithin(long mostBytes, long base, int[] positions, int count) {
    return read(base, positions, count);
  }

  /**
   * The rows that reading one row would decompress along with it, as far as that is known. The row
   * follows those of the last call, and so must the rows that are read next.
   */
  default RowRanges pageAround(long row) {
    return RowRanges.of(row, row + 1);
  }

  /** The index of the first of {@code positions[from..count)} that is at or past a limit. */
  static int endOf(long limit, int[] positions, int from, int count) {
    if (positions[count - 1] < limit) {
      return count;
    }
    int found = Arrays.binarySearch(positions, from, count, (int) limit);
    return found >= 0 ? found : -found - 1;
  }

  /** The data pages decoded so far. */
  int pagesRead();

  /** The chunk's data pages, as far as known without further reads. */
  int pageCount();

  /** Returns the buffers for reuse. */
  @Override
  void close();
}
