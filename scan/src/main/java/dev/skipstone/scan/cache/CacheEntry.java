package dev.skipstone.scan.cache;

import java.lang.ref.SoftReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The cache's hold on one chunk. It is soft, because budgets do not count all that fills a heap,
 * and the JVM then drops blocks before it fails an allocation.
 */
final class CacheEntry {
  final ChunkKey key;
  final ColumnUse use;
  final double storedBytesPerRow;

  /** The number of the latest statement that used it. */
  volatile long lastUse;

  private volatile SoftReference<CachedChunk> chunk = new SoftReference<>(CachedChunk.EMPTY);
  private long bytes;
  private boolean isDropped;

  CacheEntry(ChunkKey key, ColumnUse use, double storedBytesPerRow, long statement) {
    this.storedBytesPerRow = storedBytesPerRow;
    this.key = key;
    this.use = use;
    this.lastUse = statement;
  }

  /** Null once it is dropped, by the cache or by the JVM. */
  @Nullable CachedChunk chunk() {
    return chunk.get();
  }

  synchronized long bytes() {
    return bytes;
  }

  /** Returns by how much the entry has grown, counting so many bytes beside the chunk. */
  synchronized long change(UnaryOperator<CachedChunk> change, long besides) {
    CachedChunk before = chunk();
    if (before == null) {
      return 0;
    }
    CachedChunk after = change.apply(before);
    long grown = after.retainedBytes - before.retainedBytes + besides;
    chunk = new SoftReference<>(after);
    bytes += grown;
    return grown;
  }

  /** Returns the bytes that this frees, or -1 if it was dropped before. */
  synchronized long drop() {
    long freed = isDropped ? -1 : bytes;
    isDropped = true;
    chunk.clear();
    bytes = 0;
    return freed;
  }
}
