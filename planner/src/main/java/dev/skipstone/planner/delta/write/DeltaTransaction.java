package dev.skipstone.planner.delta.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.parquet.write.WrittenFile;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.StoredField;
import dev.skipstone.planner.commit.ColumnPaths;
import dev.skipstone.planner.commit.Operation;
import dev.skipstone.planner.commit.Operation.Effect;
import dev.skipstone.planner.commit.Transaction;
import dev.skipstone.planner.delta.DeltaFormat;
import dev.skipstone.planner.delta.StorageEngine;
import dev.skipstone.planner.table.DataFile;
import io.delta.kernel.internal.SnapshotImpl;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.util.FileNames;
import io.delta.kernel.internal.util.VectorUtils;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects a commit's actions, and writes them as the first version that is free. */
final class DeltaTransaction implements Transaction {
  private final String location;
  private final @Nullable SnapshotImpl base;
  private final TableState table;
  private final Operation operation;
  private final Context context;
  private final List<StoredField> columns;
  private final List<StoredField> partitionColumns;
  private final Set<List<String>> statisticsColumns;
  private final String id = UUID.randomUUID().toString();
  private final List<String> actions = new ArrayList<>();
  private final Map<String, Long> metrics = new TreeMap<>();
  private final Set<String> removedNames = new HashSet<>();
  private final UncommittedFiles uncommitted;
  private @Nullable Map<String, JsonNode> activeFiles;

  /** The {@code table} is what {@code base} becomes, which is null for the first version. */
  DeltaTransaction(
      String location,
      @Nullable SnapshotImpl base,
      TableState table,
      Operation operation,
      Context context) {
    WriterFeatures.check(location, table, operation.effect());
    this.location = location;
    this.base = base;
    this.table = table;
    this.operation = operation;
    this.context = context;
    this.columns = table.columns(location);
    this.partitionColumns =
        VectorUtils.<String>toJavaList(table.metadata().getPartitionColumns()).stream()
            .map(name -> ColumnPaths.find(columns, List.of(name)).last())
            .toList();
    this.statisticsColumns =
        Stream.concat(
                StatisticsColumns.of(properties(), dataColumns()), operation.orderedBy().stream())
            .map(ColumnPath::storedNames)
            .collect(Collectors.toSet());
    this.uncommitted = new UncommittedFiles(location, base == null, context.storage());
    if (base == null || !base.getProtocol().equals(table.protocol())) {
      actions.add(LogJson.line("protocol", table.protocol().toRow()));
    }
    if (base == null || !base.getMetadata().equals(table.metadata())) {
      actions.add(LogJson.line("metaData", table.metadata().toRow()));
    }
    if (base != null && operation.effect() == Effect.OVERWRITE) {
      WriterFeatures.checkRemovable(
          location, new TableState(base.getProtocol(), base.getMetadata()));
      activeFiles().values().forEach(this::removeAdded);
    }
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public List<StoredField> columns() {
    return columns;
  }

  @Override
  public List<StoredField> partitionColumns() {
    return partitionColumns;
  }

  @Override
  public Map<String, String> properties() {
    return table.metadata().getConfiguration();
  }

  @Override
  public synchronized String newFilePath(List<@Nullable Object> partitionValues) {
    String path =
        location + "/" + FileLayout.next(FileLayout.partition(partitionColumns, partitionValues));
    uncommitted.add(path);
    return path;
  }

  @Override
  public synchronized void add(
      WrittenFile file, List<@Nullable Object> partitionValues, Map<String, String> tags) {
    ObjectNode add =
        LogJson.object()
            .put("path", FileLayout.toUri(file.info().path().substring(location.length() + 1)));
    add.set(
        "partitionValues", LogJson.object(FileLayout.partition(partitionColumns, partitionValues)));
    add.put("size", file.info().size())
        .put("modificationTime", file.info().modified())
        .put("dataChange", changesRows())
        .put("stats", StatisticsJson.toJson(file, statisticsColumns));
    if (!tags.isEmpty()) {
      add.set("tags", LogJson.object(tags));
    }
    actions.add(LogJson.line("add", add));
    count(changesRows() ? "numFiles" : "numAddedFiles", 1);
    count(changesRows() ? "numOutputBytes" : "numAddedBytes", file.info().size());
    if (changesRows()) {
      count("numOutputRows", file.rows());
    }
  }

  @Override
  public synchronized void remove(DataFile file) {
    removeAdded(addOf(file));
  }

  private void removeAdded(JsonNode add) {
    ObjectNode remove =
        ((ObjectNode) add)
            .deepCopy()
            .retain("path", "partitionValues", "size", "tags", "deletionVector");
    remove
        .put("deletionTimestamp", System.currentTimeMillis())
        .put("dataChange", changesRows())
        .put("extendedFileMetadata", true);
    actions.add(LogJson.line("remove", remove));
    removedNames.add(Rival.fileName(add));
    count("numRemovedFiles", 1);
    count("numRemovedBytes", add.path("size").asLong());
    if (add.hasNonNull("deletionVector")) {
      count("numDeletionVectorsRemoved", 1);
    }
  }

  @Override
  public synchronized Map<String, String> tags(DataFile file) {
    return addOf(file).path("tags").properties().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, tag -> tag.getValue().asText()));
  }

  private JsonNode addOf(DataFile file) {
    return requireNonNull(activeFiles().get(file.info().path()), file.info().path());
  }

  private Map<String, JsonNode> activeFiles() {
    if (activeFiles == null) {
      activeFiles = ActiveFiles.of(location, requireNonNull(base), context);
    }
    return activeFiles;
  }

  private boolean changesRows() {
    return operation.effect() != Effect.REARRANGE;
  }

  private void count(String metric, long more) {
    metrics.merge(metric, more, Long::sum);
  }

  @Override
  public synchronized long commit() {
    long version = base == null ? 0 : base.getVersion() + 1;
    long previousTime =
        base != null && hasCommitTimes() ? base.getTimestamp(new StorageEngine(context)) : 0;
    for (Rival rival = attempt(version, previousTime);
        rival != null;
        rival = attempt(++version, previousTime)) {
      String conflict = rival.conflictWith(operation.effect(), removedNames);
      if (conflict != null) {
        throw ErrorCode.CONFLICT.error(
            "Cannot commit to %s: meanwhile version %d (%s) %s. Nothing was changed; run the statement again.",
            location,
            version,
            rival.info().path("operation").asText("unknown operation"),
            conflict);
      }
      previousTime = rival.info().path("inCommitTimestamp").asLong();
    }
    if (version > 0
        && version % TableConfig.CHECKPOINT_INTERVAL.fromMetadata(table.metadata()) == 0) {
      Checkpoint.tryWrite(location, version, context);
    }
    return version;
  }

  /** Null if the version is now ours. */
  private @Nullable Rival attempt(long version, long previousTime) {
    context.checkCancelled();
    String path = FileNames.deltaFile(location + "/_delta_log", version);
    try (OutputFile out = context.storage().create(path, false)) {
      out.write((LogJson.line("commitInfo", commitInfo(previousTime)) + "\n").getBytes(UTF_8));
      actions.forEach(action -> out.write((action + "\n").getBytes(UTF_8)));
      uncommitted.keep(true); // From here on a failure may hide a commit that went through.
      out.commit();
      return null;
    } catch (SkipstoneException e) {
      byte[] taken = e.code() == ErrorCode.ALREADY_EXISTS ? context.storage().readAll(path) : null;
      if (taken == null) {
        throw e;
      }
      Rival rival = new Rival(version, LogJson.actions(taken, path));
      // A store that repeats a request can lose to its own first try.
      boolean isOurs = rival.info().path("txnId").asText().equals(id);
      uncommitted.keep(isOurs);
      return isOurs ? null : rival;
    }
  }

  private boolean hasCommitTimes() {
    return table.isEnabled("delta.enableInCommitTimestamps");
  }

  private ObjectNode commitInfo(long previousTime) {
    long time = Math.max(System.currentTimeMillis(), previousTime + 1);
    ObjectNode info = LogJson.object();
    if (hasCommitTimes()) {
      info.put("inCommitTimestamp", time);
    }
    info.put("timestamp", time)
        .put("operation", operation.name())
        .set("operationParameters", LogJson.object(new TreeMap<>(operation.parameters())));
    if (base != null) {
      info.put("readVersion", base.getVersion());
    }
    info.put("isolationLevel", changesRows() ? "WriteSerializable" : "SnapshotIsolation")
        .put("isBlindAppend", operation.effect() == Effect.APPEND);
    ObjectNode counts = info.putObject("operationMetrics");
    metrics.forEach((name, count) -> counts.put(name, count.toString()));
    return info.put("engineInfo", "Skipstone")
        .put("txnId", id)
        .put(DeltaFormat.ACTION_COUNT, actions.size() + 1);
  }

  @Override
  public synchronized void close() {
    uncommitted.close();
  }
}
