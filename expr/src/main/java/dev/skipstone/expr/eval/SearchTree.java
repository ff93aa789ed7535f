package dev.skipstone.expr.eval;

import dev.skipstone.core.value.Order;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Call;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.expr.function.Functions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Halves a long OR whose alternatives each fix the same column, as {@code (a, b) IN (...)} does.
 * Each half goes behind a test for its values, so a row meets only a few alternatives.
 */
final class SearchTree {
  private static final int FEWEST_ALTERNATIVES = 5;

  private SearchTree() {}

  /** An equivalent condition, whose halves may be halved again. */
  static Call halve(Call or) {
    List<Expr> alternatives = or.children();
    if (!or.is(Call.OR) || alternatives.size() < FEWEST_ALTERNATIVES) {
      return or;
    }
    Map<Expr, SortedMap<Object, List<Expr>>> byColumn = new HashMap<>();
    Map<Expr, Integer> counts = new HashMap<>();
    for (Expr alternative : alternatives) {
      fixedValues(alternative)
          .forEach(
              (column, value) -> {
                counts.merge(column, 1, Integer::sum);
                byColumn
                    .computeIfAbsent(column, unused -> new TreeMap<>(Order::compare))
                    .computeIfAbsent(value, unused -> new ArrayList<>())
                    .add(alternative);
              });
    }
    return byColumn.entrySet().stream()
        .filter(column -> counts.getOrDefault(column.getKey(), 0) == alternatives.size())
        .max(Comparator.comparingInt(column -> column.getValue().size()))
        .filter(
            column ->
                column.getValue().size() > 1 && !Functions.canFail(or) && !Functions.isVolatile(or))
        .map(
            column ->
                guarded(
                    halves(column.getKey(), column.getValue()),
                    byColumn,
                    counts,
                    alternatives.size()))
        .orElse(or);
  }

  /** Most rows fail on the values of one column alone, and then meet no alternative at all. */
  private static Call guarded(
      Call or,
      Map<Expr, SortedMap<Object, List<Expr>>> byColumn,
      Map<Expr, Integer> counts,
      int alternatives) {
    List<Expr> tests = new ArrayList<>();
    byColumn.forEach(
        (column, values) -> {
          if (counts.getOrDefault(column, 0) == alternatives) {
            tests.add(new Expr.InSet(column, ValueSet.of(List.copyOf(values.keySet()))));
          }
        });
    tests.add(or);
    return Call.test(Call.AND, tests);
  }

  private static Map<Expr, Object> fixedValues(Expr alternative) {
    Map<Expr, Object> fixed = new HashMap<>();
    for (Expr test : alternative.conjuncts()) {
      // Rows compare their fields so. Where that holds for a constant, the column equals it.
      Expr.InSet in =
          ConstantMatch.asInSet(
              test.is(Call.NOT_DISTINCT) ? Call.test(Call.EQUAL, test.children()) : test);
      List<Object> points = in == null ? null : in.values().points();
      if (in != null && points != null && points.size() == 1) {
        fixed.put(in.operand(), points.get(0));
      }
    }
    return fixed;
  }

  private static Call halves(Expr column, SortedMap<Object, List<Expr>> byValue) {
    Object middle = List.copyOf(byValue.keySet()).get(byValue.size() / 2);
    List<Expr> guarded = new ArrayList<>();
    for (Map<Object, List<Expr>> half : List.of(byValue.headMap(middle), byValue.tailMap(middle))) {
      guarded.add(
          Call.test(
              Call.AND,
              List.of(
                  new Expr.InSet(column, ValueSet.of(List.copyOf(half.keySet()))),
                  Expr.or(half.values().stream().flatMap(List::stream).toList()))));
    }
    return Call.test(Call.OR, guarded);
  }
}
