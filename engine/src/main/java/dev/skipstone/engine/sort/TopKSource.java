package dev.skipstone.engine.sort;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchBuilder;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.core.vector.Quickselect;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.SortWords;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.engine.operator.BlockingSource;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.operator.DynamicFilters;
import dev.skipstone.engine.operator.ScanValue;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.plan.SortKey;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import dev.skipstone.planner.KeyFilter;
import dev.skipstone.planner.ScanOrder;
import dev.skipstone.scan.pool.Sink;
import dev.skipstone.scan.pool.Workers;
import dev.skipstone.scan.table.DynamicFilter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY with LIMIT. Workers keep their best rows and share a cutoff: the best row known to rank
 * at or after the limit. The scans below skip by it too.
 */
public final class TopKSource extends BlockingSource {
  /**
   * Up to this many rows are re-sorted after every batch, to keep the cutoff as tight as can be.
   */
  private static final int MOST_FOR_EAGER_TRIMMING = 256;

  private final BatchSource input;
  private final List<BiConsumer<ValueSet, Boolean>> thresholds = new ArrayList<>();
  private final List<DataType> types;
  private final RowOrder order;
  private final RowOrder.Key leading;
  private final int wanted;
  private final Context context;
  private final List<Best> buffers = new CopyOnWriteArrayList<>();
  private final ReentrantLock sharedLock = new ReentrantLock();
  private final Best shared;
  private volatile @Nullable Cutoff cutoff;

  /** A row, with the first of its {@link SortWords}. */
  private record Cutoff(Batch row, long word) {}

  public TopKSource(
      Plan.Sort sort, int wanted, BatchSource input, DynamicFilters filters, Context context) {
    this.input = input;
    this.types = Columns.types(sort.outputs());
    this.order = RowOrder.of(sort.keys(), sort.outputs());
    this.leading = order.keys().get(0);
    this.wanted = wanted;
    this.context = context;
    this.shared = new Best();
    for (ScanValue key : leadingKeys(sort)) {
      DynamicFilter filter = filters.of(key.scan());
      thresholds.add(
          (values, keepsNulls) -> filter.add(new KeyFilter(key.value(), values, keepsNulls)));
    }
  }

  /** The order in which each scan below should look for its rows. */
  public static IdentityHashMap<Plan.Scan, ScanOrder> scanOrders(Plan.Sort sort, long wanted) {
    Plan below = sort.input();
    while (below instanceof Plan.Project project) {
      below = project.input();
    }
    SortKey first = sort.keys().get(0);
    long count = below instanceof Plan.Scan ? wanted : Long.MAX_VALUE;
    IdentityHashMap<Plan.Scan, ScanOrder> orders = new IdentityHashMap<>();
    for (ScanValue key : leadingKeys(sort)) {
      ColumnPath column = key.scan().request().pathOf((Expr.Column) key.value());
      orders.put(key.scan(), new ScanOrder(column, first.descending(), first.nullsFirst(), count));
    }
    return orders;
  }

  /** The columns of scans that become the sort's first key. */
  private static List<ScanValue> leadingKeys(Plan.Sort sort) {
    return ScanValue.below(sort.input(), sort.keys().get(0).column()).stream()
        .filter(key -> key.value() instanceof Expr.Column)
        .toList();
  }

  /** Whether so few rows are wanted that they surely fit in memory. Otherwise a sort can spill. */
  public static boolean suits(long wanted, Context context) {
    long share = context.memory().limit() / Workers.threads(context);
    return wanted > 0 && wanted <= Math.max(1024, Math.min(1 << 18, share >> 13));
  }

  @Override
  protected BatchSource prepare() {
    Workers.drain(input, context, Worker::new);
    for (Best other : buffers.subList(1, buffers.size())) {
      shared.rows.appendAll(other.rows.build());
    }
    List<Batch> batches = new ArrayList<>();
    for (RunSlice slice : shared.best().split(Batch.MAX_ROWS, Batch.MAX_BYTES).slices()) {
      batches.add(slice.copy(types));
    }
    return BatchSource.serial(() -> BatchReader.of(batches));
  }

  @Override
  protected void release() {
    buffers.forEach(buffer -> buffer.memory.close());
  }

  private synchronized void tighten(Batch row) {
    Cutoff old = cutoff;
    if (old != null && order.compare(row, 0, old.row(), 0) >= 0) {
      return;
    }
    long[] word = new long[1];
    leading.fillWords(row, word);
    cutoff = new Cutoff(row, word[0]);
    Vector key = row.column(leading.column());
    if (!thresholds.isEmpty()
        && (old == null || Rows.compare(key, 0, old.row().column(leading.column()), 0) != 0)) {
      restrictScans(key.get(0));
    }
  }

  private void restrictScans(@Nullable Object value) {
    boolean tiesMatter = order.keys().size() > 1;
    ValueSet useful;
    if (value == null) {
      useful = leading.nullsFirst() ? ValueSet.NONE : ValueSet.ALL;
    } else if (leading.descending()) {
      useful = tiesMatter ? ValueSet.atLeast(value) : ValueSet.above(value);
    } else {
      useful = tiesMatter ? ValueSet.atMost(value) : ValueSet.below(value);
    }
    for (BiConsumer<ValueSet, Boolean> threshold : thresholds) {
      threshold.accept(useful, value == null ? tiesMatter : leading.nullsFirst());
    }
  }

  private static boolean isNumber(Layout layout) {
    return layout == Layout.LONG || layout == Layout.DOUBLE;
  }

  private final class Worker implements Sink {
    private final Best own = new Best();
    private long[] words = new long[0];
    private long[] selectable = new long[0];
    private int[] candidates = new int[0];

    /** The first cutoff often rules out every other file. */
    @Override
    public boolean wantsHeadStart() {
      return cutoff == null && !thresholds.isEmpty();
    }

    @Override
    public void accept(Batch batch) {
      if (words.length < batch.size()) {
        words = new long[Batch.capacityFor(batch.size())];
        selectable = new long[words.length];
        candidates = new int[words.length];
      }
      leading.fillWords(batch, words);
      int count = beforeCutoff(batch);
      if (count > 0) {
        keep(batch, count > wanted ? bestOfBatch(batch, count) : count);
      }
    }

    /** One buffer for all gives the tightest cutoff, but no worker waits for it. */
    private void keep(Batch batch, int count) {
      if (sharedLock.tryLock()) {
        try {
          shared.add(batch, candidates, count);
        } finally {
          sharedLock.unlock();
        }
      } else {
        own.add(batch, candidates, count);
      }
    }

    private int beforeCutoff(Batch batch) {
      Cutoff last = cutoff;
      long bound = last == null ? Long.MAX_VALUE : last.word();
      // A number's word is the whole of it, except that a null shares the least or greatest.
      boolean tiesLose =
          order.keys().size() == 1
              && isNumber(types.get(leading.column()).layout())
              && bound != Long.MIN_VALUE
              && bound != Long.MAX_VALUE;
      int count = 0;
      for (int row = 0; row < batch.size(); row++) {
        long word = words[row];
        if (word < bound
            || (word == bound
                && !tiesLose
                && (last == null || order.compare(batch, row, last.row(), 0) < 0))) {
          candidates[count++] = row;
        }
      }
      return count;
    }

    /**
     * Drops the candidates that rank below the limit within the batch, before wide columns are
     * copied.
     */
    private int bestOfBatch(Batch batch, int count) {
      for (int i = 0; i < count; i++) {
        selectable[i] = words[candidates[i]];
      }
      long bound = Quickselect.nth(selectable, count, wanted - 1);
      int kept = 0;
      for (int i = 0; i < count; i++) {
        if (words[candidates[i]] <= bound) {
          candidates[kept++] = candidates[i];
        }
      }
      if (kept > wanted) {
        order.sort(batch, candidates, kept);
      }
      return wanted;
    }
  }

  /** Rows that may be among the first. */
  private final class Best {
    final Reservation memory = new Reservation(context.memory(), "ORDER BY with LIMIT");
    BatchBuilder rows = new BatchBuilder(types);
    private BatchBuilder spare = new BatchBuilder(types);
    private int trimAt = wanted;

    Best() {
      buffers.add(this);
    }

    void add(Batch batch, int[] chosen, int count) {
      rows.append(batch, chosen, 0, count);
      if (rows.size() >= trimAt) {
        trim();
      }
      memory.resize(rows.retainedBytes() + spare.retainedBytes());
    }

    RunSlice best() {
      Batch all = rows.build();
      return new RunSlice(all, order.sort(all), 0, Math.min(wanted, all.size()));
    }

    private void trim() {
      RunSlice best = best();
      tighten(best.between(wanted - 1, wanted).copy(types));
      BatchBuilder trimmed = spare;
      trimmed.clear();
      best.appendTo(trimmed);
      spare = rows;
      rows = trimmed;
      trimAt = wanted <= MOST_FOR_EAGER_TRIMMING ? wanted : wanted + wanted / 2;
    }
  }
}
