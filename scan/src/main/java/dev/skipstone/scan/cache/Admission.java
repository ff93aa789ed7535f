package dev.skipstone.scan.cache;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides what one scan keeps of the chunks that it is the first to read. Encoding adds a fifth or
 * more to reading a local file, which is wasted on what is read only once. So a scan keeps a little
 * at once, and the rest waits for a second use.
 */
final class Admission {
  /** Of the files' bytes. */
  private static final long FIRST_USE_BYTES = 16 << 20;

  private final AtomicLong admitted = new AtomicLong();

  /** Whether to keep what is decoded of so many rows of a chunk. */
  static boolean admits(CachedColumn column, long rows) {
    if (column.chunk.isRefused) {
      column.explain(CachedColumn.TOO_LARGE);
      return false;
    }
    if (column.isWantedAtOnce() || column.wasUsedBefore()) {
      return true;
    }
    if (column.isTested && column.stored.hasBloom(column.rowGroup)) {
      return false; // A lookup that has got past the bloom filter, and must stay quick.
    }
    return needsBounds(column)
        || column
            .context
            .attachment(Admission.class, context -> new Admission())
            .take(column.storedBytes(rows));
  }

  /** Compressed text is no quicker to read than a local file, so it must have another use. */
  static boolean mayCompress(CachedColumn column) {
    return column.isRemote() || needsBounds(column);
  }

  /** Whether only the blocks' bounds can let the next query skip within the row group. */
  private static boolean needsBounds(CachedColumn column) {
    return column.isTested && column.stored.pages(column.rowGroup) == null;
  }

  private boolean take(long bytes) {
    return bytes <= FIRST_USE_BYTES && admitted.addAndGet(bytes) <= FIRST_USE_BYTES;
  }
}
