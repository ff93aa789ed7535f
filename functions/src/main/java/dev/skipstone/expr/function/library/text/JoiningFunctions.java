package dev.skipstone.expr.function.library.text;

import static dev.skipstone.expr.function.CallArguments.literal;
import static dev.skipstone.expr.function.library.text.PatternFunctions.indexOf;
import static dev.skipstone.expr.function.library.text.StringFunctions.length;
import static dev.skipstone.expr.function.library.text.StringFunctions.skip;

import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.ListElements;
import dev.skipstone.expr.function.text.Utf8;

/** Making longer strings: joining, replacing, repeating and padding. */
public final class JoiningFunctions {
  private static final byte[] EMPTY = {};

  private JoiningFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "||",
        "Joins two strings, blobs or lists. NULL on either side gives NULL.",
        "'port ' || 443")) {
      in.add("TEXT, TEXT -> VARCHAR").bytes((row, out) -> join(row, 0, out));
      in.add("BLOB, BLOB -> BLOB").bytes((row, out) -> join(row, 0, out));
      in.add("T[], T[] -> T[]").writes(ListElements::concatenate);
    }
    if (in.declares(
        "concat", "Joins values as text, or lists, and skips NULLs.", "concat('a', NULL, 1)")) {
      in.add("TEXT, TEXT... -> VARCHAR").seesNulls().bytes((row, out) -> join(row, 0, out));
      in.add("T[], T[]... -> T[]").binds(call -> call.call("list_concat", call.all()));
    }
    if (in.declares(
        "concat_ws",
        "Joins values with the first as separator, and skips NULLs.",
        "concat_ws('-', 'a', NULL, 1)")) {
      in.add("VARCHAR, TEXT, TEXT... -> VARCHAR")
          .seesNulls()
          .bytes(
              (row, out) -> {
                if (row.isNull(0)) {
                  out.appendNull();
                } else {
                  join(row, 1, out);
                }
              });
    }
    if (in.declares(
        "replace",
        "Replaces every occurrence of a string, or removes it.",
        "replace('10.0.0.1', '.', '[.]')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR, VARCHAR -> VARCHAR")
          .bytes(JoiningFunctions::replace)
          .failsUnlessConstant(2);
      in.add("VARCHAR, VARCHAR -> VARCHAR")
          .binds(call -> call.call("replace", call.get(0), call.get(1), literal("")));
    }
    if (in.declares(
        "overlay",
        "Puts the second string over the first, from a position on, in place of so many characters.",
        "overlay('skipstone', 'ST', 5)")) {
      in.add("VARCHAR, VARCHAR, BIGINT, BIGINT? -> VARCHAR")
          .binds(
              call ->
                  call.call(
                      "||",
                      call.call(
                          "||",
                          call.call("left", call.get(0), call.call("-", call.get(2), literal(1))),
                          call.get(1)),
                      call.call(
                          "substring",
                          call.get(0),
                          call.call(
                              "+",
                              call.get(2),
                              call.count() > 3 ? call.get(3) : call.call("length", call.get(1))))));
    }
    if (in.declares("repeat", "The string so many times.", "repeat('ab', 3)")) {
      in.add("VARCHAR, BIGINT -> VARCHAR")
          .fails()
          .values(
              row -> {
                row.checkSize((long) row.length(0) * row.clamped(1));
                return row.text(0).repeat(Math.max(0, row.clamped(1)));
              });
    }
    if (in.declares("space", "So many spaces.", "'a' || space(1) || 'b'")) {
      in.add("BIGINT -> VARCHAR").binds(call -> call.call("repeat", literal(" "), call.get(0)));
    }
    if (in.declares(
        "lpad", "Cut, or filled on the left, to so many characters.", "lpad('7', 3, '0')")) {
      pad(in, true);
    }
    if (in.declares(
        "rpad", "Cut, or filled on the right, to so many characters.", "rpad('7', 3, '.')")) {
      pad(in, false);
    }
  }

  /**
   * Joins the arguments from {@code first} on; if that is 1, the argument before is the separator.
   */
  private static void join(ArgumentRow row, int first, BytesBuilder out) {
    out.appendBytes(EMPTY, 0, 0);
    boolean any = false;
    for (int i = first; i < row.count(); i++) {
      if (!row.isNull(i)) {
        if (any && first == 1) {
          out.extend(row.data(0), row.start(0), row.end(0));
        }
        out.extend(row.data(i), row.start(i), row.end(i));
        any = true;
      }
    }
  }

  private static void replace(ArgumentRow row, BytesBuilder out) {
    out.appendBytes(EMPTY, 0, 0);
    int start = row.start(0);
    long added = 0;
    for (int found = row.length(1) == 0 ? -1 : indexOf(row, start, 1);
        found >= 0;
        found = indexOf(row, start, 1)) {
      added += row.length(2) - row.length(1);
      row.checkSize(added);
      out.extend(row.data(0), start, found);
      out.extend(row.data(2), row.start(2), row.end(2));
      start = found + row.length(1);
    }
    out.extend(row.data(0), start, row.end(0));
  }

  private static void pad(Declarations in, boolean onLeft) {
    in.add("VARCHAR, BIGINT -> VARCHAR")
        .binds(call -> call.call(call.name(), call.get(0), call.get(1), literal(" ")));
    in.add("VARCHAR, BIGINT, VARCHAR -> VARCHAR")
        .fails()
        .bytes(
            (row, out) -> {
              row.checkSize(row.integer(1));
              int missing = row.clamped(1) - length(row);
              if (missing > 0 && row.length(2) == 0) {
                throw row.invalid("the filling is empty");
              }
              int end = skip(row, row.start(0), row.integer(1));
              out.appendBytes(row.data(0), row.start(0), onLeft ? row.start(0) : end);
              for (int each = Utf8.length(row.data(2), row.start(2), row.end(2));
                  missing > 0;
                  missing -= Math.max(1, each)) {
                out.extend(
                    row.data(2),
                    row.start(2),
                    Utf8.skip(row.data(2), row.start(2), row.end(2), missing));
              }
              out.extend(row.data(0), onLeft ? row.start(0) : end, end);
            });
  }
}
