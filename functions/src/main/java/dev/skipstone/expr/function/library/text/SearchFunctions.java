package dev.skipstone.expr.function.library.text;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.Kernel;
import dev.skipstone.expr.function.kernel.RowKernel;
import dev.skipstone.expr.function.search.IndicatorScanner;
import dev.skipstone.expr.function.search.IndicatorSet;
import dev.skipstone.expr.function.search.Refang;
import dev.skipstone.expr.function.search.SearchKernel;
import dev.skipstone.expr.function.search.SearchTerm;
import dev.skipstone.expr.function.search.SearchedValues;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Searching every value within a row, struct, list, map or variant. */
public final class SearchFunctions {
  private SearchFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "search",
        "Whether the text occurs in any string, UUID or whole number within the value, in any case, with no letter or digit next to it. Keys are not searched. Never NULL.",
        "search({'ip': '10.1.1.15', 'note': 'From 10.1.1.1:80'}, '10.1.1.1')",
        Property.FINDS_WORDS)) {
      in.add("ANY, VARCHAR -> BOOLEAN")
          .seesNulls()
          .binds(SearchFunctions::bindSearch)
          .tests(
              row ->
                  !row.isNull(1)
                      && new SearchedValues(row.parsed(1, SearchTerm::new))
                          .walk(row.vector(0), row.position(0), row.type(0)))
          .around(
              (call, general) ->
                  Overload.constant(call, 1) instanceof Bytes term
                      ? new SearchKernel(
                          new SearchTerm(term.toString()), call.children().get(0).type())
                      : general);
    }
    if (in.declares(
        "search_paths",
        "The path of each value in which `search` finds the text. Elements count from 1.",
        "search_paths({'ip': '10.1.1.15', 'hops': ['a', '10.1.1.1']}, '10.1.1.1')")) {
      in.add("ANY, VARCHAR -> VARCHAR[]")
          .values(
              row -> {
                List<String> paths = new ArrayList<>();
                SearchedValues.forEachPath(
                    row.parsed(1, SearchTerm::new),
                    row.vector(0),
                    row.position(0),
                    row.type(0),
                    paths::add);
                return paths;
              });
    }
    declareIndicators(in);
  }

  private static void declareIndicators(Declarations in) {
    if (in.declares(
        "has_indicator",
        "Whether any of a constant list of [indicators](indicators.md) occurs within the value. Never NULL.",
        "has_indicator({'url': 'https://cdn.evil.example/a'}, ['evil[.]example', '10.0.0.0/8'])",
        Property.FINDS_WORDS)) {
      in.add("ANY, VARCHAR[] -> BOOLEAN")
          .seesNulls()
          .binds(call -> byField(checked(call), false))
          .kernel(
              (call, context) -> new SearchKernel(scannerOf(call), call.children().get(0).type()));
    }
    if (in.declares(
        "find_indicators",
        "Each `indicator` that `has_indicator` finds, with its `kind` and `field`.",
        "find_indicators({'peer': '10.1.1.1:80'}, ['10.0.0.0/8'])")) {
      DataType match =
          new DataType.Struct(
              Stream.of("indicator", "kind", "field")
                  .map(name -> new Field(name, DataType.Primitive.VARCHAR))
                  .toList());
      in.add("ANY, VARCHAR[] -> LIST")
          .binds(call -> checked(call).bound(new DataType.ListOf(match), call.all()))
          .kernel(SearchFunctions::finder);
    }
    if (in.declares(
        "refang",
        "The text without the brackets and spellings that keep an address from being clicked.",
        "refang('hxxps://evil[.]example/a')")) {
      in.add("VARCHAR -> VARCHAR").values(row -> Refang.of(row.text(0)));
    }
  }

  private static CallArguments checked(CallArguments call) {
    IndicatorSet.of((List<?>) call.constant(1));
    return call;
  }

  private static IndicatorScanner scannerOf(Expr.Call call) {
    return new IndicatorScanner(
        IndicatorSet.of((List<?>) Objects.requireNonNull(Overload.constant(call, 1))));
  }

  private static Kernel finder(Expr.Call call, Context context) {
    IndicatorScanner scanner = scannerOf(call);
    return RowKernel.ofBoxed(
        call,
        context,
        false,
        row -> {
          List<List<String>> matches = new ArrayList<>();
          SearchedValues.forEachPath(
              scanner,
              row.vector(0),
              row.position(0),
              row.type(0),
              path ->
                  scanner
                      .found()
                      .forEach(
                          each ->
                              matches.add(List.of(each.value(), each.kind().toString(), path))));
          return matches;
        });
  }

  private static Expr bindSearch(CallArguments call) {
    return call.get(1) instanceof Expr.Literal text && text.value() instanceof Bytes term
        ? byField(call, new SearchTerm(term.toString()).wantsNumbers())
        : call.bound();
  }

  /**
   * Each field gets a test of its own, so that it is read only if its type, dictionary and indexes
   * leave a match possible.
   */
  private static Expr byField(CallArguments call, boolean withNumbers) {
    List<Expr> fields = new ArrayList<>();
    addFields(call.get(0), fields);
    return Expr.or(
        fields.stream()
            .filter(field -> SearchedValues.occurIn(field.type(), withNumbers))
            .map(field -> call.bound(DataType.Primitive.BOOLEAN, field, call.get(1)))
            .toList());
  }

  private static void addFields(Expr value, List<Expr> fields) {
    if (value instanceof Expr.Call row && row.is("row")) {
      row.children().forEach(field -> addFields(field, fields));
    } else if (value.type() instanceof DataType.Struct
        && (value instanceof Expr.Column || value instanceof Expr.FieldOf)) {
      for (int i = 0; i < value.type().children().size(); i++) {
        addFields(new Expr.FieldOf(value, i), fields);
      }
    } else {
      fields.add(value);
    }
  }
}
