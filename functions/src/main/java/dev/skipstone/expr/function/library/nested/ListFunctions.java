package dev.skipstone.expr.function.library.nested;

import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.vector.ListBuilder;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Lineage;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.ListElements;
import dev.skipstone.expr.function.time.TimeArithmetic;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.ListOf;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.type.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Making lists, and joining them. */
public final class ListFunctions {

  private ListFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "list_value list_pack array array_value",
        "A list of the arguments; also written `[a, b]`.",
        "list_value(1, 2.5)",
        Lineage.MERGED)) {
      in.add("T... -> T[]")
          .seesNulls()
          .<ListBuilder>writes(
              (row, out) -> {
                for (int i = 0; i < row.count(); i++) {
                  out.elements().append(row.vector(i), row.position(i));
                }
                out.endList();
              });
    }
    if (in.declares(
        "list_concat list_cat array_concat array_cat",
        "Joins lists, and skips NULLs.",
        "list_concat([1], [2, 3])",
        Lineage.MERGED)) {
      in.add("T[], T[]... -> T[]").seesNulls().writes(ListElements::concatenate);
    }
    if (in.declares(
        "list_append array_append array_push_back",
        "The list with an element at its end.",
        "list_append([1], 2)")) {
      in.add("T[], T -> T[]")
          .binds(
              call -> call.call("list_concat", call.get(0), call.call("list_value", call.get(1))));
    }
    if (in.declares(
        "list_prepend array_prepend",
        "The list with an element at its start.",
        "list_prepend(0, [1])")) {
      in.add("T, T[] -> T[]")
          .binds(
              call -> call.call("list_concat", call.call("list_value", call.get(0)), call.get(1)));
    }
    if (in.declares(
        "array_push_front", "The list with an element at its start.", "array_push_front([1], 0)")) {
      in.add("T[], T -> T[]").binds(call -> call.call("list_prepend", call.get(1), call.get(0)));
    }
    if (in.declares(
        "list_resize array_resize",
        "Cut, or filled with NULL or a value, to a length.",
        "list_resize([1, 2], 3, 0)")) {
      in.add("T[], BIGINT, T? -> T[]").seesNulls().fails().writes(ListFunctions::resize);
    }
    if (in.declares("array_repeat", "A list of one value so many times.", "array_repeat('a', 2)")) {
      in.add("T, BIGINT -> T[]")
          .binds(
              call ->
                  call.call(
                      "list_resize",
                      call.call("list_value", call.get(0)),
                      call.get(1),
                      call.get(0)));
    }
    if (in.declares(
        "range",
        "The numbers from 0 or a start up to an end, which is left out; or moments likewise.",
        "range(1, 10, 3)")) {
      series(in, false);
    }
    if (in.declares(
        "generate_series sequence",
        "Like `range`, with the end included.",
        "generate_series(1, 10, 3)")) {
      series(in, true);
    }
    if (in.declares(
        "flatten", "Joins the lists within a list.", "flatten([[1], [2, 3]])", Lineage.FLATTENED)) {
      in.add("LIST -> LIST")
          .returns(
              call -> {
                if (!(element(call.type(0)) instanceof ListOf inner)) {
                  throw call.invalid("it takes a list of lists");
                }
                return inner;
              })
          .writes(ListFunctions::flatten);
    }
    if (in.declares(
        "list_zip array_zip arrays_zip zip",
        "Structs of the lists' elements, position by position.",
        "list_zip([1, 2], ['a', 'b'])")) {
      in.add("LIST, LIST... -> LIST")
          .seesNulls()
          .returns(
              call ->
                  new ListOf(
                      new DataType.Struct(
                          call.all().stream()
                              .map(list -> new Field("", element(list.type())))
                              .toList())))
          .writes(ListFunctions::zip);
    }
    if (in.declares(
        "array_to_string array_join list_string_agg",
        "Joins the elements that are not NULL with a separator.",
        "array_to_string([1, NULL, 3], '-')")) {
      in.add("LIST, VARCHAR? -> VARCHAR").values(ListFunctions::join);
    }
  }

  static DataType element(DataType list) {
    return ((DataType.Repeated) list).element();
  }

  /** A step whose parts differ in sign could turn back on itself. */
  private static int direction(ArgumentRow row) {
    Interval step = row.interval(2);
    boolean forwards = step.months() > 0 || step.days() > 0 || step.micros() > 0;
    boolean backwards = step.months() < 0 || step.days() < 0 || step.micros() < 0;
    if (forwards && backwards) {
      throw row.invalid("the parts of the step must have one sign");
    }
    return Boolean.compare(forwards, backwards);
  }

  private static void series(Declarations in, boolean inclusive) {
    in.add("BIGINT, BIGINT?, BIGINT? -> BIGINT[]")
        .fails()
        .<ListBuilder>writes(
            (row, out) -> {
              long step = row.has(2) ? row.integer(2) : 1;
              series(
                  row,
                  row.has(1) ? row.integer(0) : 0,
                  row.integer(row.has(1) ? 1 : 0),
                  Long.signum(step),
                  value -> Math.addExact(value, step),
                  inclusive,
                  out);
            });
    in.add("TIMESTAMP|TIMESTAMPTZ, TIMESTAMP|TIMESTAMPTZ, INTERVAL -> T[]")
        .fails()
        .binds(call -> call.withCommonMoments().bound())
        .<ListBuilder>writes(
            (row, out) -> {
              if (row.isInfinite(0) || row.isInfinite(1)) {
                throw row.invalid("both bounds must be finite");
              }
              series(
                  row,
                  row.integer(0),
                  row.integer(1),
                  direction(row),
                  value -> TimeArithmetic.plus(value, row.type(0), row.interval(2), row.zone()),
                  inclusive,
                  out);
            });
  }

  private static void series(
      ArgumentRow row,
      long start,
      long end,
      int direction,
      LongUnaryOperator next,
      boolean inclusive,
      ListBuilder out) {
    long bytes = 0;
    try {
      for (long value = start;
          direction != 0 && Long.compare(end, value) * direction >= (inclusive ? 0 : 1);
          value = next.applyAsLong(value)) {
        bytes += Long.BYTES;
        row.checkSize(bytes);
        ((LongBuilder) out.elements()).appendLong(value);
      }
    } catch (ArithmeticException pastEveryEnd) {
      // The step after the last value need not fit.
    }
    out.endList();
  }

  private static void resize(ArgumentRow row, ListBuilder out) {
    int length = row.isNull(1) ? 0 : row.clamped(1);
    if (length < 0) {
      throw row.invalid("the length must not be negative");
    }
    if (row.isNull(0)) {
      out.appendNull();
      return;
    }
    row.checkSize((long) Long.BYTES * length);
    ListElements list = row.elements(0);
    for (int i = 0; i < length; i++) {
      if (i >= list.count() && row.has(2)) {
        out.elements().append(row.vector(2), row.position(2));
      } else {
        list.appendTo(out.elements(), i);
      }
    }
    out.endList();
  }

  private static void flatten(ArgumentRow row, ListBuilder out) {
    ListElements lists = row.elements(0);
    for (int i = 0; i < lists.count(); i++) {
      lists.inner(i).appendAll(out.elements());
    }
    out.endList();
  }

  private static void zip(ArgumentRow row, ListBuilder out) {
    List<List<@Nullable Object>> lists =
        IntStream.range(0, row.count()).mapToObj(row::list).toList();
    int longest = lists.stream().mapToInt(List::size).max().orElse(0);
    for (int i = 0; i < longest; i++) {
      List<@Nullable Object> fields = new ArrayList<>(lists.size());
      for (List<@Nullable Object> list : lists) {
        fields.add(i < list.size() ? list.get(i) : null);
      }
      out.elements().appendValue(fields);
    }
    out.endList();
  }

  private static String join(ArgumentRow row) {
    String separator = row.has(1) ? row.text(1) : ",";
    row.checkSize((row.elements(0).count() - 1L) * separator.length());
    return row.present(0)
        .map(item -> ValueText.format(item, element(row.type(0)), row.zone()))
        .collect(Collectors.joining(separator));
  }
}
