package dev.skipstone.scan.cache;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType;
import dev.skipstone.scan.block.BlockBuffers;
import dev.skipstone.scan.block.BlockEncoder;
import dev.skipstone.scan.block.Refusal;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One column of one row group, as one worker sees it through the cache. */
public final class CachedColumn {
  private static final String FULL = "the cache is full. Raise cache_size, or the JVM's -Xmx";

  final ParquetColumn stored;
  final int rowGroup;
  final long firstRow;
  final long endRow;
  final DataType type;
  final BlockBuffers buffers;
  final Context context;

  final RecentUses.Use use;
  private final ColumnCache cache;
  private final ChunkKey key;
  private final ParquetFile file;
  private final String table;
  private final double storedBytesPerRow;

  /** The last other statement that used the chunk, or 0. */
  private final long previousUse;

  /** Whether the filter has a test of it that bounds can judge. */
  boolean isTested;

  /** Held strongly, so that what a read was planned around stays. */
  CachedChunk chunk;

  /** The {@code table} is only for listings. {@code buffers} are the worker's. */
  public CachedColumn(
      String table,
      ParquetFile file,
      ColumnPath path,
      ParquetColumn stored,
      int rowGroup,
      BlockBuffers buffers,
      Context context) {
    this.table = table;
    this.file = file;
    this.stored = stored;
    this.rowGroup = rowGroup;
    this.firstRow = file.firstRow(rowGroup);
    this.endRow = file.firstRow(rowGroup + 1);
    this.storedBytesPerRow = (double) stored.storedBytes(rowGroup) / (double) (endRow - firstRow);
    this.type = path.type();
    this.buffers = buffers.of(path);
    this.context = context;
    this.cache = ColumnCache.of(context);
    this.key = new ChunkKey(file.identity(), path, rowGroup);
    this.chunk = cache.find(key, context.number());
    this.use = cache.recent.note(key.hashCode(), context.number());
    this.previousUse = context.warmsCache() ? context.number() : use.previous;
  }

  /** As {@link ParquetColumn#reader}. */
  public CachingReader reader(RowRanges rows) {
    return new CachingReader(this, rows);
  }

  /** Those of the rows that must come from the file. */
  public RowRanges missing(RowRanges rows) {
    return chunk.blocks.length == 0 ? rows : rows.intersect(chunk.rows().complement());
  }

  /** Every value that the chunk can hold, if the cache knows that. */
  public @Nullable FlatVector dictionary() {
    return chunk.dictionaries.isEmpty() || !stored.isDictionaryEncoded(rowGroup)
        ? null
        : BlockEncoder.entriesOf(chunk.dictionaries.get(0), buffers);
  }

  /** Whether what is read is kept at once: on request, or because it costs a round trip. */
  boolean isWantedAtOnce() {
    return context.warmsCache() || file.isRemote();
  }

  boolean isRemote() {
    return file.isRemote();
  }

  boolean wasUsedBefore() {
    return previousUse > 0;
  }

  /**
   * Notes a use of the page that starts at a row, and returns whether another statement had one.
   */
  boolean notePage(long pageStart) {
    return cache.recent.note(
                31 * key.hashCode() + Long.hashCode(pageStart + 1) * 0x9E3779B1, context.number())
            .previous
        > 0;
  }

  /** Whether there may be room for so many more of its rows, which spares encoding them in vain. */
  boolean hasRoomFor(long rows) {
    boolean hasRoom = cache.makeRoom(storedBytes(rows), limit(), previousUse);
    if (!hasRoom) {
      explain(FULL);
    }
    return hasRoom;
  }

  double shareOf(long rows) {
    return (double) rows / (double) (endRow - firstRow);
  }

  /** The share of the chunk's bytes in the file that so many rows take. */
  long storedBytes(long rows) {
    return Math.round(storedBytesPerRow * (double) rows);
  }

  /** Adds to the chunk, here and in the cache, and returns false if the cache has no room. */
  boolean add(UnaryOperator<CachedChunk> change) {
    CachedChunk before = chunk;
    chunk = change.apply(before);
    return charge(change, 0, Math.max(0, chunk.retainedBytes - before.retainedBytes));
  }

  void refuse(Refusal refusal) {
    var unused = add(held -> held.refused(refusal));
    explain(refusal.reason());
  }

  /** Tells a statement that asked for the column to be cached why it is not. */
  void explain(String reason) {
    if (context.warmsCache()) {
      context.warn("Not all of " + key.column() + " is cached: " + reason + ".");
    }
  }

  /** Counts bytes that a block has come to hold, and returns false if the cache has no room. */
  boolean addBytes(long bytes) {
    return charge(UnaryOperator.identity(), bytes, bytes);
  }

  private boolean charge(UnaryOperator<CachedChunk> change, long besides, long bytes) {
    boolean hasRoom = cache.reserve(bytes, limit(), previousUse);
    if (hasRoom) {
      CacheEntry entry =
          cache.entryFor(key, name(), file.path(), storedBytesPerRow, context.number());
      cache.change(entry, change, besides, bytes, this::limit);
    } else {
      explain(FULL);
    }
    return hasRoom;
  }

  /** Counts rows that came from the cache, and rows that did not. */
  void count(long hits, long misses) {
    context.io().countBytesFromCache(storedBytes(hits));
    ColumnUse counts = cache.useOf(name());
    if (counts != null) {
      counts.hits.add(hits);
      counts.misses.add(misses);
    }
  }

  private ColumnUse.Name name() {
    return new ColumnUse.Name(table, key.column(), file.cacheScope());
  }

  private long limit() {
    return Math.min(context.settings().get(Settings.CACHE_SIZE), context.memory().spareForCache());
  }
}
