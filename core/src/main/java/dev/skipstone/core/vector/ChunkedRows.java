package dev.skipstone.core.vector;

import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects rows of an unknown number. One growing array would be copied again and again, and touch
 * three times the memory that the rows need, so they go into chunks that are joined once.
 */
public final class ChunkedRows {
  private static final int CHUNK_ROWS = 2 * Batch.MAX_ROWS;
  private static final long CHUNK_BYTES = 1 << 20;

  private final List<DataType> types;
  private final List<Batch> full = new ArrayList<>();
  private BatchBuilder open;
  private long fullBytes;
  private long size;

  public ChunkedRows(List<DataType> types) {
    this.types = types;
    this.open = new BatchBuilder(types);
  }

  public void append(Batch batch, int[] rows, int from, int count) {
    if (open.size() > 0
        && (open.size() + count > CHUNK_ROWS
            || (open.retainedBytes() > CHUNK_BYTES && open.usedBytes() > CHUNK_BYTES))) {
      Batch chunk = open.build();
      full.add(chunk);
      fullBytes += open.retainedBytes();
      open = new BatchBuilder(types);
      open.expect(
          List.of(chunk), chunk.size() >= CHUNK_ROWS / 2 ? (double) CHUNK_ROWS / chunk.size() : 1);
    }
    open.append(batch, rows, from, count);
    size += count;
  }

  public long size() {
    return size;
  }

  public long retainedBytes() {
    return fullBytes + open.retainedBytes();
  }

  /** The rows so far, in order. */
  public List<Batch> chunks() {
    List<Batch> all = new ArrayList<>(full);
    if (open.size() > 0) {
      all.add(open.build());
    }
    return all;
  }
}
