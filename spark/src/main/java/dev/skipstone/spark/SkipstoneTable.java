package dev.skipstone.spark;

import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.spark.plan.SkipstoneScanBuilder;
import dev.skipstone.spark.plan.TableColumns;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/** A loaded table. Its columns are fixed; each query sees the latest commit, and only that one. */
final class SkipstoneTable implements SupportsRead {
  private final SourceOptions options;
  private final String location;
  private final TableColumns columns;
  private final Map<QueryPlanningTracker, Snapshot> snapshotsByQuery =
      Collections.synchronizedMap(new WeakHashMap<>());

  SkipstoneTable(SourceOptions options) {
    Snapshot loaded = options.table().open(options.settings().onDriver());
    this.options = options;
    this.location = loaded.location();
    this.columns = new TableColumns(loaded);
  }

  @Override
  public String name() {
    return "skipstone " + location;
  }

  @Override
  @SuppressWarnings("deprecation") // Spark derives columns() from it, with each field's metadata.
  public StructType schema() {
    return columns.schema();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap sameOptions) {
    Option<QueryPlanningTracker> query = QueryPlanningTracker.get();
    Snapshot snapshot =
        query.isEmpty()
            ? reopen()
            : snapshotsByQuery.computeIfAbsent(query.get(), first -> reopen());
    return new SkipstoneScanBuilder(snapshot, columns, options.settings());
  }

  private Snapshot reopen() {
    Snapshot snapshot = options.table().open(options.settings().onDriver());
    columns.requireIn(snapshot);
    return snapshot;
  }
}
