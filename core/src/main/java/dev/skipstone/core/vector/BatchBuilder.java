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

  /** All the rows of some batches, in arrays that are allocated once. */
  public static BatchBuilder of(List<DataType> types, List<Batch> batches) {
    BatchBuilder all = new BatchBuilder(types);
    all.expect(batches, 1);
    batches.forEach(all::appendAll);
    return all;
  }

  /** Makes room for so many times the rows of some batches that a builder made. */
  void expect(List<Batch> batches, double times) {
    for (int i = 0; i < columns.size(); i++) {
      long rows = 0;
      long bytes = 0;
      for (Batch batch : batches) {
        rows += batch.size();
        bytes +=
            batch.size() > 0 && batch.column(i) instanceof BytesVector strings
                ? strings.ends()[batch.size() - 1]
                : 0;
      }
      columns.get(i).reserve((int) Math.ceil((double) rows * times));
      if (columns.get(i) instanceof BytesBuilder strings) {
        strings.reserveBytes((long) ((double) bytes * times) + bytes / 32);
      }
    }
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
    return usedBytes(build());
  }

  /** The same for rows without dictionaries, or gaps between their strings. */
  public static long usedBytes(Batch rows) {
    long bytes = 0;
    for (Vector column : rows.columns()) {
      bytes += usedBytes(column);
    }
    return bytes;
  }

  private static long usedBytes(Vector column) {
    int rows = column.size();
    long bytes =
        (column instanceof ObjectVector objects && objects.words() == null ? 69L : 9L) * rows;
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
