package dev.skipstone.scan.table;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.RowSlices;
import dev.skipstone.planner.predicate.RowSlices.Run;
import dev.skipstone.scan.cache.BlockEvidence;
import dev.skipstone.scan.pool.Workers;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Fetches what a worker will need of a remote row group. Late materialisation costs a second round
 * trip there, so it is used only where the bytes that it may spare are worth one.
 */
final class RowGroupFetcher {
  private static final long NOT_WORTH_A_ROUND_TRIP = 128 << 10;

  /** The bytes that a scan may fetch ahead for rows that its filter might still drop. */
  private static final long SPECULATION = 12 << 20;

  /** If each of this many windows holds a match, the filter will spare no page. */
  private static final int WINDOWS_OF_A_DENSE_FILTER = 6;

  private final ScanSpec spec;
  private final AtomicLong speculated = new AtomicLong();
  private final Semaphore cores;
  private volatile boolean isDense;

  RowGroupFetcher(ScanSpec spec) {
    this.spec = spec;
    this.cores = new Semaphore(Workers.threads(spec.context()));
  }

  /**
   * The row group, whose bytes are held until it is done; null if the filter was run and no row
   * passed.
   */
  RowGroupQueue.@Nullable Task fetch(Morsel morsel, ScanCounts tally) {
    InputFile handle = Storage.of(spec.context()).open(morsel.work().file().info());
    List<InputFile.Prefetch> held = new ArrayList<>();
    Runnable release =
        () -> {
          held.forEach(InputFile.Prefetch::drop);
          handle.close();
        };
    RowGroupQueue.Task fetched = null;
    try (ScanBuffers buffers = new ScanBuffers();
        OpenFile file = new OpenFile(morsel.work().file(), spec, buffers)) {
      int group = morsel.group().index();
      Predicate restriction = spec.dynamicFilter().current();
      Predicate filter = Predicate.and(List.of(morsel.group().residual(), restriction));
      BlockEvidence blocks = file.blocks(filter, group);
      RowSlices slices = file.pruner().pages(group, filter, blocks.firstRows());
      file.refine(slices, blocks, group, new Conjuncts(spec));
      RowRanges rows =
          file.allowedBy(restriction, group)
              .intersect(morsel.group().rows())
              .intersect(slices.rows());
      List<ByteRange> early = new ArrayList<>();
      boolean isFiltered = false;
      for (Run run : slices.runs(rows)) {
        Set<ColumnPath> tested = OpenFile.columnsInUse(List.of(), run.residual());
        isFiltered |= !tested.isEmpty();
        early.addAll(file.ranges(tested, group, run.rows()));
      }
      List<ByteRange> late = file.ranges(spec.outputs(), group, rows);
      RowRanges wanted = RowRanges.ALL;
      if (isFiltered && isWorthWaiting(late, early)) {
        held.add(handle.prefetch(early));
        held.get(0).await();
        wanted = survivors(morsel, file, slices.runs(rows), rows, tally);
        late = file.ranges(spec.outputs(), group, rows.intersect(wanted));
      }
      if (!wanted.isEmpty()) {
        held.add(handle.prefetch(Stream.concat(early.stream(), late.stream()).toList()));
        morsel.work().deletedRows(spec.context());
        held.forEach(InputFile.Prefetch::await);
        fetched = new RowGroupQueue.Task(morsel, wanted, release);
      }
      return fetched;
    } finally {
      if (fetched == null) {
        release.run();
      }
    }
  }

  private boolean isWorthWaiting(List<ByteRange> late, List<ByteRange> early) {
    long bytes =
        late.stream().filter(range -> !early.contains(range)).mapToLong(ByteRange::length).sum();
    // A filter whose columns are cached runs without a round trip.
    return !isDense
        && (early.isEmpty()
            ? bytes > 0
            : bytes > NOT_WORTH_A_ROUND_TRIP && speculated.addAndGet(bytes) > SPECULATION);
  }

  /** The stretches of rows in which some row passes. The worker tests them again. */
  private RowRanges survivors(
      Morsel morsel, OpenFile file, List<Run> runs, RowRanges rows, ScanCounts tally) {
    RowGroupColumns chunks = new RowGroupColumns(file, morsel.group().index(), rows);
    RoaringBitmap deleted = morsel.work().deletedRows(spec.context());
    RowRanges found;
    cores.acquireUninterruptibly();
    try (chunks) {
      WindowReader windows = new WindowReader(spec);
      windows.open(chunks, deleted);
      found = stretches(windows, runs);
    } finally {
      cores.release();
    }
    if (found.isEmpty()) {
      tally.rowsScanned += rows.rowCount();
      tally.countPages(chunks.pagesRead(), chunks.pageCount(), 0);
      if (chunks.wasRead()) {
        tally.countRead(morsel.work(), false);
      }
      spec.context().finishWork(morsel.bytes());
    }
    return found;
  }

  private RowRanges stretches(WindowReader windows, List<Run> runs) {
    RowRanges.Builder found = new RowRanges.Builder();
    int seen = 0;
    int matching = 0;
    for (Run run : runs) {
      for (windows.start(run, List.of()); windows.hasNext(); seen++) {
        spec.context().checkCancelled();
        int size = windows.next(Predicate.always()).size();
        if (size > 0) {
          found.add(windows.rowOf(0), windows.rowOf(size - 1) + 1);
          if (++matching == WINDOWS_OF_A_DENSE_FILTER && seen < matching) {
            isDense = true;
            return RowRanges.ALL;
          }
        }
      }
    }
    return found.build();
  }
}
