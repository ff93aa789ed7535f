package dev.skipstone.scan.sort;

import dev.skipstone.io.Context;
import dev.skipstone.io.memory.Reservation;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchBuilder;
import dev.skipstone.io.vector.BatchSource;
import dev.skipstone.scan.exec.BlockingSource;
import dev.skipstone.scan.pool.Sink;
import dev.skipstone.scan.pool.Workers;
import dev.skipstone.scan.spill.SpillFile;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;

/**
 * ORDER BY. Each worker sorts runs of its rows, and spills them when memory is short; a {@link
 * RunMerger} then yields them in order. The input stays open.
 */
public final class SortSource extends BlockingSource {
  private static final int MOST_RUN_ROWS = 1 << 18;
  private static final long MOST_RUN_BYTES = 32 << 20;
  private static final int MOST_SPILLED_RUNS = 64;
  private static final int SORTING_BYTES_PER_ROW = 24;

  private final BatchSource input;
  private final List<DataType> types;
  private final RowOrder order;
  private final Context context;
  private final SpillFile file;
  private final Reservation merging;
  private final List<RunWriter> writers = new ArrayList<>();
  private final Deque<List<SpillFile.Block>> spilled = new ConcurrentLinkedDeque<>();
  private final AtomicLong widestRow = new AtomicLong(1);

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
    List<Iterator<Slice>> runs = new ArrayList<>();
    if (spilled.isEmpty()) {
      writers.forEach(writer -> writer.runs.forEach(run -> runs.add(run.iterator())));
    } else {
      // The operators above are likely to need the memory too.
      Workers.forEach(writers.size(), context, i -> writers.get(i).spillRuns());
      while (spilled.size() > MOST_SPILLED_RUNS) {
        mergeOnDisk(Math.min(MOST_SPILLED_RUNS, spilled.size() - MOST_SPILLED_RUNS + 1));
      }
      spilled.forEach(run -> runs.add(read(run)));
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

  private void mergeOnDisk(int count) {
    List<Iterator<Slice>> runs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      runs.add(read(spilled.remove()));
    }
    List<SpillFile.Block> blocks = new ArrayList<>();
    RunMerger merger = merge(runs);
    for (Batch batch = merger.next(); batch != null; batch = merger.next()) {
      write(Slice.of(batch), blocks);
    }
    spilled.add(blocks);
  }

  private RunMerger merge(List<Iterator<Slice>> runs) {
    long waveBytes =
        Math.min(context.memory().share() / 16, Workers.threads(context) * (16L << 20));
    // The slices in sight and the wave. If they are not granted, little is free and they are small.
    merging.tryResizeSmall(spilled.isEmpty() ? 0 : 3 * waveBytes);
    return new RunMerger(runs, types, order, Math.max(1, waveBytes / widestRow.get()), context);
  }

  private void write(Slice rows, List<SpillFile.Block> blocks) {
    for (Slice slice : rows.split(sliceRows())) {
      context.checkCancelled();
      blocks.add(file.write(slice.batch(), slice.rows(), slice.from(), slice.size()));
    }
  }

  private Iterator<Slice> read(List<SpillFile.Block> run) {
    return run.stream().map(block -> Slice.of(file.read(block))).iterator();
  }

  /** Two slices of every spilled run take at most a sixteenth of the memory. */
  private int sliceRows() {
    long bytes =
        Math.max(8 << 10, Math.min(256 << 10, context.memory().share() / (32 * MOST_SPILLED_RUNS)));
    return (int) Math.max(1, Math.min(1024, bytes / widestRow.get()));
  }

  private final class RunWriter implements Sink {
    final List<List<Slice>> runs = new ArrayList<>();
    private final Reservation memory = new Reservation(context.memory(), "a sort");
    private BatchBuilder open = new BatchBuilder(types);
    private long runBytes;

    @Override
    public void accept(Batch batch) {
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
        runs.add(sortOpenRows().split(sliceRows()));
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
      runs.add(
          sortOpenRows().split(sliceRows()).stream()
              .map(slice -> Slice.of(slice.copy(types)))
              .toList());
      runBytes = bytes;
      open.clear();
    }

    private Slice sortOpenRows() {
      Batch rows = open.build();
      widestRow.accumulateAndGet(open.usedBytes() / rows.size(), Math::max);
      return new Slice(rows, order.sort(rows), 0, rows.size());
    }

    void spill() {
      finish();
      spillRuns();
    }

    void spillRuns() {
      for (List<Slice> run : runs) {
        List<SpillFile.Block> blocks = new ArrayList<>();
        run.forEach(slice -> write(slice, blocks));
        spilled.add(blocks);
      }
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
