package dev.skipstone.expr.function.library;

import static dev.skipstone.io.type.DataType.Primitive.BIGINT;
import static dev.skipstone.io.type.DataType.Primitive.BOOLEAN;
import static dev.skipstone.io.type.DataType.Primitive.DOUBLE;
import static dev.skipstone.io.type.DataType.Primitive.FLOAT;
import static dev.skipstone.io.type.DataType.Primitive.INTEGER;
import static dev.skipstone.io.type.DataType.Primitive.TIMESTAMP;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;

import dev.skipstone.core.value.Order;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.time.TimeArithmetic;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.MapOf;
import java.time.DayOfWeek;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions that Spark and Athena have and DuckDB lacks, most of them in terms of others. */
final class DialectFunctions {
  private DialectFunctions() {}

  public static void declare(Declarations in) {
    conversions(in);
    strings(in);
    maps(in);
  }

  private static void conversions(Declarations in) {
    for (DataType.Primitive type :
        List.of(INTEGER, BIGINT, FLOAT, DOUBLE, BOOLEAN, VARCHAR, TIMESTAMP)) {
      String name =
          type == INTEGER
              ? "int"
              : type == VARCHAR ? "string" : type.name().toLowerCase(Locale.ROOT);
      if (in.declares(name, "A cast, written as a call.", "%s(NULL)")) {
        in.add("ANY -> " + type.name())
            .binds(call -> Functions.cast(call.get(0), type, false, call.context()));
      }
    }
    lenient(in, "try_to_timestamp", "to_timestamp", "try_to_timestamp('soon')");
    lenient(in, "try_to_date", "to_date", "try_to_date('soon')");
    lenient(in, "try_add", "+", "try_add(2147483647, 1)");
    lenient(in, "try_subtract", "-", "try_subtract(3, 1)");
    lenient(in, "try_multiply", "*", "try_multiply(2147483647, 2)");
    if (in.declares(
        "next_day",
        "The first later date that is this day of the week.",
        "next_day(DATE '2024-05-01', 'Mon')")) {
      in.add("TIMESTAMP, VARCHAR -> DATE")
          .fails()
          .longs(
              row -> {
                String name = row.text(1).toUpperCase(Locale.ROOT);
                DayOfWeek wanted =
                    Arrays.stream(DayOfWeek.values())
                        .filter(day -> name.length() > 1 && day.name().startsWith(name))
                        .findAny()
                        .orElseThrow(() -> row.invalid("name a day, such as 'Mon'"));
                return TimeArithmetic.date(row.integer(0))
                    .with(TemporalAdjusters.next(wanted))
                    .toEpochDay();
              })
          .nullIfInfinite(0);
    }
  }

  private static void lenient(Declarations in, String name, String strict, String example) {
    if (in.declares(name, "Like `" + strict + "`, but NULL where that fails.", example)) {
      in.add("ANY, ANY? -> ANY")
          .binds(
              call -> {
                try {
                  return call.call("try", call.call(strict, call.all()));
                } catch (SkipstoneException e) {
                  if (e.code() != ErrorCode.INVALID_VALUE) {
                    throw e;
                  }
                  // A string literal is read while the call is bound.
                  return call.call(
                      strict,
                      Collections.<Expr>nCopies(
                          call.count(),
                          new Expr.Literal(null, strict.startsWith("to_") ? VARCHAR : DOUBLE)));
                }
              });
    }
  }

  private static void strings(Declarations in) {
    if (in.declares(
        "conv", "A number that is not negative, from one base to another.", "conv('ff', 16, 10)")) {
      in.add("TEXT, BIGINT, BIGINT -> VARCHAR")
          .binds(
              call ->
                  call.call(
                      "upper",
                      call.call(
                          "to_base",
                          call.call("from_base", call.get(0), call.get(1)),
                          call.get(2))));
    }
    if (in.declares(
        "str_to_map split_to_map",
        "A map from text, given what parts its entries (`,`) and each key from its value (`:`). The separators are plain text.",
        "str_to_map('a=1&b=2', '&', '=')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR?, VARCHAR? -> MAP")
          .returns(call -> new MapOf(VARCHAR, VARCHAR))
          .values(
              row -> {
                Map<String, List<@Nullable String>> entries = new LinkedHashMap<>();
                String text = row.textToSplit(0);
                for (String entry :
                    text.isEmpty()
                        ? new String[0]
                        : text.split(Pattern.quote(row.has(1) ? row.text(1) : ","), -1)) {
                  String[] parts = entry.split(Pattern.quote(row.has(2) ? row.text(2) : ":"), 2);
                  entries.put(
                      parts[0], Arrays.asList(parts[0], parts.length > 1 ? parts[1] : null));
                }
                return List.copyOf(entries.values());
              });
    }
    if (in.declares(
        "json_array_get",
        "The element of a JSON array at an index from 0.",
        "json_array_get('[1, 2]', 1)")) {
      in.add("VARCHAR, BIGINT -> VARCHAR")
          .binds(call -> call.call("json_extract_string", call.all()));
    }
  }

  private static void maps(Declarations in) {
    if (in.declares(
        "map_filter",
        "The entries for which the lambda is true.",
        "map_filter(MAP {'a': 1, 'b': 2}, (k, v) -> v > 1)")) {
      in.add("MAP, LAMBDA -> MAP")
          .binds(call -> overEntries(call, "list_filter", (key, value, body) -> body));
    }
    if (in.declares(
        "transform_keys",
        "The map with the lambda's results as its keys.",
        "transform_keys(MAP {'a': 1}, (k, v) -> upper(k))",
        Lineage.NEW_KEYS)) {
      in.add("MAP, LAMBDA -> MAP")
          .binds(
              call ->
                  overEntries(
                      call, "list_transform", (key, value, body) -> call.call("row", body, value)));
    }
    if (in.declares(
        "transform_values",
        "The map with the lambda's results as its values.",
        "transform_values(MAP {'a': 1}, (k, v) -> v + 1)",
        Lineage.NEW_VALUES)) {
      in.add("MAP, LAMBDA -> MAP")
          .binds(
              call ->
                  overEntries(
                      call, "list_transform", (key, value, body) -> call.call("row", key, body)));
    }
    if (in.declares(
        "zip_with",
        "The lambda's result for each pair of elements. The shorter list is padded with NULL.",
        "zip_with([1, 2], [3, 4], (x, y) -> x + y)",
        Lineage.ZIPPED)) {
      in.add("LIST, LIST, LAMBDA -> LIST")
          .binds(
              call ->
                  overPairs(
                      call,
                      "list_transform",
                      call.call("list_zip", call.get(0), call.get(1)),
                      (left, right, body) -> body));
    }
    if (in.declares(
        "map_top_n",
        "The n entries with the greatest values, in that order.",
        "map_top_n(MAP {'a': 1, 'b': 2}, 1)",
        Property.COMPARES,
        Property.ORDERS)) {
      in.add("MAP, BIGINT -> MAP")
          .returns(call -> call.type(0))
          .values(
              row ->
                  row.list(0).stream()
                      .map(entry -> (List<?>) Objects.requireNonNull(entry))
                      .filter(entry -> entry.get(1) != null)
                      .sorted((first, second) -> Order.compare(second.get(1), first.get(1)))
                      .limit(Math.max(0, row.integer(1)))
                      .toList());
    }
    if (in.declares(
        "map_top_n_keys",
        "The keys of `map_top_n`.",
        "map_top_n_keys(MAP {'a': 1, 'b': 2}, 1)",
        Property.COMPARES,
        Property.ORDERS)) {
      in.add("MAP, BIGINT -> LIST")
          .binds(call -> call.call("map_keys", call.call("map_top_n", call.all())));
    }
  }

  /** What to compute from a pair's two members and the body of the lambda over them. */
  private interface PairRule {
    Expr of(Expr first, Expr second, Expr body);
  }

  private static Expr overEntries(CallArguments call, String function, PairRule rule) {
    return call.call(
        "map_from_entries", overPairs(call, function, call.call("map_entries", call.get(0)), rule));
  }

  private static Expr overPairs(CallArguments call, String function, Expr pairs, PairRule rule) {
    Expr.Lambda lambda = (Expr.Lambda) call.get(call.count() - 1);
    Expr.Column pair = Expr.Column.fresh("pair", ((DataType.ListOf) pairs.type()).element());
    Expr body =
        lambda
            .body()
            .rewrite(
                node ->
                    lambda.parameters().contains(node)
                        ? new Expr.FieldOf(pair, lambda.parameters().indexOf(node))
                        : node);
    return call.call(
        function,
        pairs,
        new Expr.Lambda(
            List.of(pair), rule.of(new Expr.FieldOf(pair, 0), new Expr.FieldOf(pair, 1), body)));
  }
}
