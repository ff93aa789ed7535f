package dev.skipstone.engine.sort;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchBuilder;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.engine.operator.BlockingSource;
import dev.skipstone.engine.spill.SpillFile;
import dev.skipstone.io.type.DataType;
import dev.skipstone.scan.pool.Sink;
import dev.skipstone.scan.pool.Workers;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * ORDER BY. Each worker sorts runs of its rows, and spills them when memory is short; a {@link
 * RunMerger} then yields them in order. The input stays open.
 */
public final class SortSource extends BlockingSource {
  private static final int MOST_RUN_ROWS = 1 << 18;
  private static final long MOST_RUN_BYTES = 32 << 20;
  private static final int MOST_SPILLED_RUNS = 64;
  private static final int SORTING_BYTES_PER_ROW = 24;
  private static final int MOST_SLICE_ROWS = 1024;

  /** A {@link RunMerger} holds two slices of each run, and two copies of them. */
  private static final int SLICES_HELD_PER_RUN = 6;

  private final BatchSource input;
  private final List<DataType> types;
  private final RowOrder order;
  private final Context context;
  private final SpillFile file;
  private final Reservation merging;
  private final List<RunWriter> writers = new CopyOnWriteArrayList<>();
  private final Deque<SortedRun> spilled = new ConcurrentLinkedDeque<>();

  public SortSource(BatchSource input, List<DataType> types, RowOrder order, Context context) {
    this.input = input;
    this.types = types;
    this.order = order;
    this.context = context;
    this.file = new SpillFile(types);
    this.merging = new Reservation(context.memory(), "a sort");
  }

  @Override
  protected BatchSource prepare() {
    Workers.drain(input, context, this::newWriter);
    List<SortedRun> runs = new ArrayList<>();
    if (spilled.isEmpty()) {
      writers.forEach(writer -> runs.addAll(writer.runs));
    } else {
      // The operators above are likely to need the memory too.
      Workers.forEach(writers.size(), context, i -> writers.get(i).spillRuns());
      for (int count = fanIn(); count < spilled.size(); count = fanIn()) {
        mergeOnDisk(Math.min(count, spilled.size() - count + 1));
      }
      runs.addAll(spilled);
    }
    return BatchSource.serial(() -> merge(runs));
  }

  @Override
  protected void release() {
    writers.forEach(RunWriter::free);
    merging.close();
    file.close();
  }

  private RunWriter newWriter() {
    RunWriter writer = new RunWriter();
    writers.add(writer);
    return writer;
  }

  /** How many of the first spilled runs can be merged at once. */
  private int fanIn() {
    int count = 0;
    long bytes = 0;
    for (SortedRun run : spilled) {
      bytes += run.sliceBytes();
      if (count == MOST_SPILLED_RUNS || (count >= 2 && bytes > mergingBytes())) {
        break;
      }
      count++;
    }
    return count;
  }

  private long mergingBytes() {
    return Math.max(Batch.MAX_BYTES, context.memory().share() / 4);
  }

  private void mergeOnDisk(int count) {
    List<SortedRun> runs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      runs.add(spilled.remove());
    }
    SpilledRun merged = new SpilledRun();
    BatchReader merger = merge(runs);
    for (Batch batch = merger.next(); batch != null; batch = merger.next()) {
      merged.append(runOf(RunSlice.of(batch)));
    }
    spilled.add(merged.finish());
  }

  private BatchReader merge(List<SortedRun> runs) {
    long sliceBytes = Math.max(1, runs.stream().mapToLong(SortedRun::sliceBytes).sum());
    boolean isOnDisk = !file.isEmpty();
    if (SLICES_HELD_PER_RUN * sliceBytes > mergingBytes()) {
      merging.tryResizeSmall(isOnDisk ? sliceBytes : 0);
      return new RowMerger(runs, types, order);
    }
    long waveBytes =
        Math.min(context.memory().share() / 16, Workers.threads(context) * (16L << 20));
    // Memory for the merge's slices and chunks. If it is refused, the slices are small anyway.
    merging.tryResizeSmall(isOnDisk ? 3 * waveBytes : 0);
    return new RunMerger(runs, types, order, Math.max(1, waveBytes / sliceBytes), context);
  }

  /** Two slices of every spilled run take at most a sixteenth of the memory, if rows are short. */
  private SortedRun runOf(RunSlice sorted) {
    return sorted.split(
        MOST_SLICE_ROWS,
        Math.max(
            8 << 10, Math.min(256 << 10, context.memory().share() / (32 * MOST_SPILLED_RUNS))));
  }

  /** A run that is being written to disk. */
  private final class SpilledRun {
    private final List<SpillFile.Block> blocks = new ArrayList<>();
    private long sliceBytes;

    SpilledRun append(SortedRun rows) {
      for (RunSlice slice : rows.slices()) {
        context.checkCancelled();
        blocks.add(file.write(slice.batch(), slice.rows(), slice.from(), slice.size()));
      }
      sliceBytes = Math.max(sliceBytes, rows.sliceBytes());
      return this;
    }

    SortedRun finish() {
      return new SortedRun(
          () -> blocks.stream().map(block -> RunSlice.of(file.read(block))).iterator(), sliceBytes);
    }
  }

  private final class RunWriter implements Sink {
    final List<SortedRun> runs = new ArrayList<>();
    private final Reservation memory = new Reservation(context.memory(), "a sort");
    private BatchBuilder open = new BatchBuilder(types);
    private long runBytes;

    @Override
    public void accept(Batch batch) {
      batch.forEachPiece(this::add);
    }

    private void add(Batch batch) {
      open.appendAll(batch);
      if (!memory.tryResize(
          runBytes + open.retainedBytes() + (long) SORTING_BYTES_PER_ROW * open.size())) {
        spill();
      } else if (open.size() >= MOST_RUN_ROWS || open.usedBytes() >= MOST_RUN_BYTES) {
        keepRun();
      }
    }

    @Override
    public void finish() {
      if (open.size() > 0) {
        runs.add(sortOpenRows());
      }
    }

    /**
     * Copies the rows in order while they are in cache, which frees the buffer for the next run.
     */
    private void keepRun() {
      long bytes = runBytes + open.usedBytes();
      if (!memory.tryResize(bytes + open.retainedBytes())) {
        spill();
        return;
      }
      SortedRun sorted = sortOpenRows();
      List<RunSlice> copies = new ArrayList<>();
      sorted.slices().forEach(slice -> copies.add(RunSlice.of(slice.copy(types))));
      runs.add(new SortedRun(copies, sorted.sliceBytes()));
      runBytes = bytes;
      open.clear();
    }

    private SortedRun sortOpenRows() {
      Batch rows = open.build();
      return runOf(new RunSlice(rows, order.sort(rows), 0, rows.size()));
    }

    void spill() {
      finish();
      spillRuns();
    }

    void spillRuns() {
      runs.forEach(run -> spilled.add(new SpilledRun().append(run).finish()));
      free();
    }

    void free() {
      runs.clear();
      open = new BatchBuilder(types);
      runBytes = 0;
      memory.close();
    }
  }
}
