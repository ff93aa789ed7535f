package dev.skipstone.scan.cache;

import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.type.Layout;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides what one scan keeps of the chunks that it is the first to read. Encoding adds a fifth or
 * more to reading a local file, which is wasted on what is read only once. So a scan keeps a little
 * at once, and the rest waits for a second use.
 */
final class Admission {
  /** Of the files' bytes. */
  private static final long FIRST_USE_BYTES = 16 << 20;

  /**
   * Text that the file holds this tightly may have to be compressed again, which costs far more.
   */
  private static final int TIGHT_RATIO = 3;

  private static final long SMALL_TEXT_BYTES = 256 << 10;

  private final AtomicLong admitted = new AtomicLong();

  /** Whether to keep what is decoded of so many rows of a chunk. */
  static boolean admits(CachedColumn column, long rows) {
    if (column.isWantedAtOnce() || column.wasUsedBefore()) {
      return true;
    }
    ParquetColumn stored = column.stored;
    int group = column.rowGroup;
    if (stored.hasBloom(group) && column.isTested) {
      return false; // A lookup that has got past the bloom filter, and must stay quick.
    }
    if (column.isTested && stored.pages(group) == null) {
      return true; // Only the blocks' bounds can let the next query skip within the row group.
    }
    Layout layout = column.type.layout();
    boolean isCostly =
        layout != Layout.LONG
            && layout != Layout.DOUBLE
            && stored.plainBytes(group)
                > Math.max(SMALL_TEXT_BYTES, TIGHT_RATIO * stored.storedBytes(group));
    return !isCostly
        && column
            .context
            .attachment(Admission.class, context -> new Admission())
            .take(column.storedBytes(rows));
  }

  private boolean take(long bytes) {
    return bytes <= FIRST_USE_BYTES && admitted.addAndGet(bytes) <= FIRST_USE_BYTES;
  }
}
