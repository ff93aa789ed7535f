package dev.skipstone.delta;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.delta.log.Action;
import dev.skipstone.delta.log.LogFiles;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.planner.predicate.BoundsEvidence;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.table.ColumnarFileIndex;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a Delta table.
 *
 * @param commit the version's commit file, by which a cached snapshot is known to be still true
 * @param clustering the stored names that lead to each clustering column
 * @param catalog null unless the table is read through the catalog that manages it
 */
public record DeltaSnapshot(
    String location,
    FileInfo commit,
    DeltaProtocol protocol,
    DeltaMetadata metadata,
    List<List<String>> clustering,
    ColumnarFileIndex files,
    GeneratedPartitions generated,
    @Nullable RatifiedCommits catalog)
    implements Snapshot {
  DeltaSnapshot ratifiedBy(RatifiedCommits commits) {
    return new DeltaSnapshot(
        location, commit, protocol, metadata, clustering, files, generated, commits);
  }

  /**
   * This version as a connection in a time zone reads it. The {@code generated} bounds stay: they
   * allow for any zone already.
   */
  @SuppressWarnings("ReferenceEquality")
  DeltaSnapshot in(ZoneId zone) {
    ColumnarFileIndex zoned = files.readBy(metadata.partitioning().in(zone));
    return zoned == files
        ? this
        : new DeltaSnapshot(
            location, commit, protocol, metadata, clustering, zoned, generated, catalog);
  }

  @Override
  public Evidence hiddenPartitions() {
    return new BoundsEvidence(generated);
  }

  public Action protocolAction() {
    return new Action("protocol", protocol.action());
  }

  public Action metadataAction() {
    return new Action("metaData", metadata.action());
  }

  /** Whether the log still holds this version's commit, and every one since. */
  public boolean isInLog(Context context) {
    return new DeltaLog(location, context).continuesFrom(commit);
  }

  @Override
  public TableRef ref() {
    String number = Long.toString(version());
    return new TableRef(
        DeltaFormat.NAME,
        List.of(location),
        catalog == null
            ? Map.of("version", number)
            : Map.of("version", number, RatifiedCommits.OPTION, catalog.toText()));
  }

  @Override
  public String id() {
    return metadata.id();
  }

  @Override
  public long version() {
    return LogFiles.versionOf(commit);
  }

  @Override
  public List<StoredField> columns() {
    return metadata.columns();
  }

  @Override
  public List<StoredField> partitionColumns() {
    return metadata.partitioning().columns();
  }

  @Override
  public Map<String, String> properties() {
    return metadata.properties();
  }

  @Override
  public List<Map<String, @Nullable Object>> history(long limit, Context context) {
    return LogDescriptions.history(this, limit, context);
  }

  @Override
  public @Nullable Added addedSince(long commitOrder, Context context) {
    return AddedFiles.since(commitOrder, this, context);
  }

  @Override
  public Map<String, @Nullable Object> details(Context context) {
    return LogDescriptions.details(this, context);
  }
}
