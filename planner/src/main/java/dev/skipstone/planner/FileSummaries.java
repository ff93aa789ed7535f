package dev.skipstone.planner;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.expr.Expr.Column;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.prune.FileSelection;
import dev.skipstone.planner.table.FileIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers COUNT, MIN and MAX from the statistics of files that match whole, where those are exact.
 */
final class FileSummaries {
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
    List<ZoneAnswer> partition = partition();
    List<ZoneAnswer> answers =
        statistics.stream().map(statistic -> answerTo(statistic, selection, selected)).toList();
    BitSet answered = new BitSet();
    for (int file = selected.nextSetBit(0); file >= 0; file = selected.nextSetBit(file + 1)) {
      long rows = index.liveRows(file);
      if (rows == 0) {
        answered.set(file);
        continue;
      }
      boolean isWhole = selection.match(file) == Match.ALL && rows != Bounds.UNKNOWN;
      if (ZoneAnswer.areKnown(partition, file, isWhole)
          && ZoneAnswer.areKnown(answers, file, isWhole)) {
        add(partition, file, answers, file, rows);
        answered.set(file);
      }
    }
    return answered;
  }

  /** The keys of each file. */
  List<ZoneAnswer> partition() {
    return keys.stream()
        .<ZoneAnswer>map(key -> new ZoneAnswer.Extreme(boundsOf(key), false, -1))
        .toList();
  }

  /** Adds a row: the keys of a file, and the statistics of a zone that is the file or within it. */
  void add(List<ZoneAnswer> partition, int file, List<ZoneAnswer> answers, int zone, long rows) {
    for (int i = 0; i < partition.size(); i++) {
      partition.get(i).append(file, rows, columns.get(i));
    }
    for (int i = 0; i < answers.size(); i++) {
      answers.get(i).append(zone, rows, columns.get(partition.size() + i));
    }
    size++;
  }

  Batch rows() {
    return new Batch(columns.stream().<Vector>map(VectorBuilder::build).toList(), size);
  }

  private ZoneAnswer answerTo(
      SummaryRequest.Statistic statistic, FileSelection selection, BitSet selected) {
    Column column = statistic.column();
    if (column == null) {
      return new ZoneAnswer.Count(null, true);
    }
    Bounds bounds = boundsOf(column);
    if (statistic.kind() == SummaryRequest.Kind.COUNT) {
      return new ZoneAnswer.Count(bounds, false);
    }
    boolean isMax = statistic.kind() == SummaryRequest.Kind.MAX;
    return new ZoneAnswer.Extreme(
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
      if (holdsValue && (leader < 0 || ZoneAnswer.beats(worst, file, worst, leader, isMax))) {
        leader = file;
      }
    }
    return leader;
  }

  private @Nullable Bounds boundsOf(Column column) {
    return scan.table().files().bounds(scan.pathOf(column));
  }
}
