package dev.skipstone.iceberg;

import dev.skipstone.iceberg.metadata.MetadataFile;
import dev.skipstone.io.type.StoredField;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.table.ColumnarFileIndex;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One snapshot of an Iceberg table under one schema.
 *
 * @param version the snapshot's id, or -1 if the table has none
 */
record IcebergSnapshot(TableRef ref, MetadataFile metadata, long version, LiveFiles live)
    implements Snapshot {
  @Override
  public String location() {
    return live.basis().locations().root();
  }

  @Override
  public String id() {
    return metadata.uuid();
  }

  @Override
  public List<StoredField> columns() {
    return live.basis().columns();
  }

  @Override
  public List<StoredField> partitionColumns() {
    return live.partitions().columns();
  }

  @Override
  public Map<String, String> properties() {
    return metadata.table().properties();
  }

  @Override
  public ColumnarFileIndex files() {
    return live.index();
  }

  @Override
  public Evidence hiddenPartitions() {
    return live.hidden();
  }

  @Override
  public List<Map<String, Object>> history() {
    List<Map<String, Object>> commits = new ArrayList<>();
    for (var snapshot = metadata.table().snapshot(version);
        snapshot != null && commits.size() < metadata.table().snapshots().size();
        snapshot =
            snapshot.parentId() == null ? null : metadata.table().snapshot(snapshot.parentId())) {
      Map<String, Object> commit = new HashMap<>();
      commit.put("version", snapshot.snapshotId());
      commit.put("timestamp", Instant.ofEpochMilli(snapshot.timestampMillis()));
      commit.put("operation", snapshot.operation());
      commit.put("readVersion", snapshot.parentId());
      commit.put("operationMetrics", snapshot.summary());
      commits.add(commit);
    }
    return commits;
  }
}
