package dev.skipstone.expr.function.library.nested;

import static dev.skipstone.expr.function.library.nested.ListFunctions.element;
import static dev.skipstone.io.type.DataType.Primitive.BOOLEAN;

import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.ListBuilder;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.Expr.Literal;
import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Coercion;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.ListElements;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.ListOf;
import dev.skipstone.io.type.DataType.MapOf;
import dev.skipstone.io.type.DataType.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Making maps, and looking into them. */
public final class MapFunctions {
  private MapFunctions() {}

  public static void declare(Declarations in) {
    makingMaps(in);
    readingMaps(in);
  }

  private static void makingMaps(Declarations in) {
    if (in.declares(
        "map map_from_arrays",
        "A map from a list of keys and a list of values, or from keys and values by turns; also written `MAP {'a': 1}`.",
        "map(['a', 'b'], [1, 2])",
        Lineage.ENTRIES)) {
      in.add("LIST, LIST -> MAP")
          .returns(call -> new MapOf(element(call.type(0)), element(call.type(1))))
          .fails()
          .values(
              row -> {
                List<@Nullable Object> keys = row.list(0);
                List<@Nullable Object> values = row.list(1);
                if (keys.size() != values.size()) {
                  throw row.invalid("there must be as many values as keys");
                }
                return checked(
                    IntStream.range(0, keys.size())
                        .mapToObj(i -> Arrays.asList(keys.get(i), values.get(i)))
                        .toList(),
                    row);
              });
      in.add("ANY... -> MAP")
          .binds(
              call ->
                  call.call(
                      "map",
                      call.call("list_value", everyOther(call, 0)),
                      call.call("list_value", everyOther(call, 1))));
    }
    if (in.declares(
        "map_from_entries",
        "A map from a list of keys with values.",
        "map_from_entries([('a', 1), ('b', 2)])",
        Lineage.REARRANGED)) {
      in.add("LIST -> MAP")
          .fails()
          .values(row -> checked(row.list(0), row))
          .returns(
              call -> {
                if (!(element(call.type(0)) instanceof Struct entry)
                    || entry.children().size() != 2) {
                  throw call.invalid("it takes a list of structs with two fields");
                }
                return new MapOf(entry.children().get(0).type(), entry.children().get(1).type());
              });
    }
    if (in.declares(
        "map_concat",
        "The entries of several maps. Of equal keys, the last wins.",
        "map_concat(MAP {'a': 1}, MAP {'a': 2, 'b': 3})",
        Property.COMPARES)) {
      in.add("MAP, MAP... -> MAP")
          .seesNulls()
          .binds(
              call -> {
                DataType type = Coercion.commonType(call.all());
                return call.bound(
                    type, call.all().stream().map(map -> call.cast(map, type)).toList());
              })
          .values(MapFunctions::concatenate);
    }
  }

  private static void readingMaps(Declarations in) {
    if (in.declares(
        "map_extract_value",
        "The value for a key, or NULL; also written `m[key]`.",
        "map_extract_value(MAP {'a': 1}, 'a')",
        Property.COMPARES,
        Lineage.VALUE_AT_KEY)) {
      in.add("MAP, ANY -> ANY")
          .binds(call -> byKey(call, ((MapOf) call.type(0)).value()))
          .writes(
              (row, out) -> {
                if (!appendValue(row, out)) {
                  out.appendNull();
                }
              });
    }
    if (in.declares(
        "map_extract",
        "A list of the value for a key, empty if there is none.",
        "map_extract(MAP {'a': 1}, 'b')",
        Property.COMPARES,
        Lineage.VALUES_AT_KEY)) {
      in.add("MAP, ANY -> LIST")
          .binds(call -> byKey(call, new ListOf(((MapOf) call.type(0)).value())))
          .<ListBuilder>writes(
              (row, out) -> {
                appendValue(row, out.elements());
                out.endList();
              });
    }
    if (in.declares(
        "map_contains map_contains_key",
        "Whether the map has a key.",
        "map_contains(MAP {'a': 1}, 'a')",
        Property.COMPARES,
        Lineage.HAS_KEY)) {
      in.add("MAP, ANY -> BOOLEAN")
          .binds(call -> byKey(call, BOOLEAN))
          .tests(row -> entryOf(row) >= 0);
    }
    if (in.declares(
        "map_contains_value",
        "Whether the map has a value.",
        "map_contains_value(MAP {'a': 1}, 1)",
        Property.COMPARES)) {
      in.add("MAP, ANY -> BOOLEAN")
          .binds(
              call ->
                  call.call("list_contains", call.call("map_values", call.get(0)), call.get(1)));
    }
    if (in.declares("map_keys", "The keys.", "map_keys(MAP {'a': 1, 'b': 2})", Lineage.KEYS)) {
      side(in, 0);
    }
    if (in.declares(
        "map_values", "The values.", "map_values(MAP {'a': 1, 'b': 2})", Lineage.VALUES)) {
      side(in, 1);
    }
    if (in.declares(
        "map_entries",
        "The entries, as structs of `key` and `value`.",
        "map_entries(MAP {'a': 1})",
        Lineage.REARRANGED)) {
      in.add("MAP -> LIST")
          .returns(call -> new ListOf(element(call.type(0))))
          .kernel((call, context) -> (arguments, size) -> arguments[0]);
    }
  }

  private static List<Expr> everyOther(CallArguments call, int first) {
    return IntStream.range(0, call.count())
        .filter(i -> i % 2 == first)
        .mapToObj(call::get)
        .toList();
  }

  private static List<?> checked(List<?> entries, ArgumentRow row) {
    if (!Order.hasDistinctKeys(entries)) {
      throw row.invalid("keys must be distinct and not NULL");
    }
    return entries;
  }

  private static Expr byKey(CallArguments call, DataType result) {
    MapOf map = (MapOf) call.type(0);
    DataType key = Coercion.commonType(List.of(new Literal(null, map.key()), call.get(1)));
    return call.bound(
        result, call.cast(call.get(0), new MapOf(key, map.value())), call.cast(call.get(1), key));
  }

  /** Where the key is among the entries' flat structs, or -1. */
  private static int entryOf(ArgumentRow row) {
    ListElements entries = row.elements(0);
    Vector keys = sideOf(entries, 0);
    for (int i = 0; i < entries.count(); i++) {
      int entry = entries.vector().flatRow(entries.first() + i);
      if (Rows.compare(keys, entry, row.vector(1), row.position(1)) == 0) {
        return entry;
      }
    }
    return -1;
  }

  private static boolean appendValue(ArgumentRow row, VectorBuilder out) {
    int entry = entryOf(row);
    if (entry >= 0) {
      out.append(sideOf(row.elements(0), 1), entry);
    }
    return entry >= 0;
  }

  private static void side(Declarations in, int side) {
    in.add("MAP -> LIST")
        .returns(call -> new ListOf(call.type(0).children().get(side).type()))
        .<ListBuilder>writes(
            (row, out) -> {
              ListElements entries = row.elements(0);
              for (int i = 0; i < entries.count(); i++) {
                out.elements()
                    .append(sideOf(entries, side), entries.vector().flatRow(entries.first() + i));
              }
              out.endList();
            });
  }

  private static Vector sideOf(ListElements entries, int side) {
    return ((StructVector) entries.vector().flat()).fields().get(side);
  }

  private static @Nullable Object concatenate(ArgumentRow row) {
    Map<Object, Integer> places = new TreeMap<>(Order::compare);
    List<List<?>> entries = new ArrayList<>();
    for (int map = 0; map < row.count(); map++) {
      for (Object item : row.list(map)) {
        List<?> entry = (List<?>) Objects.requireNonNull(item);
        Integer place = places.putIfAbsent(entry.get(0), entries.size());
        if (place == null) {
          entries.add(entry);
        } else {
          entries.set(place, Arrays.asList(entries.get(place).get(0), entry.get(1)));
        }
      }
    }
    return IntStream.range(0, row.count()).allMatch(row::isNull) ? null : entries;
  }
}
