package dev.skipstone.iceberg;

import dev.skipstone.iceberg.metadata.Locations;
import dev.skipstone.iceberg.metadata.MetadataFile;
import dev.skipstone.iceberg.metadata.StorageFileIo;
import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.memory.Cacheable;
import dev.skipstone.io.memory.MetadataCache;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.ValueText;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens snapshots through the cache. A metadata file never changes, so it is all that is checked.
 */
final class Snapshots {
  private static final String MOVED = "allow_moved_paths";
  private static final List<String> OPTIONS =
      Stream.concat(Travel.OPTIONS.stream(), Stream.of(MOVED)).toList();

  /** A table has one entry for each set of options, which its next commit replaces. */
  private record Key(String table, String location, Map<String, String> options) {}

  /** An entry remembers what it weighed, since a snapshot grows as columns are decoded. */
  private record Entry(IcebergSnapshot snapshot, int decodedColumns, long retainedBytes)
      implements Cacheable {}

  private Snapshots() {}

  static Snapshot open(TableRef table, Context context) {
    table.requireOptionsAmong(OPTIONS, IcebergFormat.FUNCTION);
    if (table.locations().size() != 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "iceberg_scan takes one path, but was given %d. Combine tables with UNION ALL.",
          table.locations().size());
    }
    MetadataFile metadata = MetadataFile.at(table.locations().get(0), context);
    Object scope = context.storage().cacheScope(metadata.file().path());
    Key key = new Key(metadata.uuid(), metadata.table().location(), table.options());
    Entry cached = MetadataCache.find(scope, key, Entry.class);
    boolean isCurrent =
        cached != null && cached.snapshot().metadata().file().equals(metadata.file());
    IcebergSnapshot snapshot =
        cached != null && isCurrent
            ? cached.snapshot()
            : StorageFileIo.decode(
                "table of",
                metadata.file().path(),
                () ->
                    load(
                        metadata,
                        table.options(),
                        cached == null ? null : cached.snapshot().live(),
                        context));
    int decoded = snapshot.files().decodedColumns();
    if (cached == null || !isCurrent || cached.decodedColumns() != decoded) {
      MetadataCache.put(
          scope,
          key,
          Entry.class,
          new Entry(snapshot, decoded, snapshot.live().retainedBytes() + metadata.retainedBytes()));
    }
    return snapshot;
  }

  private static IcebergSnapshot load(
      MetadataFile metadata,
      Map<String, String> options,
      @Nullable LiveFiles earlier,
      Context context) {
    Travel state = Travel.of(metadata, options, context);
    boolean isMoved =
        ValueText.parse(
                options.getOrDefault(MOVED, "false"), DataType.Primitive.BOOLEAN, ZoneOffset.UTC)
            .equals(1L);
    return new IcebergSnapshot(
        new TableRef(IcebergFormat.NAME, List.of(metadata.file().path()), options),
        metadata,
        state.snapshot() == null ? -1 : state.snapshot().snapshotId(),
        LiveFiles.of(
            metadata, state, Locations.of(metadata, isMoved, context.storage()), earlier, context));
  }
}
