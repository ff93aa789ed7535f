package dev.skipstone.planner.delta;

import dev.skipstone.io.memory.Cacheable;
import dev.skipstone.io.memory.MetadataCache;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.planner.table.ColumnarFileIndex;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps each table's latest snapshot, and advances it by the commits that have come since. */
final class SnapshotCache {
  /** Past this many new commits, starting again from a checkpoint is likely to read less. */
  private static final int MAX_COMMITS_TO_APPLY = 1000;

  /** Most of the cache. Past it, decoding columns again costs less than being evicted. */
  private static final long MAX_ENTRY_BYTES = Runtime.getRuntime().maxMemory() / 9 * 2;

  private static final long WAIT_NANOS = 2_000_000;

  /** The tables being loaded from scratch, each with its cache scope. */
  private static final Set<List<Object>> LOADING = ConcurrentHashMap.newKeySet();

  /** An entry remembers what it weighed, since a snapshot grows as columns are decoded. */
  private record Entry(DeltaSnapshot snapshot, int decodedColumns, long retainedBytes)
      implements Cacheable {}

  private SnapshotCache() {}

  static DeltaSnapshot latest(DeltaLog log) {
    RatifiedCommits catalog = log.catalog();
    if (catalog != null) {
      return ratified(log, catalog, catalog.latest());
    }
    while (true) {
      Entry cached = find(log, log.root());
      List<FileInfo> commits = cached == null ? null : log.commitsAfter(cached.snapshot().commit());
      if (cached != null && commits != null && commits.isEmpty()) {
        return keep(log, log.root(), cached, cached.snapshot());
      }
      if (cached != null
          && commits != null
          && commits.size() <= MAX_COMMITS_TO_APPLY
          && !cached.snapshot().files().isFragmented()) {
        return keep(log, log.root(), cached, LogReplay.advance(log, cached.snapshot(), commits));
      }
      DeltaSnapshot loaded = loadOrAwait(log);
      if (loaded != null) {
        return loaded;
      }
    }
  }

  /** Whether a remote table is cached, and this statement may take its check for granted. */
  static boolean isExpected(DeltaLog log) {
    Entry cached =
        log.context().mayExpect() && log.context().storage().isRemote(log.root())
            ? find(log, log.root())
            : null;
    return cached != null && log.commitsAfter(cached.snapshot().commit()) != null;
  }

  /** Null after waiting for another statement's load: many loads at once could fill the heap. */
  private static @Nullable DeltaSnapshot loadOrAwait(DeltaLog log) {
    List<Object> table = List.of(scope(log), log.root());
    if (LOADING.add(table)) {
      try {
        return keep(log, log.root(), null, LogReplay.load(log, log.segment(Optional.empty())));
      } finally {
        LOADING.remove(table);
      }
    }
    while (LOADING.contains(table)) {
      log.context().checkCancelled();
      LockSupport.parkNanos(WAIT_NANOS);
    }
    return null;
  }

  /** What a catalog has ratified never changes, so a version's number is enough to know it by. */
  private static DeltaSnapshot ratified(DeltaLog log, RatifiedCommits catalog, long version) {
    List<Object> key =
        List.of(log.root(), catalog.table(), version == catalog.latest() ? "latest" : version);
    Entry cached = find(log, key);
    DeltaSnapshot known =
        cached == null
                || cached.snapshot().version() > version
                || cached.snapshot().files().isFragmented()
            ? null
            : cached.snapshot();
    List<FileInfo> commits =
        known == null ? List.of() : commitsBetween(log, known.version(), version);
    if (known == null
        || commits.size() != version - known.version()
        || commits.size() > MAX_COMMITS_TO_APPLY) {
      if (log.commit(version) == null) {
        throw log.noSuchVersion(version);
      }
      known = LogReplay.load(log, log.segment(Optional.of(Math.min(version, catalog.published()))));
      commits = commitsBetween(log, known.version(), version);
    }
    return keep(
            log, key, cached, commits.isEmpty() ? known : LogReplay.advance(log, known, commits))
        .ratifiedBy(catalog);
  }

  private static List<FileInfo> commitsBetween(DeltaLog log, long after, long last) {
    return after == last
        ? List.of()
        : log.commitsFrom(after + 1).stream()
            .filter(commit -> DeltaLog.versionOf(commit) <= last)
            .toList();
  }

  static DeltaSnapshot at(DeltaLog log, long version) {
    RatifiedCommits catalog = log.catalog();
    if (catalog != null) {
      return ratified(log, catalog, version);
    }
    FileInfo commit = log.commit(version);
    if (commit == null) {
      throw log.noSuchVersion(version);
    }
    Entry latest = find(log, log.root());
    if (latest != null && latest.snapshot().commit().equals(commit)) {
      return latest.snapshot();
    }
    Entry cached = find(log, commit);
    return keep(
        log,
        commit,
        cached,
        cached != null
            ? cached.snapshot()
            : LogReplay.load(log, log.segment(Optional.of(version))));
  }

  private static @Nullable Entry find(DeltaLog log, Object key) {
    return MetadataCache.find(scope(log), key, Entry.class);
  }

  @SuppressWarnings("ReferenceEquality") // A snapshot is replaced only by another object.
  private static DeltaSnapshot keep(
      DeltaLog log, Object key, @Nullable Entry cached, DeltaSnapshot snapshot) {
    ColumnarFileIndex files = snapshot.files();
    if (cached == null
        || cached.snapshot() != snapshot
        || cached.decodedColumns() != files.decodedColumns()) {
      if (files.retainedBytes() > MAX_ENTRY_BYTES) {
        files.forgetDecodedColumns();
      }
      MetadataCache.put(
          scope(log),
          key,
          Entry.class,
          new Entry(snapshot, files.decodedColumns(), files.retainedBytes()));
    }
    return snapshot;
  }

  private static Object scope(DeltaLog log) {
    return log.context().storage().cacheScope(log.folder());
  }
}
