package dev.skipstone.scan.cache;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The cache as one connection may see and change it: only what its own roots and credentials read.
 */
public final class CacheContents {
  private final ColumnCache cache;
  private final Context context;
  private final Map<ColumnUse, Boolean> isVisible = new HashMap<>();

  /**
   * What is held of a table's column.
   *
   * @param storedBytes what those rows take in the table's files
   * @param hitRate the share of the rows read since it was first cached that the cache gave
   */
  public record Column(
      String table, String column, long rows, long bytes, long storedBytes, double hitRate) {}

  public CacheContents(Context context) {
    this.cache = ColumnCache.of(context);
    this.context = context;
  }

  /** By table, and then by column. */
  public List<Column> columns() {
    Map<ColumnUse, long[]> sizes = new HashMap<>();
    for (CacheEntry entry : cache.entries()) {
      CachedChunk chunk = entry.chunk();
      if (chunk == null) {
        cache.drop(entry);
      } else if (!(chunk.refusal != null && chunk.blocks.length == 0) && isVisible(entry.use)) {
        long[] size = sizes.computeIfAbsent(entry.use, use -> new long[3]);
        long rows = chunk.rows().rowCount();
        size[0] += rows;
        size[1] += entry.bytes();
        size[2] += (long) (entry.storedBytesPerRow * (double) rows);
      }
    }
    List<Column> columns = new ArrayList<>();
    sizes.forEach(
        (use, size) -> {
          double hits = use.hits.doubleValue();
          columns.add(
              new Column(
                  use.name.table(),
                  use.name.column().toString(),
                  size[0],
                  size[1],
                  size[2],
                  hits / Math.max(1, hits + use.misses.doubleValue())));
        });
    columns.sort(Comparator.comparing(Column::table).thenComparing(Column::column));
    return columns;
  }

  /** Drops what the connection can see, or everything if it speaks for the whole runtime. */
  public void clear(boolean everything) {
    for (CacheEntry entry : cache.entries()) {
      if (everything || isVisible(entry.use)) {
        cache.drop(entry);
        cache.recent.forget(entry.key.hashCode());
      }
    }
    if (everything) {
      cache.recent.clear();
    }
  }

  private boolean isVisible(ColumnUse use) {
    return isVisible.computeIfAbsent(
        use,
        unused -> {
          try {
            return use.name.scope().equals(Storage.of(context).cacheScope(use.file));
          } catch (SkipstoneException outsideItsRoots) {
            return false;
          }
        });
  }
}
