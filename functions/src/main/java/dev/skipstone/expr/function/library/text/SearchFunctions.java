package dev.skipstone.expr.function.library.text;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.search.SearchTerm;
import dev.skipstone.expr.function.search.SearchedValues;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;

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
          .binds(SearchFunctions::byField)
          .tests(
              row ->
                  !row.isNull(1)
                      && new SearchedValues(row.parsed(1, SearchTerm::new))
                          .walk(row.vector(0), row.position(0), row.type(0)));
    }
    if (in.declares(
        "search_paths",
        "The path of each value in which `search` finds the text. Elements count from 1.",
        "search_paths({'ip': '10.1.1.15', 'hops': ['a', '10.1.1.1']}, '10.1.1.1')")) {
      in.add("ANY, VARCHAR -> VARCHAR[]")
          .values(
              row ->
                  SearchedValues.pathsOf(
                      row.parsed(1, SearchTerm::new), row.vector(0), row.position(0), row.type(0)));
    }
  }

  /**
   * Each field gets a test of its own, so that it is read only if its type, dictionary and indexes
   * leave a match possible.
   */
  private static Expr byField(CallArguments call) {
    if (!(call.get(1) instanceof Expr.Literal text && text.value() instanceof Bytes term)) {
      return call.bound();
    }
    boolean withNumbers = new SearchTerm(term.toString()).wantsNumbers();
    List<Expr> fields = new ArrayList<>();
    addFields(call.get(0), fields);
    return Expr.or(
        fields.stream()
            .filter(field -> SearchedValues.occurIn(field.type(), withNumbers))
            .map(field -> call.bound(DataType.Primitive.BOOLEAN, field, text))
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
