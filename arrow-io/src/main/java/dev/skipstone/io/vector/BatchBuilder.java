package dev.skipstone.io.vector;

import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** A {@link VectorBuilder} for each column. What it builds may be larger than a passing batch. */
public final class BatchBuilder {
  private final List<VectorBuilder> columns;
  private int size;

  public BatchBuilder(List<DataType> types) {
    this.columns = types.stream().map(VectorBuilder::of).toList();
  }

  public int size() {
    return size;
  }

  public void appendAll(Batch batch) {
    append(batch, Batch.everyRow(batch.size()), 0, batch.size());
  }

  public void append(Batch batch, int[] rows, int from, int count) {
    for (int i = 0; count > 0 && i < columns.size(); i++) {
      columns.get(i).append(batch.column(i), rows, from, count);
    }
    size += count;
  }

  public void append(Batch batch, int row) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).append(batch.column(i), row);
    }
    size++;
  }

  public Batch build() {
    List<Vector> built = new ArrayList<>(columns.size());
    for (VectorBuilder column : columns) {
      built.add(column.build());
    }
    return new Batch(built, size);
  }

  public void clear() {
    columns.forEach(VectorBuilder::clear);
    size = 0;
  }

  public long retainedBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }
}
