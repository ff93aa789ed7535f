package dev.skipstone.spark.read;

import dev.skipstone.io.type.Order;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.Rows;
import dev.skipstone.io.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The running values of {@link Aggregates}, with one row for each partition seen. */
public final class Totals {
  private final Aggregates aggregates;
  private final Map<List<@Nullable Object>, List<@Nullable Object>> groups = new LinkedHashMap<>();

  public Totals(Aggregates aggregates) {
    this.aggregates = aggregates;
    if (aggregates.keyCount() == 0) {
      rowOf(List.of()); // Spark sums partial counts, and a sum of none would be null.
    }
  }

  /** Merges in a row of results for some other rows. */
  public void addPartial(List<@Nullable Object> partial) {
    List<@Nullable Object> row = rowOf(partial.subList(0, aggregates.keyCount()));
    int at = aggregates.keyCount();
    for (Aggregates.Call call : aggregates.calls()) {
      row.set(at, merge(call.kind(), row.get(at), partial.get(at)));
      at++;
    }
  }

  /** All rows of a file have the same keys. */
  void addRowsOfOneFile(Batch batch) {
    List<@Nullable Object> partial = new ArrayList<>();
    for (int key = 0; key < aggregates.keyCount(); key++) {
      partial.add(batch.column(key).get(0));
    }
    for (Aggregates.Call call : aggregates.calls()) {
      partial.add(
          call.input() == Aggregates.Call.WHOLE_ROW
              ? (Object) (long) batch.size()
              : valueOf(call.kind(), batch.column(call.input())));
    }
    addPartial(partial);
  }

  public List<List<@Nullable Object>> rows() {
    return List.copyOf(groups.values());
  }

  private List<@Nullable Object> rowOf(List<@Nullable Object> keys) {
    return groups.computeIfAbsent(
        new ArrayList<>(keys),
        absent -> {
          List<@Nullable Object> row = new ArrayList<>(keys);
          aggregates
              .calls()
              .forEach(call -> row.add(call.kind() == Aggregates.Kind.COUNT ? (Object) 0L : null));
          return row;
        });
  }

  private static @Nullable Object merge(
      Aggregates.Kind kind, @Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return switch (kind) {
      case COUNT -> (Long) left + (Long) right;
      case MIN -> Order.compare(left, right) <= 0 ? left : right;
      case MAX -> Order.compare(left, right) >= 0 ? left : right;
    };
  }

  private static @Nullable Object valueOf(Aggregates.Kind kind, Vector column) {
    if (kind == Aggregates.Kind.COUNT) {
      return (long) (column.size() - VectorColumn.countNulls(column));
    }
    int sign = kind == Aggregates.Kind.MAX ? 1 : -1;
    int best = -1;
    for (int row = 0; row < column.size(); row++) {
      if (!column.isNull(row) && (best < 0 || sign * Rows.compare(column, row, column, best) > 0)) {
        best = row;
      }
    }
    return best < 0 ? null : column.get(best);
  }
}
