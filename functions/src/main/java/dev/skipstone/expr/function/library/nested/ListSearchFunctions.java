package dev.skipstone.expr.function.library.nested;

import static dev.skipstone.expr.function.CallArguments.literal;

import dev.skipstone.core.value.Order;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.ListElements;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searching and sorting lists, and treating them as sets. */
public final class ListSearchFunctions {
  /** While one of two lists is this short, comparing every pair costs less than building a set. */
  private static final int MOST_TO_SCAN = 16;

  private ListSearchFunctions() {}

  public static void declare(Declarations in) {
    searching(in);
    ordering(in);
  }

  private static void searching(Declarations in) {
    if (in.declares(
        "list_contains array_contains list_has array_has",
        "Whether an element equals the value.",
        "list_contains([22, 443], 443)",
        Property.COMPARES,
        Property.FINDS_ELEMENT)) {
      in.add("T[], T -> BOOLEAN").tests(row -> positionOf(row) > 0);
    }
    if (in.declares(
        "list_position list_indexof array_position array_indexof",
        "The position of the first equal element, or NULL.",
        "list_position(['a', 'b'], 'b')",
        Property.COMPARES)) {
      in.add("T[], T -> INTEGER")
          .seesNulls()
          .values(
              row -> {
                int position = positionOf(row);
                return position > 0 ? position : null;
              });
    }
    if (in.declares(
        "list_has_any array_has_any arrays_overlap &&",
        "Whether two lists share an element.",
        "list_has_any([1, 2], [2, 3])",
        Property.COMPARES,
        Property.FINDS_ANY_ELEMENT)) {
      in.add("T[], T[] -> BOOLEAN").tests(row -> secondHasOne(row, true));
    }
    if (in.declares(
        "list_has_all array_has_all @>",
        "Whether the first list has every element of the second.",
        "list_has_all([1, 2], [2])",
        Property.COMPARES)) {
      in.add("T[], T[] -> BOOLEAN").tests(row -> !secondHasOne(row, false));
    }
    if (in.declares(
        "list_distinct array_distinct",
        "Without repeats and NULLs.",
        "list_distinct([1, 1, NULL])",
        Property.COMPARES,
        Lineage.REARRANGED)) {
      in.add("T[] -> T[]").values(row -> distinct(row).toList());
    }
    if (in.declares(
        "list_unique array_unique",
        "How many distinct elements are not NULL.",
        "list_unique([1, 1, 2])",
        Property.COMPARES)) {
      in.add("T[] -> BIGINT").longs(row -> setOf(row, 0).size());
    }
    if (in.declares(
        "list_intersect array_intersect",
        "The distinct elements that both lists have.",
        "list_intersect([1, 2], [2, 3])",
        Property.COMPARES)) {
      in.add("T[], T[] -> T[]")
          .values(row -> distinct(row).filter(setOf(row, 1)::contains).toList());
    }
    if (in.declares(
        "array_except",
        "The distinct elements that only the first list has.",
        "array_except([1, 2], [2, 3])",
        Property.COMPARES)) {
      in.add("T[], T[] -> T[]")
          .values(row -> distinct(row).filter(Predicate.not(setOf(row, 1)::contains)).toList());
    }
    if (in.declares(
        "array_union",
        "The distinct elements that either list has.",
        "array_union([1, 2], [2, 3])",
        Property.COMPARES)) {
      in.add("T[], T[] -> T[]")
          .binds(call -> call.call("list_distinct", call.call("||", call.all())));
    }
  }

  private static void ordering(Declarations in) {
    if (in.declares(
        "list_sort array_sort sort_array",
        "Sorted: `'ASC'` or `'DESC'`, and `'NULLS LAST'` or `'NULLS FIRST'`.",
        "list_sort([2, NULL, 1], 'DESC')",
        Property.COMPARES,
        Property.ORDERS,
        Lineage.REARRANGED)) {
      in.add("T[], VARCHAR?, VARCHAR? -> T[]")
          .values(row -> row.list(0).stream().sorted(order(row)).toList())
          .failsUnlessConstant(1);
      in.add("T[], BOOLEAN -> T[]")
          .binds(
              call ->
                  call.call(
                      "list_sort",
                      call.get(0),
                      literal(call.constant(1).equals(1L) ? "ASC" : "DESC")));
    }
    if (in.declares(
        "list_reverse_sort array_reverse_sort",
        "Sorted downwards.",
        "list_reverse_sort([1, 3, 2])",
        Property.COMPARES,
        Property.ORDERS)) {
      in.add("T[], VARCHAR? -> T[]")
          .binds(
              call ->
                  call.call(
                      "list_sort",
                      call.get(0),
                      literal("DESC"),
                      call.count() > 1 ? call.get(1) : literal("NULLS LAST")));
    }
    if (in.declares("list_reverse array_reverse", "In reverse order.", "list_reverse([1, 2])")) {
      in.add("T[] -> T[]")
          .binds(
              call -> call.call("list_slice", call.get(0), literal(-1), literal(1), literal(-1)));
    }
    if (in.declares(
        "list_grade_up grade_up array_grade_up",
        "The positions of the elements in sorted order.",
        "list_grade_up([30, 10, 20])",
        Property.COMPARES,
        Property.ORDERS)) {
      in.add("T[], VARCHAR?, VARCHAR? -> BIGINT[]")
          .failsUnlessConstant(1)
          .values(
              row -> {
                List<@Nullable Object> items = row.list(0);
                Comparator<@Nullable Object> order = order(row);
                return IntStream.rangeClosed(1, items.size())
                    .boxed()
                    .sorted((i, j) -> order.compare(items.get(i - 1), items.get(j - 1)))
                    .toList();
              });
    }
  }

  private static int positionOf(ArgumentRow row) {
    return row.elements(0).indexOf(row.vector(1), row.position(1)) + 1;
  }

  /** Whether the second list has an element, other than NULL, that the first has or else lacks. */
  private static boolean secondHasOne(ArgumentRow row, boolean inFirst) {
    ListElements first = row.elements(0);
    ListElements second = row.elements(1);
    if (Math.min(first.count(), second.count()) > MOST_TO_SCAN) {
      Set<Object> members = setOf(row, 0);
      return row.present(1).anyMatch(item -> members.contains(item) == inFirst);
    }
    for (int i = 0; i < second.count(); i++) {
      if (!second.isNull(i)
          && (first.indexOf(second.vector(), second.first() + i) >= 0) == inFirst) {
        return true;
      }
    }
    return false;
  }

  private static Set<Object> setOf(ArgumentRow row, int list) {
    return row.present(list).collect(Collectors.toCollection(() -> new TreeSet<>(Order::compare)));
  }

  private static Stream<Object> distinct(ArgumentRow row) {
    return row.present(0).filter(new TreeSet<>(Order::compare)::add);
  }

  private static Comparator<@Nullable Object> order(ArgumentRow row) {
    String direction = row.has(1) ? row.text(1).toUpperCase(Locale.ROOT) : "ASC";
    String nulls = row.has(2) ? row.text(2).toUpperCase(Locale.ROOT) : "NULLS LAST";
    if (!Set.of("ASC", "DESC").contains(direction)
        || !Set.of("NULLS FIRST", "NULLS LAST").contains(nulls)) {
      throw row.invalid("the order is 'ASC' or 'DESC', and then 'NULLS FIRST' or 'NULLS LAST'");
    }
    int sign = direction.equals("ASC") ? 1 : -1;
    int nullSign = nulls.equals("NULLS LAST") ? 1 : -1;
    return (a, b) -> (a == null || b == null ? nullSign : sign) * Order.compare(a, b);
  }
}
