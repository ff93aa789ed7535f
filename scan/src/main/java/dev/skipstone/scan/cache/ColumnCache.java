package dev.skipstone.scan.cache;

import dev.skipstone.core.memory.Reclaimable;
import dev.skipstone.core.runtime.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A runtime's cached chunks. Thread-safe; only eviction takes a lock that all share.
 *
 * <p>Free room goes to any chunk. When there is none, a chunk displaces only those that have lain
 * unused since before its own previous use. So a chunk that is read once displaces nothing, and a
 * loop over more than fits keeps the part that it has.
 */
public final class ColumnCache implements Reclaimable {
  private final Map<ChunkKey, CacheEntry> entries = new ConcurrentHashMap<>();
  private final Map<ColumnUse.Name, ColumnUse> uses = new ConcurrentHashMap<>();
  private final AtomicLong bytes = new AtomicLong();
  final RecentUses recent = new RecentUses();

  /** The entries from the least recently used on, as they were when it last ran empty. */
  private final Deque<Victim> victims = new ArrayDeque<>();

  private record Victim(CacheEntry entry, long lastUse) {}

  ColumnCache() {}

  public static ColumnCache of(Context context) {
    ColumnCache cache = (ColumnCache) context.memory().cache();
    return cache != null ? cache : (ColumnCache) context.memory().lendTo(new ColumnCache());
  }

  @Override
  public long retainedBytes() {
    return bytes.get();
  }

  @Override
  public synchronized void shrinkTo(long most) {
    evict(most, Long.MAX_VALUE);
  }

  /** What is held of a chunk, which now counts as used. */
  CachedChunk find(ChunkKey key, long statement) {
    CacheEntry entry = entries.get(key);
    CachedChunk chunk = entry == null ? null : entry.chunk();
    if (entry != null && chunk == null) {
      drop(entry);
    } else if (entry != null && entry.lastUse < statement) {
      entry.lastUse = statement;
    }
    return chunk == null ? CachedChunk.EMPTY : chunk;
  }

  /** Whether so many bytes are free, or can be had from chunks last used before a statement. */
  boolean makeRoom(long wanted, long limit, long usedBefore) {
    long held = bytes.get();
    // Past its limit, it holds what connections with a higher one have put there.
    return held + wanted <= limit
        || (held <= limit
            && wanted <= limit
            && usedBefore > 0
            && evict(limit - wanted, usedBefore));
  }

  /** As {@link #makeRoom}, and takes it. {@link #change} must follow. */
  boolean reserve(long wanted, long limit, long usedBefore) {
    while (makeRoom(wanted, limit, usedBefore)) {
      long held = bytes.get();
      if (held + wanted <= limit && bytes.compareAndSet(held, held + wanted)) {
        return true;
      }
    }
    return false;
  }

  private void release(long reserved) {
    bytes.addAndGet(-reserved);
  }

  /**
   * Adds to a chunk, which may be new, and counts what that takes in place of what was reserved.
   */
  void change(
      CacheEntry entry,
      UnaryOperator<CachedChunk> change,
      long besides,
      long reserved,
      LongSupplier limit) {
    release(reserved - entry.change(change, besides));
    // The limit may have fallen since, or the entry was evicted and takes its dictionaries anew.
    long most = limit.getAsLong();
    if (bytes.get() > most) {
      shrinkTo(most);
    }
  }

  CacheEntry entryFor(
      ChunkKey key, ColumnUse.Name column, String file, double storedBytesPerRow, long statement) {
    CacheEntry entry = entries.get(key);
    if (entry != null) {
      return entry;
    }
    return entries.computeIfAbsent(
        key,
        unused -> {
          ColumnUse use =
              uses.compute(
                  column,
                  (name, known) -> {
                    ColumnUse shared = known != null ? known : new ColumnUse(name, file);
                    shared.entries.incrementAndGet();
                    return shared;
                  });
          return new CacheEntry(key, use, storedBytesPerRow, statement);
        });
  }

  @Nullable ColumnUse useOf(ColumnUse.Name column) {
    return uses.get(column);
  }

  Collection<CacheEntry> entries() {
    return entries.values();
  }

  private synchronized boolean evict(long target, long usedBefore) {
    while (bytes.get() > target) {
      if (victims.isEmpty()) {
        List<Victim> all = new ArrayList<>();
        entries.values().forEach(entry -> all.add(new Victim(entry, entry.lastUse)));
        all.sort(Comparator.comparingLong(Victim::lastUse));
        victims.addAll(all);
      }
      Victim next = victims.peek();
      boolean isCurrent = next != null && next.entry().lastUse == next.lastUse();
      if (next == null || (isCurrent && next.lastUse() >= usedBefore)) {
        return false;
      }
      victims.remove();
      if (isCurrent) {
        drop(next.entry());
      }
    }
    return true;
  }

  void drop(CacheEntry entry) {
    entries.remove(entry.key, entry);
    long freed = entry.drop();
    if (freed >= 0) {
      release(freed);
      uses.computeIfPresent(
          entry.use.name, (name, use) -> use.entries.decrementAndGet() == 0 ? null : use);
    }
  }
}
