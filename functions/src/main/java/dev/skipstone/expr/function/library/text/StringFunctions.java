package dev.skipstone.expr.function.library.text;

import static dev.skipstone.expr.function.CallArguments.literal;
import static dev.skipstone.expr.function.library.text.PatternFunctions.indexOf;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;

import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.ListBuilder;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.expr.function.Overload;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.Variants;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.Flattener;
import dev.skipstone.expr.function.kernel.Kernel;
import dev.skipstone.expr.function.text.CaseMapper;
import dev.skipstone.expr.function.text.Utf8;
import dev.skipstone.io.type.DataType;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Measuring and cutting strings, on their bytes. Positions count code points, from 1. */
public final class StringFunctions {

  private StringFunctions() {}

  public static void declare(Declarations in) {
    measuring(in);
    cutting(in);
  }

  private static void measuring(Declarations in) {
    if (in.declares(
        "lower lcase",
        "In lower case.",
        "lower('CMD.exe')",
        Property.CHANGES_CASE,
        Property.LOWERS_CASE,
        Property.TAKES_PART)) {
      in.add("VARCHAR -> VARCHAR").kernel((call, context) -> changeCase(false));
    }
    if (in.declares(
        "upper ucase",
        "In upper case.",
        "upper('café')",
        Property.CHANGES_CASE,
        Property.TAKES_PART)) {
      in.add("VARCHAR -> VARCHAR").kernel((call, context) -> changeCase(true));
    }
    if (in.declares(
        "length len char_length character_length array_length cardinality size array_size",
        "The number of characters, elements or entries.",
        "length('café')",
        Property.COUNTS_ELEMENTS)) {
      in.add("VARCHAR -> BIGINT").longs(StringFunctions::length);
      in.add("VARIANT -> BIGINT")
          .binds(
              call -> {
                DataType map = new DataType.MapOf(DataType.Primitive.VARCHAR, call.type(0));
                return call.call(
                    "coalesce",
                    call.call("length", Variants.elements(call.get(0))),
                    call.call("length", Functions.cast(call.get(0), map, true, call.context())),
                    call.call("length", call.cast(call.get(0), DataType.Primitive.VARCHAR)));
              });
      in.add("LIST -> BIGINT").longs(row -> row.elements(0).count());
      in.add("MAP -> BIGINT").longs(row -> row.elements(0).count());
      in.add("BLOB -> BIGINT").longs(row -> row.length(0));
      in.add("LIST, BIGINT -> BIGINT")
          .binds(
              call -> {
                if (!call.constant(1).equals(1L)) {
                  throw call.invalid("only the first dimension of a list has one length");
                }
                return call.call("length", call.get(0));
              });
    }
    if (in.declares("strlen octet_length", "The number of bytes.", "strlen('café')")) {
      in.add("VARCHAR|BLOB -> BIGINT").longs(row -> row.length(0));
    }
    if (in.declares("bit_length", "The number of bits.", "bit_length('ab')")) {
      in.add("VARCHAR|BLOB -> BIGINT").longs(row -> 8L * row.length(0));
    }
    if (in.declares(
        "strpos instr position",
        "Where the second string first occurs in the first, or 0.",
        "strpos('a=b', '=')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR -> BIGINT").longs(row -> positionOf(row, row.start(0)));
      in.add("VARCHAR, VARCHAR, BIGINT -> BIGINT")
          .longs(
              row ->
                  row.integer(2) < 1
                      ? 0
                      : positionOf(row, skip(row, row.start(0), row.integer(2) - 1)));
    }
    if (in.declares(
        "locate charindex",
        "Where the first string occurs in the second, perhaps from a position on; or 0.",
        "locate('=', 'a=b')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR, BIGINT? -> BIGINT")
          .binds(
              call ->
                  call.call(
                      "strpos",
                      call.get(1),
                      call.get(0),
                      call.count() > 2 ? call.get(2) : literal(1)));
    }
  }

  private static void cutting(Declarations in) {
    if (in.declares(
        "substring substr",
        "So many characters from a position on. A negative position counts from the end.",
        "substring('skipstone', 5, 3)",
        Property.TAKES_PART)) {
      in.has(
          call -> call.children().size() == 3 && Objects.equals(Overload.constant(call, 1), 1L),
          Property.TAKES_PREFIX);
      in.add("VARCHAR, BIGINT, BIGINT? -> VARCHAR")
          .bytes(
              (row, out) -> {
                long first = row.clamped(1) < 0 ? length(row) + row.clamped(1) : row.clamped(1) - 1;
                long count = row.has(2) ? row.clamped(2) : Integer.MAX_VALUE;
                characters(
                    row, Math.min(first, first + count), Math.max(first, first + count), out);
              });
    }
    if (in.declares(
        "left",
        "The first so many characters, or if negative all but the last.",
        "left('skipstone', 4)",
        Property.TAKES_PART,
        Property.TAKES_PREFIX)) {
      in.add("VARCHAR, BIGINT -> VARCHAR")
          .bytes(
              (row, out) ->
                  characters(row, 0, row.clamped(1) + (row.integer(1) < 0 ? length(row) : 0), out));
    }
    if (in.declares(
        "right",
        "The last so many characters, or if negative all but the first.",
        "right('skipstone', 5)",
        Property.TAKES_PART)) {
      in.add("VARCHAR, BIGINT -> VARCHAR")
          .bytes(
              (row, out) ->
                  characters(
                      row,
                      (row.integer(1) < 0 ? 0 : length(row)) - row.clamped(1),
                      Integer.MAX_VALUE,
                      out));
    }
    if (in.declares(
        "trim btrim",
        "Without spaces, or any of the given characters, at either end.",
        "trim('--a-b-', '-')")) {
      trim(in, true, true);
    }
    if (in.declares(
        "ltrim",
        "Without spaces, or any of the given characters, at the start.",
        "ltrim('007', '0')")) {
      trim(in, true, false);
    }
    if (in.declares(
        "rtrim",
        "Without spaces, or any of the given characters, at the end.",
        "rtrim('a.b..', '.')")) {
      trim(in, false, true);
    }
    if (in.declares(
        "split_part",
        "One part between separators, or the empty string. A negative position counts from the end.",
        "split_part('10.1.2.3', '.', 2)",
        Property.COMPARES,
        Property.TAKES_PART)) {
      in.add("VARCHAR, VARCHAR, BIGINT -> VARCHAR")
          .bytes(
              (row, out) -> {
                long part =
                    row.integer(2) < 0 ? countParts(row) + row.integer(2) : row.integer(2) - 1;
                int start = part < 0 ? -1 : startOfPart(row, part);
                out.appendBytes(
                    row.data(0), Math.max(0, start), start < 0 ? 0 : endOfPart(row, start));
              });
    }
    if (in.declares(
        "substring_index",
        "All before the nth separator, or if negative all after the nth from the end.",
        "substring_index('a.b.example.org', '.', -2)",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR, BIGINT -> VARCHAR")
          .bytes(
              (row, out) -> {
                int count = row.length(1) == 0 ? 0 : row.clamped(2);
                int start =
                    count < 0
                        ? startOfPart(row, Math.max(0, countParts(row) + count))
                        : row.start(0);
                int last = count > 0 ? startOfPart(row, count - 1L) : -1;
                out.appendBytes(
                    row.data(0),
                    start,
                    count == 0 ? start : last < 0 ? row.end(0) : endOfPart(row, last));
              });
    }
    if (in.declares(
        "string_split split str_split string_to_array",
        "The parts between separators. The separator is plain text.",
        "string_split('a,b,,c', ',')",
        Property.COMPARES)) {
      in.add("VARCHAR, VARCHAR -> VARCHAR[]")
          .seesNulls()
          .<ListBuilder>writes(
              (row, out) -> {
                if (row.isNull(0)) {
                  out.appendNull();
                  return;
                }
                BytesBuilder parts = (BytesBuilder) out.elements();
                byte[] data = row.data(0);
                int last = row.end(0);
                boolean whole = row.isNull(1);
                for (int start = row.start(0); start >= 0; ) {
                  int end = whole ? last : endOfPart(row, start);
                  parts.appendBytes(data, start, end);
                  start = end < last ? end + row.length(1) : -1;
                }
                out.endList();
              });
    }
  }

  /**
   * Appends the characters of the first argument from one position, counted from 0, up to another.
   */
  public static void characters(ArgumentRow row, long from, long to, BytesBuilder out) {
    int start = skip(row, row.start(0), from);
    out.appendBytes(
        row.data(0),
        start,
        to >= row.length(0) ? row.end(0) : skip(row, start, to - Math.max(0, from)));
  }

  public static int length(ArgumentRow row) {
    return Utf8.length(row.data(0), row.start(0), row.end(0));
  }

  static int skip(ArgumentRow row, int start, long characters) {
    return Utf8.skip(row.data(0), start, row.end(0), characters);
  }

  private static Kernel changeCase(boolean upper) {
    CaseMapper mapper = new CaseMapper(upper);
    Flattener operand = new Flattener(VARCHAR);
    return (arguments, size) -> mapper.map((BytesVector) operand.flatten(arguments[0]), size);
  }

  private static long positionOf(ArgumentRow row, int start) {
    int found = indexOf(row, start, 1);
    return found < 0 ? 0 : Utf8.length(row.data(0), row.start(0), found) + 1L;
  }

  private static void trim(Declarations in, boolean leading, boolean trailing) {
    in.has(call -> true, Property.TAKES_PART);
    in.has(call -> call.children().size() > 1, Property.COMPARES);
    in.add("VARCHAR, VARCHAR? -> VARCHAR")
        .bytes(
            (row, out) -> {
              int start = row.start(0);
              int end = row.end(0);
              while (leading && start < end && isTrimmed(row, start, skip(row, start, 1))) {
                start = skip(row, start, 1);
              }
              while (trailing
                  && start < end
                  && isTrimmed(row, Utf8.previous(row.data(0), start, end), end)) {
                end = Utf8.previous(row.data(0), start, end);
              }
              out.appendBytes(row.data(0), start, end);
            });
  }

  private static boolean isTrimmed(ArgumentRow row, int start, int end) {
    byte[] data = row.data(0);
    if (row.has(1)) {
      return Utf8.indexOf(
              row.data(1), row.start(1), row.end(1), data, /* from= */ start, /* to= */ end)
          >= 0;
    }
    return data[start] == ' '
        || (end - start > 1
            && Character.getType(
                    new String(data, start, end - start, StandardCharsets.UTF_8).codePointAt(0))
                == Character.SPACE_SEPARATOR);
  }

  /** An empty separator parts every character from the next. */
  private static int endOfPart(ArgumentRow row, int start) {
    int found = row.length(1) == 0 ? skip(row, start, 1) : indexOf(row, start, 1);
    return found < 0 ? row.end(0) : found;
  }

  private static int nextPart(ArgumentRow row, int start) {
    int end = endOfPart(row, start);
    return end < row.end(0) ? end + row.length(1) : -1;
  }

  /** Where the part with this number, from 0, starts; or -1. */
  private static int startOfPart(ArgumentRow row, long part) {
    int start = row.start(0);
    for (long i = 0; i < part && start >= 0; i++) {
      start = nextPart(row, start);
    }
    return start;
  }

  private static int countParts(ArgumentRow row) {
    int count = 0;
    for (int start = row.start(0); start >= 0; start = nextPart(row, start)) {
      count++;
    }
    return count;
  }
}
