package dev.skipstone.planner;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.IoTasks;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.Layout;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.prune.FileSelection;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.planner.table.FileIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers COUNT, MIN and MAX from the statistics of files that match whole, where those are exact.
 */
final class FileSummaries {
  private static final int FOOTERS_AT_ONCE = 128;

  private final ScanRequest scan;
  private final List<Column> keys;
  private final List<SummaryRequest.Statistic> statistics;
  private final List<VectorBuilder> columns = new ArrayList<>();
  private int size;

  FileSummaries(ScanRequest scan, SummaryRequest summary) {
    this.scan = scan;
    this.keys = summary.keys();
    this.statistics = summary.statistics();
    keys.forEach(key -> columns.add(VectorBuilder.of(key.type())));
    statistics.forEach(statistic -> columns.add(VectorBuilder.of(statistic.type())));
  }

  /** Adds a row for each file that need not be read, and returns those files. */
  BitSet collect(FileSelection selection) {
    FileIndex index = scan.table().files();
    BitSet selected = selection.files();
    List<Answer> answers = new ArrayList<>();
    keys.forEach(key -> answers.add(new Extreme(boundsOf(key), false, -1)));
    statistics.forEach(statistic -> answers.add(answerTo(statistic, selection, selected)));
    BitSet answered = new BitSet();
    for (int file = selected.nextSetBit(0); file >= 0; file = selected.nextSetBit(file + 1)) {
      long rows = index.liveRows(file);
      if (rows == 0) {
        answered.set(file);
        continue;
      }
      boolean isWhole = selection.match(file) == Match.ALL && rows != Bounds.UNKNOWN;
      if (areKnown(answers, file, isWhole)) {
        append(answers, file, rows, 0);
        answered.set(file);
        size++;
      }
    }
    return answered;
  }

  /**
   * Adds a row for each row group of those files whose footers say what the table's metadata does
   * not, as of timestamps that a log rounds. Returns those files.
   */
  BitSet collectFromFooters(FileSelection selection, BitSet files, Context context) {
    BitSet answered = new BitSet();
    if (statistics.stream().allMatch(statistic -> statistic.column() == null)
        || !statistics.stream().allMatch(statistic -> statistic.type().layout() == Layout.LONG)) {
      return answered; // Rows are counted as quickly by a scan, and only integers are never cut.
    }
    FileIndex index = scan.table().files();
    List<Answer> partition =
        keys.stream().<Answer>map(key -> new Extreme(boundsOf(key), false, -1)).toList();
    List<Integer> whole =
        files.stream()
            .filter(file -> selection.match(file) == Match.ALL && areKnown(partition, file, true))
            .boxed()
            .toList();
    boolean isRemote = Storage.of(context).isRemote(scan.table().location());
    for (int from = 0; from < whole.size(); from += FOOTERS_AT_ONCE) {
      List<Integer> part = whole.subList(from, Math.min(whole.size(), from + FOOTERS_AT_ONCE));
      List<DataFile> described = part.stream().map(index::file).toList();
      Function<DataFile, Optional<RowGroups>> read = file -> rowGroupsOf(file, context);
      List<Optional<RowGroups>> found =
          isRemote ? IoTasks.map(described, read, context) : described.stream().map(read).toList();
      for (int i = 0; i < part.size(); i++) {
        int file = part.get(i);
        found
            .get(i)
            .ifPresent(
                groups -> {
                  append(partition, file, groups);
                  answered.set(file);
                });
      }
      if (found.stream().allMatch(Optional::isEmpty)) {
        break; // The other files are likely to be from the same writer.
      }
    }
    return answered;
  }

  private Optional<RowGroups> rowGroupsOf(DataFile described, Context context) {
    context.checkCancelled();
    if (described.hasDeletes()) {
      return Optional.empty();
    }
    try (ReadBuffers buffers = new ReadBuffers();
        ParquetFile file = described.open(context, buffers)) {
      List<Answer> answers = new ArrayList<>();
      for (SummaryRequest.Statistic statistic : statistics) {
        ColumnPath path = statistic.column() == null ? null : scan.pathOf(statistic.column());
        if (path != null
            && (path.view() != null || scan.table().partitionColumns().contains(path.root()))) {
          return Optional.empty();
        }
        Bounds bounds = path == null ? null : file.column(path).rowGroupBounds();
        answers.add(
            statistic.kind() == SummaryRequest.Kind.COUNT
                ? new Count(bounds, path == null)
                : new Extreme(bounds, statistic.kind() == SummaryRequest.Kind.MAX, -1));
      }
      long[] rows = new long[file.rowGroupCount()];
      for (int group = 0; group < rows.length; group++) {
        rows[group] = file.firstRow(group + 1) - file.firstRow(group);
        if (rows[group] > 0 && !areKnown(answers, group, true)) {
          return Optional.empty();
        }
      }
      return Optional.of(new RowGroups(answers, rows));
    }
  }

  private void append(List<Answer> partition, int file, RowGroups groups) {
    for (int group = 0; group < groups.rows().length; group++) {
      if (groups.rows()[group] > 0) {
        append(partition, file, groups.rows()[group], 0);
        append(groups.answers(), group, groups.rows()[group], keys.size());
        size++;
      }
    }
  }

  private void append(List<Answer> answers, int zone, long rows, int firstColumn) {
    for (int i = 0; i < answers.size(); i++) {
      answers.get(i).append(zone, rows, columns.get(firstColumn + i));
    }
  }

  private static boolean areKnown(List<Answer> answers, int zone, boolean isWhole) {
    for (Answer answer : answers) {
      if (!answer.isKnown(zone, isWhole)) {
        return false;
      }
    }
    return true;
  }

  Batch rows() {
    return new Batch(columns.stream().<Vector>map(VectorBuilder::build).toList(), size);
  }

  private Answer answerTo(
      SummaryRequest.Statistic statistic, FileSelection selection, BitSet selected) {
    Column column = statistic.column();
    if (column == null) {
      return new Count(null, true);
    }
    Bounds bounds = boundsOf(column);
    if (statistic.kind() == SummaryRequest.Kind.COUNT) {
      return new Count(bounds, false);
    }
    boolean isMax = statistic.kind() == SummaryRequest.Kind.MAX;
    return new Extreme(
        bounds,
        isMax,
        bounds == null || !keys.isEmpty() ? -1 : leader(bounds, isMax, selection, selected));
  }

  /**
   * The fully matching file with the best worst value. For MAX, that is the greatest minimum: a
   * file whose maximum is below it need not be read, even if the bounds are inexact.
   */
  private int leader(Bounds bounds, boolean isMax, FileSelection selection, BitSet selected) {

    FlatVector worst = isMax ? bounds.min() : bounds.max();
    int leader = -1;
    for (int file = selected.nextSetBit(0); file >= 0; file = selected.nextSetBit(file + 1)) {
      long nulls = bounds.nullCounts()[file];
      boolean holdsValue =
          selection.match(file) == Match.ALL
              && nulls >= 0
              && scan.table().files().liveRows(file) > nulls
              && !worst.isNull(file)
              && !bounds.mayHideNaN(file);
      if (holdsValue && (leader < 0 || beats(worst, file, worst, leader, isMax))) {
        leader = file;
      }
    }
    return leader;
  }

  private static boolean beats(
      Vector left, int leftFile, Vector right, int rightFile, boolean isMax) {
    int order = Rows.compare(left, leftFile, right, rightFile);
    return isMax ? order > 0 : order < 0;
  }

  private @Nullable Bounds boundsOf(Column column) {
    return scan.table().files().bounds(scan.pathOf(column));
  }

  /** A file's answers, whose zones are its row groups. */
  private record RowGroups(List<Answer> answers, long[] rows) {}

  /** One output column's value for a file or row group. */
  private interface Answer {
    boolean isKnown(int file, boolean isWhole);

    void append(int file, long rows, VectorBuilder into);
  }

  private record Count(@Nullable Bounds bounds, boolean ofRows) implements Answer {
    @Override
    public boolean isKnown(int file, boolean isWhole) {
      return isWhole && (ofRows || (bounds != null && bounds.nullCounts()[file] != Bounds.UNKNOWN));
    }

    @Override
    public void append(int file, long rows, VectorBuilder into) {
      long nulls = bounds == null ? 0 : bounds.nullCounts()[file];
      ((LongBuilder) into).appendLong(nulls == Bounds.ALL_NULL ? 0 : rows - nulls);
    }
  }

  /** MIN or MAX; a partition key is its own minimum. */
  private record Extreme(@Nullable Bounds bounds, boolean isMax, int leader) implements Answer {
    @Override
    public boolean isKnown(int file, boolean isWhole) {
      return bounds != null
          && (isOutdone(bounds, file)
              || (isWhole
                  && (bounds.exact().get(file) || bounds.nullCounts()[file] == Bounds.ALL_NULL)));
    }

    @Override
    public void append(int file, long rows, VectorBuilder into) {
      Bounds known = requireNonNull(bounds);
      if (isOutdone(known, file) || known.nullCounts()[file] == Bounds.ALL_NULL) {
        into.appendNull();
      } else {
        into.append(isMax ? known.max() : known.min(), file);
      }
    }

    private boolean isOutdone(Bounds known, int file) {
      FlatVector best = isMax ? known.max() : known.min();
      return leader >= 0
          && !best.isNull(file)
          && !known.mayHideNaN(file)
          && beats(isMax ? known.min() : known.max(), leader, best, file, isMax);
    }
  }
}
