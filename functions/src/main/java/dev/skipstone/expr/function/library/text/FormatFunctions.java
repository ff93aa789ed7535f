package dev.skipstone.expr.function.library.text;

import dev.skipstone.expr.function.CallArguments;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import java.util.List;

/** Values as text for people to read. */
public final class FormatFunctions {

  private FormatFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "printf format_string",
        "Formats values as C does.",
        "printf('%s=%05.1f', 'x', 2.25::DOUBLE + 1)")) {
      in.add("VARCHAR, ANY... -> VARCHAR").values(Formatting::printf).fails();
    }
    if (in.declares(
        "format",
        "Formats values at each `{}`, as Python does. A pattern without braces is `printf`'s.",
        "format('{} sent {:,} bytes', 'host', 1234567)")) {
      in.add("VARCHAR, ANY... -> VARCHAR")
          .values(
              row ->
                  row.count() > 1
                          && !row.text(0).contains("{")
                          && row.text(0).matches("(?s).*%[-+,.\\d]*[sdfx].*")
                      ? Formatting.printf(row)
                      : Formatting.braces(row))
          .fails();
    }
    if (in.declares(
        "format_number",
        "A number with thousands separators and so many digits after the point.",
        "format_number(1234567.891, 2)")) {
      in.add("NUMBER, BIGINT -> VARCHAR")
          .binds(
              call ->
                  call.call(
                      "format",
                      CallArguments.literal("{:,." + call.constant(1) + "f}"),
                      call.get(0)));
    }
    if (in.declares(
        "format_bytes formatreadablesize", "A size in binary units.", "format_bytes(1536)")) {
      in.add("BIGINT -> VARCHAR")
          .values(row -> size(row.integer(0), 1024, List.of("KiB", "MiB", "GiB", "TiB", "PiB")));
    }
    if (in.declares(
        "formatreadabledecimalsize",
        "A size in decimal units.",
        "formatReadableDecimalSize(1500)")) {
      in.add("BIGINT -> VARCHAR")
          .values(row -> size(row.integer(0), 1000, List.of("kB", "MB", "GB", "TB", "PB")));
    }
    if (in.declares(
        "bar",
        "A bar for a number between two bounds, 80 characters wide or as given.",
        "bar(5, 0, 10, 4)")) {
      in.add("DOUBLE, DOUBLE, DOUBLE, DOUBLE? -> VARCHAR").values(FormatFunctions::bar).fails();
    }
  }

  private static String size(long bytes, int step, List<String> units) {
    long whole = Math.abs(Math.max(-Long.MAX_VALUE, bytes));
    String text = whole + (whole == 1 ? " byte" : " bytes");
    for (int i = 0; i < units.size() && whole >= step; i++) {
      text = whole / step + "." + whole % step * 10 / step + " " + units.get(i);
      whole /= step;
    }
    return bytes < 0 ? "-" + text : text;
  }

  private static String bar(ArgumentRow row) {
    double width = row.has(3) ? row.real(3) : 80;
    if (!(width >= 1 && width <= 1000)) {
      throw row.invalid("the width must be from 1 to 1000");
    }
    int eighths =
        (int)
            (8
                * (row.real(0) <= row.real(1)
                    ? 0
                    : row.real(0) >= row.real(2)
                        ? width
                        : width * (row.real(0) - row.real(1)) / (row.real(2) - row.real(1))));
    String bar =
        "█".repeat(eighths / 8) + (eighths % 8 == 0 ? "" : "▏▎▍▌▋▊▉".charAt(eighths % 8 - 1));
    return bar + " ".repeat(Math.max(0, (int) width - bar.length()));
  }
}
