package dev.skipstone.delta;

import dev.skipstone.core.json.Json;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.delta.log.Action;
import dev.skipstone.delta.log.FileAction;
import dev.skipstone.delta.log.LogFetch;
import dev.skipstone.delta.log.LogFiles;
import dev.skipstone.delta.statistics.LogStatistics;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.table.ColumnarFileIndex;
import dev.skipstone.planner.table.FilePaths;
import dev.skipstone.planner.table.FixedSnapshot;
import dev.skipstone.planner.table.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files that hold the rows of a range of commits. It needs no change feed. */
final class AddedFiles {
  private final DeltaSnapshot end;

  /** By path: those that brought rows, and those that the range added and left in the table. */
  private final Map<String, FileAction> appended = new LinkedHashMap<>();

  private final Map<String, FileAction> remaining = new LinkedHashMap<>();
  private boolean removesRows;
  private boolean rewritesRows;

  private AddedFiles(DeltaSnapshot end) {
    this.end = end;
  }

  /** As {@link Snapshot#addedSince}. */
  static Snapshot.@Nullable Added since(long version, DeltaSnapshot end, Context context) {
    DeltaLog log = new DeltaLog(end.location(), end.catalog(), context);
    List<FileInfo> commits =
        log.commitsFrom(version + 1).stream()
            .filter(commit -> LogFiles.versionOf(commit) <= end.version())
            .toList();
    if (version > end.version() || commits.size() != end.version() - version) {
      return null;
    }
    AddedFiles files = new AddedFiles(end);
    try (LogFetch fetch = new LogFetch(commits, Set.of("add", "remove", "commitInfo"), context)) {
      for (FileInfo commit : commits) {
        List<Action> actions = new ArrayList<>();
        fetch.next(actions::add);
        files.apply(actions, commit);
      }
    }
    // A file that was compacted away still has just the new rows, unless it has been vacuumed.
    boolean isExact =
        !files.rewritesRows
            && files.appended.keySet().stream()
                .allMatch(
                    path ->
                        files.remaining.containsKey(path)
                            || Storage.of(context).find(path) != null);
    return new Snapshot.Added(
        files.snapshotOf(isExact ? files.appended : files.remaining, version, log), isExact);
  }

  private void apply(List<Action> actions, FileInfo commit) {
    removesRows = false;
    // A restore adds files again that the table had before.
    rewritesRows |=
        actions.stream()
            .anyMatch(
                action ->
                    action.kind().equals("commitInfo")
                        && "RESTORE".equals(Json.text(action.body(), "operation")));
    for (String kind : List.of("remove", "add")) {
      actions.stream()
          .filter(action -> action.kind().equals(kind))
          .forEach(action -> apply(action, commit));
    }
  }

  private void apply(Action action, FileInfo commit) {
    FileAction file = FileAction.of(action.body(), end.location(), commit);
    String path = FilePaths.resolve(end.location(), file.file().path());
    if (action.kind().equals("remove")) {
      remaining.remove(path);
      removesRows |= action.changesRows();
      rewritesRows |= action.changesRows() && appended.containsKey(path);
    } else {
      remaining.put(path, file);
      if (action.changesRows()) {
        rewritesRows |= removesRows || appended.put(path, file) != null;
      }
    }
  }

  private Snapshot snapshotOf(Map<String, FileAction> chosen, long after, DeltaLog log) {
    ColumnarFileIndex.Builder files = ColumnarFileIndex.builder(end.location());
    LogStatistics.Builder statistics = new LogStatistics.Builder();
    for (FileAction add : chosen.values()) {
      long rows = statistics.add(add.statistics(), add.deletes() != null);
      files.add(
          add.file(),
          add.partition(),
          add.deletes() == null ? rows : Bounds.UNKNOWN,
          add.deletes());
    }
    return new FixedSnapshot(
        end.ref(),
        end.location(),
        end.id() + "/" + after + "-" + end.version(),
        end.version(),
        end.columns(),
        end.partitionColumns(),
        end.properties(),
        files.build(end.metadata().partitioning().in(log.zone()), statistics.build()));
  }
}
