package dev.skipstone.delta.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.skipstone.core.json.Json;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.delta.log.Action;
import dev.skipstone.delta.log.ActionReader;
import dev.skipstone.delta.log.LogFiles;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.parquet.write.WrittenFile;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.commit.Operation;
import dev.skipstone.planner.commit.Operation.Effect;
import dev.skipstone.planner.commit.Transaction;
import dev.skipstone.planner.table.ColumnNames;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.planner.table.FileIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects a commit's actions, and writes them as the first version that is free. */
final class DeltaTransaction implements Transaction {
  static final String ENGINE = "Skipstone";

  private static final List<String> REPEATED_BY_REMOVE =
      List.of("path", "partitionValues", "size", "tags", "deletionVector");

  private final String location;
  private final @Nullable BaseVersion base;
  private final TableActions table;
  private final Operation operation;
  private final Context context;
  private final List<StoredField> columns;
  private final List<StoredField> partitionColumns;
  private final Set<List<String>> statisticsColumns;
  private final String id = UUID.randomUUID().toString();
  private final List<String> lines = new ArrayList<>();
  private final Map<String, Long> metrics = new TreeMap<>();
  private final Set<String> removedNames = new HashSet<>();
  private final UncommittedFiles uncommitted;
  private final @Nullable UnconditionalWriters otherWriters;
  private @Nullable ActiveFiles activeFiles;
  private Predicate<String> clashes = marker -> false;

  /** The {@code table} is what {@code base} becomes, which is null for the first version. */
  DeltaTransaction(
      String location,
      @Nullable BaseVersion base,
      TableActions table,
      Operation operation,
      Context context) {
    WriterFeatures.check(location, table, operation.effect());
    this.otherWriters =
        UnconditionalWriters.check(location, base == null ? null : base.table(), context);
    this.location = location;
    this.base = base;
    this.table = table;
    this.operation = operation;
    this.context = context;
    this.columns = table.columns(location);
    this.partitionColumns =
        table.partitionNames().stream()
            .map(name -> ColumnNames.resolve(columns, List.of(name)).last())
            .toList();
    this.statisticsColumns =
        Stream.concat(
                StatisticsColumns.of(properties(), dataColumns()), operation.orderedBy().stream())
            .map(column -> column.variant().storedNames())
            .collect(Collectors.toSet());
    this.uncommitted = new UncommittedFiles(location, base == null, context);
    if (base == null || !base.state().protocol().equals(table.protocol())) {
      lines.add(table.protocolAction().toLine());
    }
    if (base == null || !base.state().metadata().equals(table.metadata())) {
      lines.add(table.metadataAction().toLine());
    }
    if (base != null && operation.effect() == Effect.OVERWRITE) {
      WriterFeatures.checkRemovable(location, base.state());
      FileIndex files = base.table().files();
      IntStream.range(0, files.count()).mapToObj(files::file).forEach(this::remove);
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
  public boolean shredsVariants() {
    return table.isEnabled(NewTable.SHREDDING)
        && table.protocol().getWriterFeatures().stream()
            .anyMatch(feature -> feature.startsWith("variantShredding"));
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
    Map<String, Object> add = new LinkedHashMap<>();
    add.put("path", FileLayout.toUri(file.info().path().substring(location.length() + 1)));
    add.put("partitionValues", FileLayout.partition(partitionColumns, partitionValues));
    add.put("size", file.info().size());
    add.put("modificationTime", file.info().modified());
    add.put("dataChange", changesRows());
    add.put("stats", StatisticsJson.toJson(file, statisticsColumns, operation.orderedBy()));
    if (!tags.isEmpty()) {
      add.put("tags", tags);
    }
    lines.add(new Action("add", add).toLine());
    count(changesRows() ? "numFiles" : "numAddedFiles", 1);
    count(changesRows() ? "numOutputBytes" : "numAddedBytes", file.info().size());
    if (changesRows()) {
      count("numOutputRows", file.rows());
    }
  }

  @Override
  public synchronized void remove(DataFile file) {
    Object add = addOf(file);
    Map<String, Object> remove = new LinkedHashMap<>();
    for (String member : REPEATED_BY_REMOVE) {
      remove.computeIfAbsent(member, name -> Json.get(add, name));
    }
    remove.put("deletionTimestamp", System.currentTimeMillis());
    remove.put("dataChange", changesRows());
    remove.put("extendedFileMetadata", true);
    lines.add(new Action("remove", remove).toLine());
    removedNames.add(ConcurrentCommit.fileName(add));
    count("numRemovedFiles", 1);
    count("numRemovedBytes", file.info().size());
    if (file.deletes() != null) {
      count("numDeletionVectorsRemoved", 1);
    }
  }

  @Override
  public synchronized Map<String, String> tags(DataFile file) {
    return Json.texts(Json.get(addOf(file), "tags"));
  }

  @Override
  public synchronized void mark(Map<String, Long> markers, Predicate<String> clashes) {
    markers.forEach((id, version) -> lines.add(Markers.action(id, version).toLine()));
    this.clashes = clashes;
  }

  /** For a table that takes the place of its base. */
  synchronized DeltaTransaction withoutMarkers() {
    if (base != null) {
      Markers.of(base.table(), context).keySet().stream()
          .filter(id -> id.startsWith(OWN))
          .forEach(id -> lines.add(Markers.action(id, 0).toLine()));
    }
    return this;
  }

  private @Nullable Object addOf(DataFile file) {
    if (activeFiles == null) {
      activeFiles = new ActiveFiles(requireNonNull(base).table(), context);
    }
    return activeFiles.addOf(file);
  }

  private boolean changesRows() {
    return operation.effect() != Effect.REARRANGE;
  }

  private void count(String metric, long more) {
    metrics.merge(metric, more, Long::sum);
  }

  @Override
  public synchronized long commit() {
    long version = 0;
    long previousTime = 0;
    if (base != null) {
      base.requireInLog(context);
      version = base.table().version() + 1;
      previousTime = hasCommitTimes() ? base.commitTime(context) : 0;
    }
    for (ConcurrentCommit rival = attempt(version, previousTime);
        rival != null;
        rival = attempt(++version, previousTime)) {
      String conflict = rival.conflictWith(operation.effect(), isolationLevel(), removedNames);
      if (rival.actions().stream()
          .map(Markers::of)
          .anyMatch(marker -> marker != null && clashes.test(marker))) {
        conflict = "did some of the same work";
      }
      if (conflict != null) {
        throw ErrorCode.CONFLICT.error(
            "Cannot commit to %s: meanwhile version %d (%s) %s. Nothing was changed; run the statement again.",
            location,
            version,
            Objects.requireNonNullElse(Json.text(rival.info(), "operation"), "unknown operation"),
            conflict);
      }
      if (otherWriters != null) {
        otherWriters.check(version, rival.info());
      }
      previousTime = Json.number(rival.info(), "inCommitTimestamp", 0);
    }
    Checkpoint.writeIfDue(
        location,
        version,
        table.metadata(),
        base == null ? 0 : base.table().files().count(),
        context);
    return version;
  }

  /** Null if the version is now ours. */
  private @Nullable ConcurrentCommit attempt(long version, long previousTime) {
    context.checkCancelled();
    String path = LogFiles.folderOf(location) + "/" + LogFiles.commitName(version);
    try (OutputFile out = Storage.of(context).create(path, false)) {
      out.write((commitInfo(previousTime).toLine() + "\n").getBytes(UTF_8));
      lines.forEach(line -> out.write((line + "\n").getBytes(UTF_8)));
      uncommitted.keep(true); // From here on a failure may hide a commit that went through.
      out.commit();
      return null;
    } catch (SkipstoneException e) {
      FileInfo taken = e.code() == ErrorCode.ALREADY_EXISTS ? Storage.of(context).find(path) : null;
      if (taken == null) {
        throw e;
      }
      ConcurrentCommit rival = ConcurrentCommit.read(taken, context);
      // A retried request may have lost to its own first attempt.
      boolean isOurs = id.equals(Json.text(rival.info(), "txnId"));
      uncommitted.keep(isOurs);
      return isOurs ? null : rival;
    }
  }

  private IsolationLevel isolationLevel() {
    return IsolationLevel.of(properties(), operation.effect());
  }

  private boolean hasCommitTimes() {
    return table.isEnabled("delta.enableInCommitTimestamps");
  }

  private Action commitInfo(long previousTime) {
    long time = Math.max(System.currentTimeMillis(), previousTime + 1);
    Map<String, Object> info = new LinkedHashMap<>();
    if (hasCommitTimes()) {
      info.put("inCommitTimestamp", time);
    }
    info.put("timestamp", time);
    info.put("operation", operation.name());
    info.put("operationParameters", new TreeMap<>(operation.parameters()));
    if (base != null) {
      info.put("readVersion", base.table().version());
    }
    info.put("isolationLevel", isolationLevel().toString());
    info.put("isBlindAppend", operation.effect() == Effect.APPEND);
    info.put("operationMetrics", Json.texts(metrics));
    info.put("engineInfo", ENGINE);
    if (otherWriters != null) {
      otherWriters.recordIn(info);
    }
    info.put("txnId", id);
    info.put(ActionReader.ACTION_COUNT, lines.size() + 1);
    return new Action("commitInfo", info);
  }

  @Override
  public synchronized void close() {
    uncommitted.close();
  }
}
