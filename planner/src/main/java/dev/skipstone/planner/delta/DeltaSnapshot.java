package dev.skipstone.planner.delta;

import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.StoredField;
import dev.skipstone.planner.table.ColumnarFileIndex;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import java.util.List;
import java.util.Map;

/**
 * One version of a Delta table.
 *
 * @param commit the version's commit file, by which a cached snapshot is known to be still true
 * @param clustering the stored names that lead to each clustering column
 */
record DeltaSnapshot(
    String location,
    FileInfo commit,
    DeltaProtocol protocol,
    DeltaMetadata metadata,
    List<List<String>> clustering,
    ColumnarFileIndex files)
    implements Snapshot {
  @Override
  public TableRef ref() {
    return new TableRef(
        DeltaFormat.NAME, List.of(location), Map.of("version", Long.toString(version())));
  }

  @Override
  public String id() {
    return metadata.id();
  }

  @Override
  public long version() {
    return DeltaLog.versionOf(commit);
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
}
