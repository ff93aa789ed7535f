package dev.skipstone.scan.table;

import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.io.type.Layout;
import dev.skipstone.io.type.Order;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.DoubleVector;
import dev.skipstone.io.vector.FlatVector;
import dev.skipstone.io.vector.Gather;
import dev.skipstone.io.vector.LongVector;
import dev.skipstone.io.zone.RowRanges;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.prune.Slices.Run;
import java.util.Arrays;
import java.util.List;

/**
 * A top-k's first pass over a row group. Reading only the filter and the key, it finds the rows
 * that could be among the best, so that wide columns are decoded for k rows instead of for every
 * row that was briefly in the lead.
 */
final class Contenders {
  private static final int LARGEST_COUNT = 10_000;

  private final int count;
  private long[] keys;
  private long[] rows;
  private int size;
  private long worst = Long.MAX_VALUE;

  private Contenders(int count) {
    this.count = count;
    this.keys = new long[2 * count + 64];
    this.rows = new long[keys.length];
  }

  static boolean areWorthFinding(BestFirst order, ScanSpec spec, Chunks chunks, long rows) {
    Layout layout = order.column().type().layout();
    return (layout == Layout.LONG || layout == Layout.DOUBLE)
        && order.count() > 0
        && order.count() <= Math.min(LARGEST_COUNT, rows / 8)
        && spec.skips(SkippingStage.PAGES)
        && 2 * chunks.storedBytes(spec.outputs()) > 3 * chunks.storedBytes(List.of(order.column()));
  }

  static RowRanges find(
      BestFirst order, List<Run> runs, WindowReader windows, Predicate restriction) {
    Contenders best = new Contenders((int) order.count());
    Gather flat = new Gather(order.column().type());
    for (Run run : runs) {
      for (windows.start(run, List.of(order.column())); windows.hasNext(); ) {
        Batch batch = windows.next(restriction);
        if (batch.size() > 0) {
          best.offer(flat.flatten(batch.column(0)), order, windows);
        }
      }
    }
    best.trim();
    RowRanges.Builder found = new RowRanges.Builder();
    for (int i = 0; i < best.size; i++) {
      found.add(best.rows[i], best.rows[i] + 1);
    }
    return found.build();
  }

  /**
   * Keys are mapped so that less is better. A null may tie with an extreme value, which is safe.
   */
  private void offer(FlatVector values, BestFirst order, WindowReader windows) {
    long flip = order.descending() ? -1 : 0;
    long nullKey = order.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int i = 0; i < values.size(); i++) {
      long value =
          values instanceof LongVector longs
              ? longs.values()[i]
              : Order.key(((DoubleVector) values).values()[i]);
      long key = values.isNull(i) ? nullKey : value ^ flip;
      if (key <= worst) {
        keys[size] = key;
        rows[size++] = windows.rowOf(i);
        if (size == keys.length) {
          trim();
        }
      }
    }
  }

  /** Drops what is worse than the k-th best, and makes room if ties keep the buffer full. */
  private void trim() {
    if (size > count) {
      long[] sorted = Arrays.copyOf(keys, size);
      Arrays.sort(sorted);
      worst = sorted[count - 1];
    }
    int kept = 0;
    for (int i = 0; i < size; i++) {
      keys[kept] = keys[i];
      rows[kept] = rows[i];
      kept += keys[i] <= worst ? 1 : 0;
    }
    size = kept;
    if (2 * size > keys.length) {
      keys = Arrays.copyOf(keys, 2 * keys.length);
      rows = Arrays.copyOf(rows, keys.length);
    }
  }
}
