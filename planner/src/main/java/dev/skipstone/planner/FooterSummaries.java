package dev.skipstone.planner;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.IoTasks;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.zone.Bounds;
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

/**
 * Adds to {@link FileSummaries} what footers say and the table's metadata does not, as of
 * timestamps that a log rounds.
 */
final class FooterSummaries {
  private static final int FOOTERS_AT_ONCE = 128;

  /** A file's answers, whose zones are its row groups. */
  private record RowGroups(List<ZoneAnswer> answers, long[] rows) {}

  private final ScanRequest scan;
  private final List<SummaryRequest.Statistic> statistics;
  private final FileSummaries summaries;

  FooterSummaries(ScanRequest scan, FileSummaries summaries) {
    this.scan = scan;
    this.statistics = requireNonNull(scan.summary()).statistics();
    this.summaries = summaries;
  }

  /** Adds a row for each row group of those files that need not be read, and returns them. */
  BitSet collect(FileSelection selection, BitSet files, Context context) {
    BitSet answered = new BitSet();
    if (statistics.stream().allMatch(statistic -> statistic.column() == null)
        || !statistics.stream().allMatch(statistic -> statistic.type().layout() == Layout.LONG)) {
      return answered; // Rows are counted as quickly by a scan, and only integers are never cut.
    }
    FileIndex index = scan.table().files();
    List<ZoneAnswer> partition = summaries.partition();
    List<Integer> whole =
        files.stream()
            .filter(
                file ->
                    selection.match(file) == Match.ALL
                        && ZoneAnswer.areKnown(partition, file, true))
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
        if (found.get(i).isPresent()) {
          add(partition, part.get(i), found.get(i).get());
          answered.set(part.get(i));
        }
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
      List<ZoneAnswer> answers = new ArrayList<>();
      for (SummaryRequest.Statistic statistic : statistics) {
        ColumnPath path = statistic.column() == null ? null : scan.pathOf(statistic.column());
        if (path != null
            && (path.view() != null || scan.table().partitionColumns().contains(path.root()))) {
          return Optional.empty();
        }
        Bounds bounds = path == null ? null : file.column(path).rowGroupBounds();
        answers.add(
            statistic.kind() == SummaryRequest.Kind.COUNT
                ? new ZoneAnswer.Count(bounds, path == null)
                : new ZoneAnswer.Extreme(bounds, statistic.kind() == SummaryRequest.Kind.MAX, -1));
      }
      long[] rows = new long[file.rowGroupCount()];
      for (int group = 0; group < rows.length; group++) {
        rows[group] = file.firstRow(group + 1) - file.firstRow(group);
        if (rows[group] > 0 && !ZoneAnswer.areKnown(answers, group, true)) {
          return Optional.empty();
        }
      }
      return Optional.of(new RowGroups(answers, rows));
    }
  }

  private void add(List<ZoneAnswer> partition, int file, RowGroups groups) {
    for (int group = 0; group < groups.rows().length; group++) {
      if (groups.rows()[group] > 0) {
        summaries.add(partition, file, groups.answers(), group, groups.rows()[group]);
      }
    }
  }
}
