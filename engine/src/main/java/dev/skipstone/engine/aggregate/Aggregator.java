package dev.skipstone.engine.aggregate;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.engine.aggregate.state.Accumulator;
import dev.skipstone.engine.aggregate.state.Count;
import dev.skipstone.engine.aggregate.state.PrefixSums;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.plan.AggregateCall;
import dev.skipstone.engine.plan.SortKey;
import dev.skipstone.engine.sort.RowOrder;
import dev.skipstone.expr.Expr;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate call over many groups, which are numbered from 0. It picks the rows and arguments
 * that count, and honours FILTER, DISTINCT and ORDER BY. One thread uses it at a time.
 */
public final class Aggregator {
  private final Accumulator accumulator;
  private final List<Expr> arguments;
  private final int[] positions;
  private final @Nullable FlatVector[] constants;
  private final int skippingNulls;
  private final int filter;
  private final int[][] selectedIds;
  private final RowFlags flags = new RowFlags();
  private int[] selectedRows = new int[0];
  private int[] selectedGroups = new int[0];
  private int groups;
  private int capacity;

  private Aggregator(
      Accumulator accumulator,
      List<Expr> arguments,
      int skippingNulls,
      int filter,
      List<Expr.Column> inputs) {
    this.accumulator = accumulator;
    this.arguments = arguments;
    this.skippingNulls = accumulator.skipsNulls() ? 0 : skippingNulls;
    this.filter = filter;
    this.positions = new int[arguments.size()];
    this.constants = new FlatVector[arguments.size()];
    this.selectedIds = new int[arguments.size()][0];
    for (int i = 0; i < positions.length; i++) {
      if (arguments.get(i) instanceof Expr.Literal literal) {
        constants[i] = Vector.of(literal.type(), Collections.singletonList(literal.value()));
      } else {
        positions[i] = inputs.indexOf((Expr.Column) arguments.get(i));
      }
    }
  }

  /** For batches whose columns are {@code inputs}. It starts with no groups. */
  public static Aggregator of(AggregateCall call, List<Expr.Column> inputs) {
    AggregateFunction function = AggregateFunction.named(call.function());
    int count = Math.min(call.arguments().size(), function.signature.rowArguments);
    List<Expr> arguments = new ArrayList<>(call.arguments().subList(0, count));
    List<RowOrder.Key> order = new ArrayList<>();
    for (SortKey key : function.dependsOnOrder() ? call.order() : List.<SortKey>of()) {
      if (!arguments.contains(key.column())) {
        arguments.add(key.column());
      }
      order.add(
          new RowOrder.Key(arguments.indexOf(key.column()), key.descending(), key.nullsFirst()));
    }
    Accumulator accumulator =
        Accumulators.create(function, call, Columns.types(arguments), count, new RowOrder(order));
    int filter = call.filter() == null ? -1 : inputs.indexOf(call.filter());
    return new Aggregator(
        accumulator, arguments, Math.min(count, function.argumentsThatSkipNulls()), filter, inputs);
  }

  /** Adds empty groups until there are this many. */
  public void resize(int count) {
    groups = Math.max(groups, count);
    accumulator.noteGroups(groups);
    expect(groups);
  }

  /** Makes room for this many groups. */
  public void expect(int count) {
    if (count > capacity) {
      long bytes = 2 * accumulator.retainedBytes();
      capacity = Math.max(count, 2 * capacity);
      Heap.allocate(
          accumulator.keepsRows() ? 8L * capacity : bytes,
          "the states of an aggregate",
          () -> accumulator.resize(capacity));
    }
  }

  /** Adds every row to group 0. */
  public void addAll(Batch batch) {
    accumulator.addAll(counted(arguments(batch), condition(batch), null));
  }

  /** Adds row {@code i} to {@code groups[i]}. */
  public void add(Batch batch, int[] groups) {
    add(arguments(batch), condition(batch), groups);
  }

  /** Adds row {@code rows[i]} to {@code groups[i]}. */
  public void add(Batch batch, int[] rows, int[] groups, int count) {
    add(
        arguments(batch).view(rows, count),
        filter < 0 ? null : batch.select(new int[] {filter}).view(rows, count).column(0),
        groups);
  }

  private void add(Batch values, @Nullable Vector condition, int[] groups) {
    Batch counted = counted(values, condition, groups);
    accumulator.add(counted, counted.size() == values.size() ? groups : selectedGroups);
  }

  /** What {@link #addRanges} needs, or null if this call must see each row. */
  public @Nullable PrefixSums prefixSums(Batch rows) {
    return filter < 0 ? PrefixSums.of(accumulator, arguments(rows)) : null;
  }

  /** Adds the rows from {@code from[i]} up to {@code to[i]} to group {@code i}. */
  public void addRanges(PrefixSums sums, int[] from, int[] to) {
    sums.addTo(accumulator, from, to);
  }

  private @Nullable Vector condition(Batch batch) {
    return filter < 0 ? null : batch.column(filter);
  }

  /** Adds results that COUNT, MIN or MAX gave elsewhere: row {@code i} to {@code groups[i]}. */
  public void addResults(Vector results, int[] groups) {
    Batch values = new Batch(List.of(results), results.size());
    if (accumulator instanceof Count) {
      accumulator.merge(
          new Batch(
              List.of(new Gather(DataType.Primitive.BIGINT).flatten(results)), results.size()),
          Batch.everyRow(results.size()),
          groups,
          results.size());
    } else {
      add(values, null, groups);
    }
  }

  public List<DataType> stateTypes() {
    return accumulator.stateTypes();
  }

  /** A row for each group, as {@link #merge} takes it. Valid for the groups that stay unchanged. */
  public Batch state() {
    return new Batch(accumulator.state(groups), groups);
  }

  /** Merges row {@code rows[i]} of a state into {@code groups[i]}. */
  public void merge(Batch state, int[] rows, int[] groups, int count) {
    accumulator.merge(state, rows, groups, count);
  }

  /** Appends a group's result, and leaves the group as it is. */
  public void result(int group, VectorBuilder out) {
    accumulator.result(group, out);
  }

  /** Whether a group's state grows with its rows, which makes it costly to copy. */
  public boolean keepsRows() {
    return accumulator.keepsRows();
  }

  public long retainedBytes() {
    return accumulator.retainedBytes();
  }

  private Batch arguments(Batch batch) {
    List<Vector> values = new ArrayList<>(arguments.size());
    for (int i = 0; i < positions.length; i++) {
      FlatVector constant = constants[i];
      values.add(
          constant == null
              ? batch.column(positions[i])
              : DictionaryVector.repeat(constant, batch.size()));
    }
    return new Batch(values, batch.size());
  }

  /**
   * The rows that count. If those are not all, their groups are left in {@link #selectedGroups}.
   */
  private Batch counted(Batch values, @Nullable Vector condition, int @Nullable [] groups) {
    boolean mayDrop = condition != null;
    for (int i = 0; i < skippingNulls; i++) {
      mayDrop |= values.column(i).mayHaveNulls();
    }
    if (!mayDrop) {
      return values;
    }
    int count = values.size();
    if (selectedRows.length < count) {
      selectedRows = new int[Batch.capacityFor(count)];
      selectedGroups = new int[selectedRows.length];
      for (int i = 0; i < selectedIds.length; i++) {
        selectedIds[i] = new int[selectedRows.length];
      }
    }
    if (condition != null) {
      flags.setTrue(condition, count);
    } else {
      flags.fill(count, true);
    }
    for (int i = 0; i < skippingNulls; i++) {
      flags.clearNulls(values.column(i), count);
    }
    int kept = flags.positions(count, selectedRows);
    if (groups != null && kept < count) {
      flags.keep(groups, count, selectedGroups);
    }
    return kept == count ? values : selected(values, kept);
  }

  /** The selected rows as views, so that no value is copied. */
  private Batch selected(Batch values, int count) {
    List<Vector> views = new ArrayList<>(positions.length);
    for (int column = 0; column < positions.length; column++) {
      int[] ids = selectedRows;
      if (values.column(column) instanceof DictionaryVector encoded) {
        ids = selectedIds[column];
        Gather.pick(encoded.ids(), selectedRows, count, ids);
      }
      views.add(new DictionaryVector(ids, values.column(column).flat(), count));
    }
    return new Batch(views, count);
  }
}
