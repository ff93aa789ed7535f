package dev.skipstone.expr.function.library.nested;

import static dev.skipstone.expr.function.library.nested.ListFunctions.element;
import static dev.skipstone.io.type.DataType.Primitive.BIGINT;
import static dev.skipstone.io.type.DataType.Primitive.BOOLEAN;
import static dev.skipstone.io.type.DataType.Primitive.DOUBLE;
import static dev.skipstone.io.type.DataType.Primitive.NULL;

import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Packing;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.Arithmetic;
import dev.skipstone.expr.function.kernel.Casts;
import dev.skipstone.expr.function.kernel.ListElements;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Decimal;
import dev.skipstone.io.type.Layout;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Summaries of a list's elements that are not NULL, and measures of two vectors. */
public final class ListSummaryFunctions {
  private ListSummaryFunctions() {}

  public static void declare(Declarations in) {
    summaries(in);
    vectors(in);
  }

  private static void summaries(Declarations in) {
    if (in.declares(
        "list_aggregate list_aggr array_aggregate array_aggr aggregate",
        "The summary `list_name`, chosen by name.",
        "list_aggregate([1, 2], 'max')")) {
      in.add("LIST, VARCHAR, ANY... -> ANY")
          .binds(
              call ->
                  call.call(
                      "list_" + call.constant(1),
                      Stream.concat(Stream.of(call.get(0)), call.all().stream().skip(2)).toList()));
    }
    if (in.declares("list_count", "How many elements are not NULL.", "list_count([1, NULL])")) {
      in.add("LIST -> BIGINT").longs(row -> row.present(0).count());
    }
    if (in.declares(
        "list_min array_min",
        "The smallest element.",
        "list_min([2, 1])",
        Property.COMPARES,
        Property.ORDERS)) {
      in.add("T[] -> T").writes((row, out) -> extreme(row.elements(0), -1, out));
    }
    if (in.declares(
        "list_max array_max",
        "The largest element.",
        "list_max([2, 1])",
        Property.COMPARES,
        Property.ORDERS,
        Property.GREATEST_ELEMENT)) {
      in.add("T[] -> T").writes((row, out) -> extreme(row.elements(0), 1, out));
    }
    if (in.declares(
        "list_any_value", "The first element that is not NULL.", "list_any_value([NULL, 1])")) {
      in.add("T[] -> T").values(row -> row.present(0).findFirst().orElse(null));
    }
    if (in.declares(
        "list_bool_and", "Whether all elements are true.", "list_bool_and([true, false])")) {
      in.add("BOOLEAN[] -> BOOLEAN").binds(call -> call.call("list_min", call.all()));
    }
    if (in.declares(
        "list_bool_or", "Whether any element is true.", "list_bool_or([true, false])")) {
      in.add("BOOLEAN[] -> BOOLEAN").binds(call -> call.call("list_max", call.all()));
    }
    if (in.declares("list_sum array_sum", "The sum.", "list_sum([1, 2])")) {
      in.add("LIST -> NUMBER")
          .binds(ListSummaryFunctions::bindSum)
          .values(ListSummaryFunctions::sum)
          .fails();
    }
    if (in.declares("list_avg array_average", "The mean.", "list_avg([1, 2])")) {
      statistic(in, 1, ListSummaryFunctions::mean);
    }
    if (in.declares("list_product", "The product.", "list_product([2, 3])")) {
      statistic(in, 1, values -> Arrays.stream(values).reduce(1, (a, b) -> a * b));
    }
    if (in.declares(
        "list_median",
        "The median.",
        "list_median([1, 2, 4, 8])",
        Property.COMPARES,
        Property.ORDERS)) {
      statistic(
          in,
          1,
          values -> {
            Arrays.sort(values);
            return values[(values.length - 1) / 2] / 2 + values[values.length / 2] / 2;
          });
    }
    if (in.declares("list_var_pop", "The variance of a population.", "list_var_pop([1, 3])")) {
      statistic(in, 1, values -> variance(values, 0));
    }
    if (in.declares("list_var_samp", "The variance of a sample.", "list_var_samp([1, 3])")) {
      statistic(in, 2, values -> variance(values, 1));
    }
    if (in.declares(
        "list_stddev_pop", "The standard deviation of a population.", "list_stddev_pop([1, 3])")) {
      statistic(in, 1, values -> Math.sqrt(variance(values, 0)));
    }
    if (in.declares(
        "list_stddev_samp", "The standard deviation of a sample.", "list_stddev_samp([1, 3])")) {
      statistic(in, 2, values -> Math.sqrt(variance(values, 1)));
    }
    if (in.declares(
        "list_mode",
        "The most frequent element; of several, the first.",
        "list_mode([1, 2, 2])",
        Property.COMPARES)) {
      in.add("T[] -> T")
          .values(
              row -> {
                Map<Object, Long> counts = counts(row);
                return row.present(0)
                    .max(Comparator.comparingLong(item -> counts.getOrDefault(item, 0L)))
                    .orElse(null);
              });
    }
    if (in.declares(
        "list_histogram",
        "How often each element occurs.",
        "list_histogram(['a', 'b', 'a'])",
        Property.COMPARES)) {
      in.add("LIST -> MAP")
          .returns(call -> new DataType.MapOf(element(call.type(0)), BIGINT))
          .values(
              row -> {
                Map<Object, Long> counts = counts(row);
                return counts.isEmpty()
                    ? null
                    : counts.entrySet().stream()
                        .map(entry -> List.of(entry.getKey(), entry.getValue()))
                        .toList();
              });
    }
    if (in.declares(
        "list_entropy",
        "The entropy of the elements, in bits. Of a string's characters, it shows random names.",
        "list_entropy(string_split('abca', ''))",
        Property.COMPARES)) {
      in.add("LIST -> DOUBLE")
          .doubles(
              row -> {
                double total = (double) row.present(0).count();
                return counts(row).values().stream()
                    .mapToDouble(count -> count / total * Math.log(total / count) / Math.log(2))
                    .sum();
              });
    }
  }

  private static void vectors(Declarations in) {
    if (in.declares(
        "list_inner_product list_dot_product array_inner_product array_dot_product",
        "The dot product.",
        "list_inner_product([1, 2], [3, 4])")) {
      pairwise(in, row -> dot(row, 0, 1));
    }
    if (in.declares(
        "list_distance array_distance <->",
        "The Euclidean distance.",
        "list_distance([0, 0], [3, 4])")) {
      pairwise(in, row -> Math.sqrt(sumOverPairs(row, 0, 1, (a, b) -> (a - b) * (a - b))));
    }
    if (in.declares(
        "list_cosine_similarity array_cosine_similarity cosine_similarity",
        "The cosine of the angle between two vectors.",
        "list_cosine_similarity([1, 0], [1, 1])")) {
      pairwise(in, ListSummaryFunctions::cosine);
    }
    if (in.declares(
        "list_cosine_distance array_cosine_distance",
        "One less that cosine.",
        "list_cosine_distance([1, 0], [0, 1])")) {
      pairwise(in, row -> 1 - cosine(row));
    }
  }

  private static Expr bindSum(CallArguments call) {
    DataType type = element(call.type(0));
    if (!type.isNumeric() && type != NULL && type != BOOLEAN) {
      throw call.invalid("it takes a list of numbers");
    }
    return call.bound(
        type.layout() == Layout.DOUBLE
            ? DOUBLE
            : new Decimal(Decimal.MAX_PRECISION, Casts.asDecimal(type).scale()),
        call.all());
  }

  private static @Nullable Object sum(ArgumentRow row) {
    if (row.resultType() == DOUBLE) {
      return row.present(0).map(Double.class::cast).reduce(Double::sum).orElse(null);
    }
    ListElements list = row.elements(0);
    if (list.vector().flat() instanceof LongVector) {
      long total = 0;
      boolean hasValue = false;
      int next = 0;
      // Two numbers that can be packed cannot overflow.
      for (;
          next < list.count() && Packing.holds(total) && Packing.holds(list.integer(next));
          next++) {
        hasValue |= !list.isNull(next);
        total += list.isNull(next) ? 0 : list.integer(next);
      }
      if (next == list.count()) {
        return hasValue ? BigDecimal.valueOf(total, ((Decimal) row.resultType()).scale()) : null;
      }
    }
    return row.present(0)
        .map(Casts.asDecimal(element(row.type(0)))::toNumber)
        .reduce(BigDecimal::add)
        .map(sum -> Arithmetic.fit(sum, row.resultType()))
        .orElse(null);
  }

  private static void statistic(Declarations in, int fewest, ToDoubleFunction<double[]> statistic) {
    in.add("DOUBLE[] -> DOUBLE")
        .values(
            row -> {
              double[] values = row.present(0).mapToDouble(Double.class::cast).toArray();
              return values.length < fewest ? null : statistic.applyAsDouble(values);
            });
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).sum() / values.length;
  }

  private static double variance(double[] values, int lostDegrees) {
    double mean = mean(values);
    return Arrays.stream(values).map(value -> (value - mean) * (value - mean)).sum()
        / (values.length - lostDegrees);
  }

  private static Map<Object, Long> counts(ArgumentRow row) {
    Map<Object, Long> counts = new TreeMap<>(Order::compare);
    row.present(0).forEach(item -> counts.merge(item, 1L, Long::sum));
    return counts;
  }

  private static void pairwise(Declarations in, ToDoubleFunction<ArgumentRow> measure) {
    in.add("DOUBLE[], DOUBLE[] -> DOUBLE").doubles(measure).fails();
  }

  private static double cosine(ArgumentRow row) {
    return Math.max(-1, Math.min(1, dot(row, 0, 1) / Math.sqrt(dot(row, 0, 0) * dot(row, 1, 1))));
  }

  private static double dot(ArgumentRow row, int left, int right) {
    return sumOverPairs(row, left, right, (a, b) -> a * b);
  }

  private static void extreme(ListElements list, int sign, VectorBuilder out) {
    int best = -1;
    for (int i = 0; i < list.count(); i++) {
      if (!list.isNull(i)
          && (best < 0 || sign * list.compare(i, list.vector(), list.first() + best) > 0)) {
        best = i;
      }
    }
    list.appendTo(out, best);
  }

  private static double sumOverPairs(
      ArgumentRow row, int left, int right, DoubleBinaryOperator term) {
    ListElements a = row.elements(left);
    ListElements b = row.elements(right);
    if (a.count() != b.count()) {
      throw row.invalid("the lists must have one length");
    }
    double sum = 0;
    for (int i = 0; i < a.count(); i++) {
      if (a.isNull(i) || b.isNull(i)) {
        throw row.invalid("no element may be NULL");
      }
      sum += term.applyAsDouble(a.real(i), b.real(i));
    }
    return sum;
  }
}
