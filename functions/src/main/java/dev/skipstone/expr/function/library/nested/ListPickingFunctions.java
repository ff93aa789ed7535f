package dev.skipstone.expr.function.library.nested;

import static dev.skipstone.expr.function.CallArguments.literal;

import dev.skipstone.core.vector.ListBuilder;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.ListElements;
import dev.skipstone.expr.function.library.text.StringFunctions;

/** Picking elements out of lists. Positions count from 1, and from -1 at the end. */
public final class ListPickingFunctions {

  private ListPickingFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "list_extract [] list_element array_extract",
        "An element, character, field or map value; also written `x[i]`. NULL if there is none.",
        "list_extract([10, 20, 30], -1)",
        Lineage.ELEMENT)) {
      in.add("T[], BIGINT -> T")
          .writes(
              (row, out) -> {
                ListElements list = row.elements(0);
                list.appendTo(out, fromStart(row.clamped(1), list.count()) - 1);
              });
      in.add("VARCHAR, BIGINT -> VARCHAR")
          .binds(call -> call.call("substring", call.get(0), call.get(1), literal(1)));
      in.add("MAP, ANY -> ANY").binds(call -> call.call("map_extract_value", call.all()));
      in.add("STRUCT, VARCHAR|BIGINT -> ANY")
          .binds(call -> call.call("struct_extract", call.all()));
      in.add("VARCHAR, VARCHAR -> JSON").binds(call -> call.call("json_extract", call.all()));
    }
    if (in.declares(
        "element_at",
        "An element of a list; or, as in DuckDB, `map_extract` of a map. For the value itself, write `m[key]`.",
        "element_at(MAP {'a': 1}, 'a')")) {
      in.add("LIST, BIGINT -> ANY").binds(call -> call.call("list_extract", call.all()));
      in.add("MAP, ANY -> LIST").binds(call -> call.call("map_extract", call.all()));
    }
    if (in.declares(
        "try_element_at",
        "An element of a list or the value for a key of a map, as in Spark.",
        "try_element_at([10, 20], 2)")) {
      in.add("LIST, BIGINT -> ANY").binds(call -> call.call("list_extract", call.all()));
      in.add("MAP, ANY -> ANY").binds(call -> call.call("map_extract_value", call.all()));
    }
    if (in.declares(
        "list_slice array_slice",
        "The elements or characters between two positions, both included; also written `x[a:b]`.",
        "list_slice([1, 2, 3, 4], 2, -2)",
        Lineage.SLICED)) {
      in.add("T[], BIGINT, BIGINT, BIGINT? -> T[]")
          .writes(ListPickingFunctions::slice)
          .failsUnlessConstant(3);
      in.add("VARCHAR, BIGINT, BIGINT -> VARCHAR")
          .bytes(
              (row, out) -> {
                int length = StringFunctions.length(row);
                StringFunctions.characters(
                    row,
                    fromStart(row.clamped(1), length) - 1,
                    fromStart(row.clamped(2), length),
                    out);
              });
    }
    if (in.declares("slice", "So many elements from a position on.", "slice([1, 2, 3, 4], 2, 2)")) {
      in.add("T[], BIGINT, BIGINT -> T[]")
          .binds(
              call ->
                  call.call(
                      "list_slice",
                      call.call("list_slice", call.get(0), call.get(1), literal(-1)),
                      literal(1),
                      call.get(2)));
    }
    if (in.declares("list_first", "The first element.", "list_first([1, 2])")) {
      in.add("T[] -> T").binds(call -> call.call("list_extract", call.get(0), literal(1)));
    }
    if (in.declares("list_last", "The last element.", "list_last([1, 2])")) {
      in.add("T[] -> T").binds(call -> call.call("list_extract", call.get(0), literal(-1)));
    }
    if (in.declares("array_pop_front", "Without the first element.", "array_pop_front([1, 2])")) {
      in.add("T[] -> T[]")
          .binds(call -> call.call("list_slice", call.get(0), literal(2), literal(-1)));
    }
    if (in.declares("array_pop_back", "Without the last element.", "array_pop_back([1, 2])")) {
      in.add("T[] -> T[]")
          .binds(call -> call.call("list_slice", call.get(0), literal(1), literal(-2)));
    }
    if (in.declares(
        "list_select array_select",
        "The elements at these positions.",
        "list_select([10, 20, 30], [3, 1])")) {
      in.add("T[], BIGINT[] -> T[]").writes(ListPickingFunctions::select);
    }
    if (in.declares(
        "list_where array_where",
        "The elements at whose positions a mask is true.",
        "list_where([1, 2, 3], [true, false, true])")) {
      in.add("T[], BOOLEAN[] -> T[]").writes(ListPickingFunctions::where);
    }
    if (in.declares(
        "array_remove",
        "Without the elements that equal a value.",
        "array_remove([1, 2, 1], 1)",
        Property.COMPARES)) {
      in.add("T[], T -> T[]").writes(ListPickingFunctions::remove);
    }
    if (in.declares("array_compact", "Without NULLs.", "array_compact([1, NULL])")) {
      in.add("T[] -> T[]").writes(ListPickingFunctions::compact);
    }
  }

  private static long fromStart(int position, int length) {
    return position < 0 ? length + 1L + position : position;
  }

  private static void slice(ArgumentRow row, ListBuilder out) {
    ListElements list = row.elements(0);
    int step = row.has(3) ? row.clamped(3) : 1;
    if (step == 0) {
      throw row.invalid("the step must not be zero");
    }
    long low = Math.max(1, fromStart(row.clamped(step > 0 ? 1 : 2), list.count()));
    long high = Math.min(list.count(), fromStart(row.clamped(step > 0 ? 2 : 1), list.count()));
    for (long at = step > 0 ? low : high; at >= low && at <= high; at += step) {
      list.appendTo(out.elements(), at - 1);
    }
    out.endList();
  }

  private static void select(ArgumentRow row, ListBuilder out) {
    ListElements list = row.elements(0);
    ListElements positions = row.elements(1);
    for (int i = 0; i < positions.count(); i++) {
      list.appendTo(out.elements(), positions.isNull(i) ? -1 : positions.integer(i) - 1);
    }
    out.endList();
  }

  private static void where(ArgumentRow row, ListBuilder out) {
    ListElements list = row.elements(0);
    ListElements mask = row.elements(1);
    for (int i = 0; i < mask.count(); i++) {
      if (!mask.isNull(i) && mask.integer(i) == 1) {
        list.appendTo(out.elements(), i);
      }
    }
    out.endList();
  }

  private static void remove(ArgumentRow row, ListBuilder out) {
    ListElements list = row.elements(0);
    list.appendWhere(i -> list.compare(i, row.vector(1), row.position(1)) != 0, out.elements());
    out.endList();
  }

  private static void compact(ArgumentRow row, ListBuilder out) {
    ListElements list = row.elements(0);
    list.appendWhere(i -> !list.isNull(i), out.elements());
    out.endList();
  }
}
