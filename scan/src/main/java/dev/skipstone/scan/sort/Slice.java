package dev.skipstone.scan.sort;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.List;

/** The rows {@code rows[from..to)} of a batch that owns its arrays, in sorted order. */
@SuppressWarnings("ArrayRecordComponent") // Slices are never compared.
record Slice(Batch batch, int[] rows, int from, int to) {
  static Slice of(Batch sorted) {
    return new Slice(sorted, Batch.everyRow(sorted.size()), 0, sorted.size());
  }

  int size() {
    return to - from;
  }

  Slice between(int start, int end) {
    return new Slice(batch, rows, start, end);
  }

  List<Slice> split(int mostRows) {
    List<Slice> parts = new ArrayList<>();
    for (int start = from; start < to; start += mostRows) {
      parts.add(between(start, Math.min(to, start + mostRows)));
    }
    return parts;
  }

  /** Compares the row at a position with the last row of another slice. */
  int compareWithLast(int position, Slice other, RowOrder order) {
    return order.compare(batch, rows[position], other.batch, other.rows[other.to - 1]);
  }

  void appendTo(BatchBuilder builder) {
    builder.append(batch, rows, from, size());
  }

  Batch copy(List<DataType> types) {
    BatchBuilder builder = new BatchBuilder(types);
    appendTo(builder);
    return builder.build();
  }
}
