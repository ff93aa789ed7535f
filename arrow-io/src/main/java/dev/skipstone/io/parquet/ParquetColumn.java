package dev.skipstone.io.parquet;

import dev.skipstone.core.zone.Bounds;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.storage.ByteRange;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of an open file. Nothing is fetched until asked for, and metadata only once. */
public interface ParquetColumn {
  /**
   * The pages of a chunk.
   *
   * @param firstRows each page's first row in the file, and last the end of the row group
   */
  record Pages(long[] firstRows, Bounds bounds) {}

  /** One zone per row group. */
  Bounds rowGroupBounds();

  /** The page index of a chunk, or null if it has none. */
  default @Nullable Pages pages(int rowGroup) {
    return null;
  }

  /** False only if a bloom filter proves that the chunk holds none of the values. */
  default boolean mayContainAny(int rowGroup, List<Object> values) {
    return true;
  }

  default boolean hasBloom(int rowGroup) {
    return false;
  }

  /**
   * Announces that these row groups' blooms will be probed, so a remote store fetches them at once.
   */
  default void prefetchBlooms(BitSet rowGroups) {}

  /** Whether every page of the chunk is known to use its dictionary. Costs no read. */
  default boolean isDictionaryEncoded(int rowGroup) {
    return false;
  }

  /** The compressed size of the chunks of all leaves below this column. */
  long storedBytes(int rowGroup);

  /** Their size once decompressed, as the footer states it. */
  long plainBytes(int rowGroup);

  /** The bytes that a {@link #reader} of these rows would announce. It may fetch offset indexes. */
  List<ByteRange> ranges(int rowGroup, RowRanges rows);

  /**
   * Starts reading a chunk; no byte is fetched before the reader's first use.
   *
   * @param rows a superset of the rows that will be asked for, so that reads can be planned
   */
  ColumnReader reader(int rowGroup, RowRanges rows);
}
