package dev.skipstone.engine.group;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.engine.aggregate.Aggregates;
import dev.skipstone.engine.aggregate.Aggregator;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.plan.AggregateCall;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.reshape.ExpandStep;
import dev.skipstone.expr.Expr;
import dev.skipstone.scan.pool.Sink;
import dev.skipstone.scan.pool.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Feeds an aggregate of grouping sets without repeating each row for each set. The rows are grouped
 * once, by all keys together. Each set is then merged from the groups of the smallest set that
 * holds its keys.
 */
final class GroupingSets {
  private static final long MOST_TABLE_BYTES = 32 << 20;

  private final List<AggregateCall> calls;

  /** The columns that the sets' keys come from, and then those that the calls use. */
  private final Plan.Project rows;

  /** Gives each set's keys from those first columns. */
  private final Plan.Expand sets;

  private GroupingSets(List<AggregateCall> calls, Plan.Project rows, Plan.Expand sets) {
    this.calls = calls;
    this.rows = rows;
    this.sets = sets;
  }

  /** Null unless the branch of the aggregate's input repeats rows and changes only their keys. */
  static @Nullable GroupingSets of(Plan.Aggregate aggregate, Plan branch) {
    Plan below = branch instanceof Plan.Project project ? project.input() : branch;
    if (!(below instanceof Plan.Expand expand)
        || aggregate.calls().stream()
            .anyMatch(call -> call.distinct() || Aggregates.dependsOnArrival(call))) {
      return null;
    }
    // What each of the aggregate's input columns is, in each set.
    Map<Expr.Column, List<Expr>> values = new HashMap<>();
    for (Expr source :
        branch instanceof Plan.Project project
            ? project.expressions().values()
            : branch.outputs()) {
      int position = expand.outputs().indexOf(source);
      List<Expr> inSets =
          expand.projections().stream()
              .map(set -> position < 0 ? source : set.get(position))
              .toList();
      if (!inSets.stream()
          .allMatch(value -> value instanceof Expr.Column || value instanceof Expr.Literal)) {
        return null;
      }
      values.put(aggregate.input().outputs().get(values.size()), inSets);
    }
    Map<Expr.Column, Expr> columns = new LinkedHashMap<>();
    List<List<Expr>> keysOfSets = new ArrayList<>();
    for (int set = 0; set < expand.projections().size(); set++) {
      List<Expr> keys = new ArrayList<>();
      for (Expr.Column key : aggregate.keys()) {
        keys.add(Objects.requireNonNull(values.get(key)).get(set));
      }
      keys.forEach(key -> key.columns().forEach(column -> columns.put(column, column)));
      keysOfSets.add(keys);
    }
    Plan keyColumns = new Plan.Values(List.copyOf(columns.keySet()), List.of());
    for (AggregateCall call : aggregate.calls()) {
      for (Expr.Column used : call.columns()) {
        List<Expr> inSets = Objects.requireNonNull(values.get(used));
        if (Set.copyOf(inSets).size() > 1) {
          return null;
        }
        columns.put(used, inSets.get(0));
      }
    }
    return new GroupingSets(
        aggregate.calls(),
        new Plan.Project(expand.input(), columns),
        new Plan.Expand(keyColumns, keysOfSets, aggregate.keys()));
  }

  Plan rows() {
    return rows;
  }

  /** Takes one worker's batches of {@link #rows}. */
  Sink newSink(WorkerGroups groups, Context context) {
    List<Expr.Column> all = sets.input().outputs();
    Map<Set<Expr.Column>, List<List<Expr>>> byColumns = new LinkedHashMap<>();
    byColumns.put(Set.copyOf(all), new ArrayList<>());
    for (List<Expr> keys : sets.projections()) {
      byColumns
          .computeIfAbsent(
              keys.stream().flatMap(key -> key.columns().stream()).collect(Collectors.toSet()),
              unused -> new ArrayList<>())
          .add(keys);
    }
    long mostBytes =
        Math.min(
            MOST_TABLE_BYTES,
            context.memory().share()
                / (4L * Math.max(4, byColumns.size()) * Workers.threads(context)));
    List<Level> levels = new ArrayList<>();
    byColumns.entrySet().stream()
        .sorted(Comparator.comparingInt(set -> -set.getKey().size()))
        .forEach(
            set -> {
              Level level =
                  new Level(
                      all.stream().filter(set.getKey()::contains).toList(),
                      set.getValue(),
                      groups,
                      mostBytes,
                      context);
              levels.stream()
                  .filter(finer -> finer.columns.containsAll(level.columns))
                  .reduce((first, last) -> last)
                  .ifPresent(finer -> finer.coarser.add(level));
              levels.add(level);
            });
    GroupInput input =
        new GroupInput(
            Columns.types(rows.outputs()),
            all.size(),
            IntStream.range(0, calls.size()).boxed().toList());
    return new Sink() {
      @Override
      public void accept(Batch batch) {
        levels.get(0).table.add(batch, input);
        levels.get(0).added();
      }

      @Override
      public void finish() {
        levels.forEach(Level::passOn);
      }
    };
  }

  /**
   * One worker's groups by some of the columns. When they fill their share of memory, they move on.
   */
  private final class Level {
    final List<Expr.Column> columns;
    final List<Level> coarser = new ArrayList<>();
    GroupTable table;

    private final ExpandStep keysOfSets;
    private final WorkerGroups groups;
    private final long mostBytes;
    private boolean hasRows;

    Level(
        List<Expr.Column> columns,
        List<List<Expr>> keys,
        WorkerGroups groups,
        long mostBytes,
        Context context) {
      this.columns = columns;
      this.groups = groups;
      this.mostBytes = mostBytes;

      this.keysOfSets =
          new ExpandStep(
              new Plan.Expand(new Plan.Values(columns, List.of()), keys, sets.outputs()), context);
      this.table = newTable();
    }

    void added() {
      hasRows = true;
      if (table.retainedBytes() > mostBytes) {
        passOn();
      }
    }

    void passOn() {
      if (!hasRows) {
        return;
      }
      Batch states = table.aggregateStates();
      for (int from = 0; from < table.size(); from += Batch.MAX_ROWS) {
        int[] slice = Batch.range(from, Math.min(table.size(), from + Batch.MAX_ROWS));
        Batch keys = table.keys().slice(from, from + slice.length);
        BatchReader eachSet = keysOfSets.apply(keys);
        for (Batch padded = eachSet.next(); padded != null; padded = eachSet.next()) {
          groups.merge(padded, states, slice);
        }
        for (Level level : coarser) {
          level.table.merge(keys.select(Columns.positions(level.columns, columns)), states, slice);
          level.added();
        }
      }
      table = newTable();
      hasRows = false;
    }

    private GroupTable newTable() {
      return new GroupTable(
          Columns.types(columns),
          calls.stream().map(call -> Aggregator.of(call, rows.outputs())).toList(),
          false);
    }
  }
}
