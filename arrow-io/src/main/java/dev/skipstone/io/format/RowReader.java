package dev.skipstone.io.format;

import dev.skipstone.io.Context;
import dev.skipstone.io.memory.Reservation;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.io.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a text file into batches. */
public abstract class RowReader implements BatchReader {
  private static final long MOST_BATCH_CHARACTERS = 4 << 20;
  private final VectorBuilder[] builders;
  private final @Nullable Object[] row;
  private final Reservation memory;

  protected RowReader(List<DataType> types, Context context) {
    this.builders = types.stream().map(VectorBuilder::of).toArray(VectorBuilder[]::new);
    this.row = new Object[builders.length];
    this.memory = new Reservation(context.memory(), "reading a file");
  }

  /** Fills in the next row's values and gives roughly its characters, or -1 at the end. */
  protected abstract long read(@Nullable Object[] row);

  protected abstract void closeInput();

  @Override
  public final @Nullable Batch next() {
    for (VectorBuilder builder : builders) {
      builder.clear();
    }
    int size = 0;
    for (long characters = 0; size < Batch.MAX_ROWS && characters < MOST_BATCH_CHARACTERS; size++) {
      long length = read(row);
      if (length < 0) {
        break;
      }
      characters += length;
      for (int i = 0; i < builders.length; i++) {
        builders[i].appendValue(row[i]);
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
