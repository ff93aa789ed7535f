package dev.skipstone.scan.cache;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides what a scan keeps of a chunk. Encoding adds a fifth or more to reading a local file,
 * which is wasted on what is read only once. So a scan keeps a little at once, and the rest waits
 * until earlier statements have decoded about as much of the chunk as this one is going to.
 */
final class Admission {
  /** Of the files' bytes. */
  private static final long FIRST_USE_BYTES = 2 << 20;

  private final AtomicLong admitted = new AtomicLong();

  /** What is kept. */
  enum Verdict {
    NOTHING,
    /** The dictionary, and pages that an earlier statement needed too. */
    REPEATS,
    ALL
  }

  /** For a scan of so many rows of a chunk. */
  static Verdict judge(CachedColumn column, long rows) {
    if (column.chunk.refusal != null) {
      column.explain(column.chunk.refusal.reason());
      return Verdict.NOTHING;
    }
    if (column.isWantedAtOnce()
        || (column.wasUsedBefore() && 2 * column.use.earlierPasses >= column.shareOf(rows))) {
      return Verdict.ALL;
    }
    // A lookup that has got past the bloom filter must stay quick.
    boolean isLookup = column.isTested && column.stored.hasBloom(column.rowGroup);
    if (!isLookup
        && (needsBounds(column)
            || column
                .context
                .attachment(Admission.class, context -> new Admission())
                .take(column.storedBytes(rows)))) {
      return Verdict.ALL;
    }
    return column.wasUsedBefore() ? Verdict.REPEATS : Verdict.NOTHING;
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
