package dev.skipstone.engine.join;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.engine.operator.DynamicFilters;
import dev.skipstone.engine.operator.ScanValue;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.expr.function.Comparison;
import dev.skipstone.planner.KeyFilter;
import dev.skipstone.planner.PlannedScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Tells the scans under a probe side which values can find a partner, so that they skip the rest.
 */
final class ProbePruning {
  private static final int ALWAYS_LISTED = 10_000;
  private static final int MOST_LISTED = 100_000;
  private static final int MOST_LISTED_INTEGERS = 1_000_000;
  private static final int ROWS_PER_LISTED_KEY = 32;
  private static final int ROWS_PER_LISTED_INTEGER = 8;

  /** The list is not reserved, so at about 100 bytes a key it may take a tenth of the memory. */
  private static final int MEMORY_PER_LISTED_KEY = 1024;

  private final JoinTable table;
  private final JoinShape shape;
  private final DynamicFilters filters;

  ProbePruning(JoinTable table, DynamicFilters filters) {
    this.table = table;
    this.shape = table.shape;
    this.filters = filters;
  }

  void apply() {
    if (!shape.ignoresUnmatchedProbe()) {
      return;
    }
    shape.equalities.forEach(
        key -> restrict(key, key.matchesNulls() && buildValues(key).mayHaveNulls()));
    for (JoinShape.Key key : shape.inequalities) {
      if (!key.openBuild() || !buildValues(key).mayHaveNulls()) {
        restrict(key, key.openProbe());
      }
    }
    // NULL IN (...) depends on whether the subquery has any row, and x IN (...) on its nulls.
    if (shape.membership != null && !buildValues(shape.membership).mayHaveNulls()) {
      restrict(shape.membership, true);
    }
  }

  private void restrict(JoinShape.Key key, boolean keepsNulls) {
    List<ScanValue> targets = ScanValue.below(shape.probe, key.probe());
    if (targets.isEmpty()) {
      return;
    }
    FlatVector values = buildValues(key);
    RowChains chains = table.chains.get(0);
    boolean isKey = chains.search.keys().contains(key);
    // A mark's further keys may have kept rows out of the index that still bear on the result.
    boolean headsSuffice =
        isKey && (shape.searches.size() == 1 || chains.search.keys().size() == 1);
    int[] rows = headsSuffice ? chains.heads : Batch.everyRow(values.size());
    int count = headsSuffice ? rows.length : values.size();
    ValueSet allowed =
        isKey && paysToList(values, count, targets)
            ? listed(values, rows, count)
            : spanned(key.operator(), values, rows, count);
    for (ScanValue target : targets) {
      filters.of(target.scan()).add(new KeyFilter(target.value(), allowed, keepsNulls));
    }
  }

  /** One thread sorts the list, so the scans must have many more rows than it has keys. */
  private boolean paysToList(FlatVector values, int count, List<ScanValue> targets) {
    if (count <= ALWAYS_LISTED) {
      return true;
    }
    boolean isCheap = values instanceof LongVector;
    long most =
        Math.min(
            isCheap ? MOST_LISTED_INTEGERS : MOST_LISTED,
            table.context.memory().share() / MEMORY_PER_LISTED_KEY);
    if (count > most) {
      return false;
    }
    long rows =
        targets.stream()
            .mapToLong(target -> PlannedScan.estimateRows(target.scan().request(), table.context))
            .sum();
    return count <= rows / (isCheap ? ROWS_PER_LISTED_INTEGER : ROWS_PER_LISTED_KEY);
  }

  private static ValueSet listed(FlatVector values, int[] rows, int count) {
    if (values instanceof LongVector longs) {
      long[] keys = new long[count];
      int found = 0;
      for (int i = 0; i < count; i++) {
        keys[found] = longs.values()[rows[i]];
        found += values.isNull(rows[i]) ? 0 : 1;
      }
      return ValueSet.ofLongs(found == count ? keys : Arrays.copyOf(keys, found));
    }
    List<Object> listed = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Object value = values.get(rows[i]);
      if (value != null) {
        listed.add(value);
      }
    }
    return ValueSet.of(listed);
  }

  private static ValueSet spanned(Comparison operator, FlatVector values, int[] rows, int count) {
    int least = -1;
    int greatest = -1;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (!values.isNull(row)) {
        least = least < 0 || isBelow(values, row, least) ? row : least;
        greatest = greatest < 0 || isBelow(values, greatest, row) ? row : greatest;
      }
    }
    return least < 0
        ? ValueSet.NONE
        : range(
            operator,
            Objects.requireNonNull(values.get(least)),
            Objects.requireNonNull(values.get(greatest)));
  }

  private static boolean isBelow(FlatVector values, int row, int other) {
    return values instanceof LongVector longs
        ? longs.values()[row] < longs.values()[other]
        : Rows.compare(values, row, values, other) < 0;
  }

  private static ValueSet range(Comparison operator, Object least, Object greatest) {
    return switch (operator) {
      case LESS -> ValueSet.below(greatest);
      case AT_MOST -> ValueSet.atMost(greatest);
      case GREATER -> ValueSet.above(least);
      case AT_LEAST -> ValueSet.atLeast(least);
      default -> ValueSet.atLeast(least).intersect(ValueSet.atMost(greatest));
    };
  }

  private FlatVector buildValues(JoinShape.Key key) {
    return table.rows.column(shape.buildColumns.indexOf(key.build())).flat();
  }
}
