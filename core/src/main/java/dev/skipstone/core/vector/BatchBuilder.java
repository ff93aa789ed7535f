package dev.skipstone.core.vector;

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

  /** Roughly the heap that a copy of the rows would take, with no room to grow. */
  public long usedBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += usedBytes(column.build());
    }
    return bytes;
  }

  private static long usedBytes(Vector column) {
    int rows = column.size();
    long bytes = (column instanceof ObjectVector ? 69L : 9L) * rows;
    if (column instanceof BytesVector strings && rows > 0) {
      bytes += strings.ends()[rows - 1];
    } else if (column instanceof ListVector lists) {
      bytes += usedBytes(lists.elements());
    } else if (column instanceof StructVector structs) {
      for (Vector field : structs.fields()) {
        bytes += usedBytes(field);
      }
    }
    return bytes;
  }

  public long retainedBytes() {
    long bytes = 0;
    for (VectorBuilder column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }
}
