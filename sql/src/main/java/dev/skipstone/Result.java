package dev.skipstone;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.arrow.BatchArrowReader;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import dev.skipstone.sql.statement.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * A statement's rows, streamed once: as Java values by iterating, or as Arrow batches through
 * {@link #arrow}. Closing it stops the work.
 */
public final class Result implements Iterable<Row>, AutoCloseable {
  private static final Cleaner ABANDONED = Cleaner.create();

  private final Run run;
  private final List<Field> columns;
  private final long changedRows;
  private final Cleaner.Cleanable closer;
  private @Nullable ArrowReader arrow;
  private @Nullable Rows rows;
  private @Nullable Consumer<Batch> observer;

  Result(Run run, Outcome outcome) {
    this.run = run;
    this.columns = outcome.columns();
    this.changedRows = outcome.changedRows();
    this.closer = ABANDONED.register(this, run::close);
  }

  /** The names and types of the columns; none if the statement gives no rows. */
  public List<Field> columns() {
    return columns;
  }

  /** False for a statement such as SET or COPY. */
  public boolean hasRows() {
    return changedRows < 0;
  }

  /** How many rows the statement wrote, or -1 if it gives rows. */
  public long changedRows() {
    return changedRows;
  }

  /** The zone in which this result shows instants. */
  public ZoneId zone() {
    return run.context().settings().get(Settings.TIME_ZONE);
  }

  /** The next batch, which is valid until the following call; null after the last. */
  @Nullable Batch nextBatch() {
    checkNotIterating();
    return fetch();
  }

  private void checkNotIterating() {
    if (rows != null && rows.isWithinBatch()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "This result is being read by rows, so batches would miss some. Go on iterating, or run the query again.");
    }
  }

  private @Nullable Batch fetch() {
    try {
      Batch batch = run.next();
      if (batch != null && observer != null) {
        observer.accept(batch);
      }
      return batch;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** The remaining rows as Arrow batches, whose buffers the caller may retain. */
  public ArrowReader arrow() {
    checkNotIterating();
    if (arrow == null) {
      arrow = BatchArrowReader.of(columns, new ResultBatches(this));
    }
    return arrow;
  }

  /** As {@link #arrow()}, in the caller's allocator. Close the result before that. */
  public ArrowReader arrow(BufferAllocator allocator) {
    checkNotIterating();
    if (arrow != null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "This result already has an Arrow reader. Use that one.");
    }
    arrow = BatchArrowReader.of(columns, new ResultBatches(this), allocator);
    return arrow;
  }

  /** The remaining rows, each of which may be kept. A second loop goes on where the first left. */
  @Override
  public Iterator<Row> iterator() {
    if (rows == null) {
      rows = new Rows();
    }
    return rows;
  }

  /** The remaining rows, in order. Closing the stream closes the result. */
  public Stream<Row> stream() {
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED), false)
        .onClose(this::close);
  }

  /** Reads the remaining rows and closes the result. */
  public List<Row> toList() {
    try (Stream<Row> remaining = stream()) {
      return remaining.toList();
    }
  }

  Context context() {
    return run.context();
  }

  /** The rows, time and skipping so far; final once the last row is read or the result closed. */
  public Summary summary() {
    return run.summary();
  }

  /** What the statement left out, though it went on. */
  public List<String> warnings() {
    return run.context().warnings();
  }

  void observe(Consumer<Batch> batches) {
    observer = observer == null ? batches : observer.andThen(batches);
  }

  /** From 0 to 1. Any thread may ask. */
  public double progress() {
    return run.context().progress();
  }

  /** Makes the reading thread fail with {@code CANCELLED}. Any thread may call this. */
  public void cancel() {
    run.cancel();
  }

  @Override
  public void close() {
    closer.clean();
    ArrowReader open = arrow;
    arrow = null;
    if (open != null) {
      try {
        open.close(false);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final class Rows implements Iterator<Row> {
    private final DataType.Struct type = new DataType.Struct(columns);
    private final ZoneId zone = zone();
    private @Nullable Batch batch;
    private int position;

    boolean isWithinBatch() {
      return batch != null && position < batch.size();
    }

    @Override
    public boolean hasNext() {
      if (run.hasEnded() || !isWithinBatch()) { // The end of a run takes back its batch.
        batch = fetch();
        position = 0;
      }
      return batch != null;
    }

    @Override
    public Row next() {
      if (!hasNext()) {
        throw new NoSuchElementException("The result has no more rows.");
      }
      return Row.of(type, Objects.requireNonNull(batch), position++, zone);
    }
  }
}
