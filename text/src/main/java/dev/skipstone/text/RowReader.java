package dev.skipstone.text;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a text file into batches. */
public abstract class RowReader implements BatchReader {
  private static final long MOST_BATCH_BYTES = 4 << 20;
  private static final long MOST_BATCH_SLOTS = 1 << 20;

  private final int mostRows;
  private final VectorBuilder[] builders;
  private final @Nullable Object[] row;
  private final Reservation memory;

  protected RowReader(List<DataType> types, Context context) {
    this.builders = types.stream().map(VectorBuilder::of).toArray(VectorBuilder[]::new);
    this.row = new Object[builders.length];
    // A null takes a slot but no bytes of the file, so wide and sparse rows come in smaller
    // batches.
    this.mostRows =
        (int)
            Math.min(
                Batch.MAX_ROWS,
                1 + MOST_BATCH_SLOTS / (1 + types.stream().mapToLong(RowReader::slots).sum()));
    this.memory = new Reservation(context.memory(), "reading a file");
  }

  private static long slots(DataType type) {
    return 1 + type.children().stream().mapToLong(field -> slots(field.type())).sum();
  }

  /** Fills in the next row's values and gives roughly its bytes, or -1 at the end. */
  protected abstract long read(@Nullable Object[] row);

  /** Appends a value of the row that was read last. */
  protected void append(int column, @Nullable Object value, VectorBuilder out) {
    out.appendValue(value);
  }

  protected abstract void closeInput();

  @Override
  public final @Nullable Batch next() {
    for (VectorBuilder builder : builders) {
      builder.clear();
    }
    int size = 0;
    for (long bytes = 0; size < mostRows && bytes < MOST_BATCH_BYTES; size++) {
      long length = read(row);
      if (length < 0) {
        break;
      }
      bytes += length;
      for (int i = 0; i < builders.length; i++) {
        append(i, row[i], builders[i]);
      }
    }
    memory.resize(Arrays.stream(builders).mapToLong(VectorBuilder::retainedBytes).sum());
    return size == 0
        ? null
        : new Batch(Arrays.stream(builders).<Vector>map(VectorBuilder::build).toList(), size);
  }

  @Override
  public final void close() {
    memory.close();
    closeInput();
  }
}
