package dev.skipstone.engine.spill;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.ChunkedRows;
import dev.skipstone.engine.hash.BatchPartitioner;
import dev.skipstone.io.type.DataType;
import dev.skipstone.scan.pool.Sink;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows split by the hash of some columns. They stay in memory while they fit, then go to disk. */
public final class HashPartitions implements AutoCloseable {
  public static final int COUNT = 64;

  private static final int BITS = Integer.numberOfTrailingZeros(COUNT);
  private static final long BUFFER_BYTES = 4 << 20;

  private final List<DataType> types;
  private final int[] keys;
  private final int shift;
  private final Context context;
  private final String purpose;
  private final SpillFile file;
  private final List<Writer> writers = new CopyOnWriteArrayList<>();
  private volatile boolean spills;

  /**
   * @param splits how often the rows have been split before, which used up bits of their hashes
   * @param purpose for the error if even the buffers do not fit
   */
  public HashPartitions(
      List<DataType> types, int[] keys, int splits, Context context, String purpose) {
    this.shift = Long.SIZE - BITS * (splits + 1);
    this.types = types;
    this.keys = keys;
    this.context = context;
    this.purpose = purpose;
    this.file = new SpillFile(types);
  }

  /** From now on rows go to disk. */
  public void spill() {
    spills = true;
  }

  public Sink newWriter() {
    Writer writer = new Writer();
    writers.add(writer);
    return writer;
  }

  /** Ends the writing. If any rows went to disk all do, to leave the memory to the readers. */
  public void seal() {
    if (spills) {
      writers.forEach(Writer::flush);
    }
  }

  public boolean hasSpilled() {
    return !file.isEmpty();
  }

  public long rowCount(int partition) {
    return writers.stream().mapToLong(writer -> writer.counts[partition]).sum();
  }

  /**
   * A partition's rows, in order if there was one writer. Only spilled batches are of usual size.
   */
  public BatchReader read(int partition) {
    List<Supplier<Batch>> pieces = new ArrayList<>();
    for (Writer writer : writers) {
      writer.blocks.get(partition).forEach(block -> pieces.add(() -> file.read(block)));
      ChunkedRows buffer = writer.buffers[partition];
      if (buffer != null) {
        buffer.chunks().forEach(chunk -> pieces.add(() -> chunk));
      }
    }
    Iterator<Supplier<Batch>> remaining = pieces.iterator();
    return () -> remaining.hasNext() ? remaining.next().get() : null;
  }

  @Override
  public void close() {
    writers.forEach(writer -> writer.memory.close());
    writers.clear();
    file.close();
  }

  private final class Writer implements Sink {
    private final @Nullable ChunkedRows[] buffers = new ChunkedRows[COUNT];
    private final List<List<SpillFile.Block>> blocks =
        Stream.<List<SpillFile.Block>>generate(ArrayList::new).limit(COUNT).toList();
    private final long[] counts = new long[COUNT];
    private final Reservation memory = new Reservation(context.memory(), purpose);
    private final BatchPartitioner scatter = new BatchPartitioner(COUNT, shift);
    private long bytes;

    @Override
    public void accept(Batch batch) {
      batch.forEachPiece(this::add);
    }

    private void add(Batch batch) {
      scatter.split(batch.select(keys));
      for (int partition = 0; partition < COUNT; partition++) {
        int count = scatter.count(partition);
        if (count > 0) {
          ChunkedRows buffer =
              Objects.requireNonNullElseGet(buffers[partition], () -> new ChunkedRows(types));
          buffers[partition] = buffer;
          bytes -= buffer.retainedBytes();
          buffer.append(batch, scatter.rows(), scatter.start(partition), count);
          bytes += buffer.retainedBytes();
          counts[partition] += count;
        }
      }
      // Reserve double: a reader copies what it takes.
      if ((spills && bytes > BUFFER_BYTES) || !memory.tryResize(2 * bytes)) {
        spills = true;
        flush();
      }
    }

    void flush() {
      for (int partition = 0; partition < COUNT; partition++) {
        ChunkedRows buffer = buffers[partition];
        buffers[partition] = null;
        List<SpillFile.Block> written = blocks.get(partition);
        for (Batch chunk : buffer == null ? List.<Batch>of() : buffer.chunks()) {
          chunk.forEachPiece(piece -> written.add(file.write(piece)));
        }
      }
      bytes = 0;
      memory.resize(0);
    }
  }
}
