package dev.skipstone.scan.table;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.ScanOrder;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.RowSlices;
import dev.skipstone.planner.predicate.RowSlices.Run;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.Funnel;
import dev.skipstone.scan.cache.BlockEvidence;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one row group, after its page index and dictionaries have narrowed the rows. */
final class RowGroupScan implements AutoCloseable {
  /** Rows are given away only if each half has about this much to decode. */
  static final long LEAST_PART_BYTES = 1 << 19;

  private static final long LEAST_PART_ROWS = 2L * Batch.MAX_ROWS;

  private static final int WINDOWS_PER_CREDIT = 4;

  private final RowGroupWork work;
  private final Morsel morsel;
  private final RowRanges wanted;
  private final OpenFile file;
  private final ScanSpec spec;
  private final WindowReader windows;
  private final ScanCounts tally;
  private final int group;
  private final Set<ColumnPath> used;
  private @Nullable RowGroupColumns chunks;

  /** Those that have not been started; null until they are planned. */
  private @Nullable Deque<Run> runs;

  private long rowsKept;
  private int windowsRead;

  /** Only {@code wanted} rows are read, if a look-ahead has found that no others pass. */
  RowGroupScan(
      RowGroupWork work,
      RowRanges wanted,
      OpenFile file,
      ScanSpec spec,
      WindowReader windows,
      ScanCounts tally) {
    this.work = work;
    this.wanted = wanted;
    this.morsel = work.morsel;
    this.file = file;
    this.spec = spec;
    this.windows = windows;
    this.tally = tally;
    this.group = morsel.group().index();
    this.used = OpenFile.columnsInUse(spec.outputs(), morsel.group().residual());
  }

  /** Reads rows that another worker has planned, in place of planning any. */
  void takeOver(List<Run> planned) {
    chunks = new RowGroupColumns(file, group, rowsOf(planned));
    windows.open(chunks, morsel.work().deletedRows(spec.context()));
    runs = new ArrayDeque<>(planned);
  }

  /** The next batch, perhaps empty, or null at the end of the row group. */
  @Nullable Batch next() {
    if (runs == null) {
      runs = new ArrayDeque<>(plan());
    }
    while (!windows.hasNext()) {
      if (runs.isEmpty()) {
        return null;
      }
      windows.start(runs.remove(), spec.outputs());
    }
    Batch batch = windows.next(spec.dynamicFilter().current());
    rowsKept += batch.size();
    if (++windowsRead % WINDOWS_PER_CREDIT == 0) {
      long rows = WINDOWS_PER_CREDIT * windows.windowRows();
      work.credit(morsel.bytes() * rows / file.pruner().rowsOf(group).rowCount(), spec.context());
    }
    return batch;
  }

  /**
   * Gives away the later half of the rows that are left, and returns whether enough are left to.
   */
  boolean share(SpareRows spare) {
    if (runs == null || chunks == null) {
      return true;
    }
    List<Run> left = new ArrayList<>(runs);
    left.add(0, windows.rest());
    RowRanges rows = rowsOf(left);
    double half = rows.rowCount() / 2.0 / (double) file.pruner().rowsOf(group).rowCount();
    double bytes = half * (double) morsel.bytesInUse();
    if (rows.rowCount() < 2 * LEAST_PART_ROWS || bytes < LEAST_PART_BYTES) {
      return false;
    }
    // Both workers decompress the pages in which their rows meet, and some writers make few.
    if ((double) chunks.bytesOfOnePageEach() <= bytes / 2) {
      long middle = (rows.start(0) + rows.end(rows.rangeCount() - 1)) / 2;
      spare.offer(
          () -> {
            windows.stop();
            runs = new ArrayDeque<>(within(left, RowRanges.of(0, middle)));
            work.addPart();
            return new SpareRows.Part(work, within(left, RowRanges.of(middle, Long.MAX_VALUE)));
          });
    }
    return true;
  }

  private static List<Run> within(List<Run> runs, RowRanges rows) {
    return runs.stream()
        .map(run -> new Run(run.rows().intersect(rows), run.residual()))
        .filter(run -> !run.rows().isEmpty())
        .toList();
  }

  private static RowRanges rowsOf(List<Run> runs) {
    RowRanges.Builder all = new RowRanges.Builder();
    for (Run run : runs) {
      for (int range = 0; range < run.rows().rangeCount(); range++) {
        all.add(run.rows().start(range), run.rows().end(range));
      }
    }
    return all.build();
  }

  private List<Run> plan() {
    RowRanges rows = file.pruner().rowsOf(group);
    rows = narrow(SkippingStage.INDEXES.label(), rows, morsel.group().rows());
    rows = narrow(Funnel.EARLY_STOP, rows, file.allowedBy(spec.dynamicFilter().current(), group));
    if (rows.isEmpty()) {
      return List.of();
    }
    BlockEvidence blocks = file.blocks(morsel.group().residual(), group);
    RowSlices slices = file.pruner().pages(group, morsel.group().residual(), blocks.firstRows());
    rows = narrow(SkippingStage.PAGES.label(), rows, slices.rows());
    file.refine(slices, blocks, group, windows.conjuncts());
    rows = narrow(SkippingStage.CACHE.label(), rows, slices.rows());
    rows = narrow(Funnel.LATE_DECODING, rows, wanted);
    RowGroupColumns columns = new RowGroupColumns(file, group, rows);
    chunks = columns;
    if (spec.skips(SkippingStage.DICTIONARIES)
        && DictionaryEvidence.paysFor(rows, file.pruner().rowsOf(group))) {
      slices.judgement().refine(new DictionaryEvidence(columns::dictionary, windows.conjuncts()));
      rows = narrow(SkippingStage.DICTIONARIES.label(), rows, slices.rows());
    }
    if (rows.isEmpty()) {
      return List.of();
    }
    tally.rowsScanned += rows.rowCount();
    windows.open(chunks, morsel.work().deletedRows(spec.context()));
    List<Run> planned = slices.runs(rows);
    ScanOrder order = spec.order();
    if (order == null
        || !TopKCandidates.areWorthFinding(
            order, spec, chunks, rows.rowCount(), thresholdBites())) {
      return planned;
    }
    RowRanges contenders =
        TopKCandidates.find(order, planned, windows, spec.dynamicFilter().current());
    chunks.rewind(contenders);
    windows.open(chunks, null);
    return List.of(new Run(contenders, Predicate.always()));
  }

  /** Whether the bounds show that a top-k's threshold excludes some of these rows. */
  private boolean thresholdBites() {
    return file
        .pruner()
        .rowGroups(
            spec.dynamicFilter().current(), file.pruner().rowsOf(group), (stage, other) -> {})
        .stream()
        .noneMatch(open -> open.residual().isAlways());
  }

  /** Keeps the rows that a stage left, and credits it with the pages and bytes that this spares. */
  private RowRanges narrow(String stage, RowRanges before, RowRanges left) {
    RowRanges after = before.intersect(left);
    if (after.equals(before)) {
      return after;
    }
    long pages = 0;
    long bytes = 0;
    for (ColumnPath path : used) {
      ParquetColumn column = file.pruner().column(path);
      // Do not fetch page indexes just to count the pages of a row group that is skipped whole.
      ParquetColumn.Pages index = column == null || after.isEmpty() ? null : column.pages(group);
      if (column != null && index != null) {
        long[] firstRows = index.firstRows();
        int spared = 0;
        for (int page = 0; page < firstRows.length - 1; page++) {
          long start = firstRows[page];
          long end = firstRows[page + 1];
          spared += before.overlaps(start, end) && !after.overlaps(start, end) ? 1 : 0;
        }
        pages += spared;
        bytes += column.storedBytes(group) * spared / (firstRows.length - 1);
      } else if (column != null && stage.equals(SkippingStage.CACHE.label())) {
        double share =
            (double) (before.rowCount() - after.rowCount())
                / (double) file.pruner().rowsOf(group).rowCount();
        bytes += (long) (share * (double) column.storedBytes(group));
      }
    }
    work.pagesRuledOut += pages;
    tally.removed.remove(
        stage,
        after.isEmpty()
            ? new Amount(
                morsel.work().ruleOutRowGroup() ? 1 : 0, 1, 0, file.storedBytes(used, group))
            : new Amount(0, 0, pages, bytes));
    return after;
  }

  @Override
  public void close() {
    windows.stop();
    try {
      if (chunks != null) {
        chunks.close();
      }
    } finally {
      work.finishPart(chunks, rowsKept, tally, spec.context());
    }
  }
}
