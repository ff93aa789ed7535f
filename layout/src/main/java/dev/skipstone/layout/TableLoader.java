package dev.skipstone.layout;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.engine.Execution;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.format.FileStreams;
import dev.skipstone.io.parquet.write.Compression;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.Field;
import dev.skipstone.layout.LoadedFiles.Entry;
import dev.skipstone.layout.LoadedFiles.Status;
import dev.skipstone.planner.commit.Committer;
import dev.skipstone.planner.table.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * COPY INTO: loads each source file into a Delta table once. Files go in groups that fit in memory,
 * oldest first. A group's rows and the record of its files are one commit.
 */
public final class TableLoader {
  private static final long MOST_GROUP_BYTES = 1L << 30;
  private static final int MOST_GROUP_FILES = 50_000;

  /** How much larger than its file compressed or columnar data is taken to be. */
  private static final int EXPANSION = 16;

  private static final int MOST_CONFLICTS = 20;

  /** What a load did. {@code changed} were loaded earlier and are different now. */
  public record Report(
      long filesLoaded, long rowsLoaded, long filesPassedOver, List<FileInfo> changed) {}

  private final String location;
  private final BiFunction<List<FileInfo>, List<Field>, Plan> reader;
  private final Context context;
  private final Committer committer = Committer.of("delta");
  private final List<FileInfo> changed = new ArrayList<>();
  private long filesLoaded;
  private long rowsLoaded;

  /** {@code reader} gives the rows of some of the files, for the table's columns so far. */
  public TableLoader(
      String location, BiFunction<List<FileInfo>, List<Field>, Plan> reader, Context context) {
    this.location = location;
    this.reader = reader;
    this.context = context;
  }

  public Report load(List<FileInfo> files) {
    boolean isRemote = !files.isEmpty() && Storage.of(context).isRemote(files.get(0).path());
    List<Entry> pending = files.stream().map(file -> Entry.of(file, isRemote)).toList();
    long announced = 0;
    for (int conflicts = 0; ; ) {
      // Another load may have committed since the last group, so the record is read for each.
      Snapshot table = committer.find(location, context);
      pending = stillNew(pending, table);
      if (pending.isEmpty()) {
        return new Report(filesLoaded, rowsLoaded, files.size() - filesLoaded, changed);
      }
      int count = groupSize(pending);
      List<Entry> later = pending.subList(count, pending.size());
      // A group announces its own files as it opens them.
      long bytesLater = later.stream().mapToLong(entry -> entry.file().size()).sum();
      context.planWork(bytesLater - announced);
      announced = bytesLater;
      try {
        rowsLoaded += commit(pending.subList(0, count), table);
        filesLoaded += count;
        pending = later;
        conflicts = 0;
      } catch (SkipstoneException e) {
        if (!isLostRace(e, table) || ++conflicts > MOST_CONFLICTS) {
          throw filesLoaded == 0
              ? e
              : e.code()
                  .error(
                      "%s The %,d files that were loaded before stay loaded.",
                      e.getMessage(), filesLoaded)
                  .causedBy(e);
        }
      }
    }
  }

  /** A table that appears while this one is being created may also show as files in the way. */
  private boolean isLostRace(SkipstoneException e, @Nullable Snapshot table) {
    return e.code() == ErrorCode.CONFLICT
        || (e.code() == ErrorCode.ALREADY_EXISTS
            && table == null
            && committer.find(location, context) != null);
  }

  private List<Entry> stillNew(List<Entry> entries, @Nullable Snapshot table) {
    LoadedFiles loaded =
        new LoadedFiles(
            table == null || entries.isEmpty()
                ? List.of()
                : committer.markers(table, context).keySet(),
            location);
    List<Entry> fresh = new ArrayList<>();
    for (Entry entry : entries) {
      Status status = loaded.statusOf(entry);
      if (status == Status.NEW) {
        fresh.add(entry);
      } else if (status == Status.CHANGED) {
        changed.add(entry.file());
      }
    }
    fresh.sort(Comparator.comparingLong(entry -> entry.file().modified()));
    return fresh;
  }

  private int groupSize(List<Entry> entries) {
    long room = Math.min(MOST_GROUP_BYTES, context.memory().share() / 2);
    int count = 0;
    do {
      FileInfo file = entries.get(count++).file();
      room -= file.size() * (FileStreams.isNeverEmpty(file) ? EXPANSION : 1);
    } while (room > 0 && count < Math.min(MOST_GROUP_FILES, entries.size()));
    return count;
  }

  private long commit(List<Entry> group, @Nullable Snapshot table) {
    Plan rows =
        reader.apply(
            group.stream().map(Entry::file).toList(),
            table == null ? List.of() : table.columns().stream().map(StoredField::field).toList());
    // Logs are kept for long and compress well, so a new table gets the stronger codec.
    WriteSpec spec = WriteSpec.to(location).withMode(WriteSpec.Mode.APPEND);
    TableWriter writer =
        new TableWriter(
            table == null ? spec.withCompression(Compression.ZSTD) : spec,
            committer,
            table,
            context);
    Predicate<String> clashes =
        marker -> {
          LoadedFiles theirs = new LoadedFiles(List.of(marker), location);
          return group.stream().anyMatch(entry -> theirs.statusOf(entry) != Status.NEW);
        };
    try (Execution scan = Execution.start(rows, context.withoutCache())) {
      return writer.load(
          rows.outputs().stream().map(Expr.Column::field).toList(),
          scan.source(),
          group.get(0).file().path() + (group.size() == 1 ? "" : " and others"),
          transaction -> transaction.mark(LoadedFiles.markersOf(group), clashes));
    }
  }
}
