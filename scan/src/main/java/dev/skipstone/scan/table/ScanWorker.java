package dev.skipstone.scan.table;

import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.ParquetPruner;
import dev.skipstone.planner.prune.ParquetPruner.RowGroup;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thread's part in a scan: it claims files and row groups until none are left. */
final class ScanWorker implements BatchReader {
  private static final Batch NOTHING_YET = new Batch(List.of(), 0);

  /** Files that come to nothing take microseconds each, so several are tried before yielding. */
  private static final int CLAIMS_PER_TURN = 32;

  private final ParallelScan scan;
  private final ScanSpec spec;
  private final Tally tally;
  private final ReadBuffers buffers = new ReadBuffers();
  private final WindowReader windows;
  private @Nullable OpenFile open;
  private @Nullable RowGroupScan current;

  ScanWorker(ParallelScan scan, ScanSpec spec, Tally tally) {
    this.scan = scan;
    this.spec = spec;
    this.tally = tally;
    this.windows = new WindowReader(spec);
  }

  @Override
  public @Nullable Batch next() {
    spec.context().checkCancelled();
    for (int claims = 0; claims < CLAIMS_PER_TURN; claims++) {
      if (current != null) {
        Batch batch = current.next();
        if (batch != null) {
          return batch;
        }
        finishRowGroup();
      }
      Object claimed = scan.claim();
      if (claimed == null) {
        return null;
      }
      Morsel morsel = claimed instanceof PlannedFile file ? split(file) : (Morsel) claimed;
      if (morsel != null) {
        current = new RowGroupScan(morsel, open(morsel.work().file()), spec, windows, tally);
      }
    }
    return NOTHING_YET;
  }

  /** Prunes a file's row groups, keeps the first survivor and offers the rest to other workers. */
  private @Nullable Morsel split(PlannedFile planned) {
    List<Morsel> morsels = List.of();
    try {
      morsels = morselsOf(planned);
      return morsels.isEmpty() ? null : morsels.get(0);
    } finally {
      scan.offer(morsels.isEmpty() ? morsels : morsels.subList(1, morsels.size()));
    }
  }

  private List<Morsel> morselsOf(PlannedFile planned) {
    OpenFile file = open(planned.file());
    int groupCount = file.parquet().rowGroupCount();
    FileWork work = new FileWork(planned, groupCount);
    Set<ColumnPath> used = OpenFile.columnsInUse(spec.outputs(), planned.residual());
    tally.rowGroupsSeen += groupCount;
    List<RowGroup> groups =
        file.pruner()
            .rowGroups(
                planned.residual(),
                planned.rows(),
                (stage, group) ->
                    tally.removed.remove(
                        stage,
                        new Amount(
                            work.ruleOutRowGroup() ? 1 : 0, 1, 0, file.storedBytes(used, group))));
    BestFirst order = spec.order();
    ParquetColumn key =
        order == null || groups.size() < 2 ? null : file.pruner().column(order.column());
    if (order != null && key != null) {
      groups.sort(Comparator.comparing(RowGroup::index, order.zones(key.rowGroupBounds())));
    }
    long size = planned.file().info().size();
    long share = size / Math.max(1, groupCount);
    spec.context().finishWork(size - share * groups.size());
    List<Morsel> morsels = new ArrayList<>(groups.size());
    groups.forEach(group -> morsels.add(new Morsel(work, group, share)));
    return morsels;
  }

  @SuppressWarnings("ReferenceEquality") // The morsels of a file share one description.
  private OpenFile open(DataFile file) {
    if (open == null || open.file() != file) {
      closeFile();
      ParquetFile parquet = ParquetFile.open(file.info(), spec.context(), buffers);
      open =
          new OpenFile(
              file,
              parquet,
              new ParquetPruner(parquet, spec.partitionColumns(), spec.context().settings()),
              spec.partitionColumns());
    }
    return open;
  }

  private void finishRowGroup() {
    RowGroupScan finished = current;
    current = null;
    if (finished != null) {
      finished.close();
    }
  }

  private void closeFile() {
    OpenFile finished = open;
    open = null;
    if (finished != null) {
      finished.parquet().close();
    }
  }

  @Override
  public void close() {
    try (buffers) {
      finishRowGroup();
      closeFile();
    }
  }
}
