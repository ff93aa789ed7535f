package dev.skipstone.cli.output;

import dev.skipstone.io.type.Field;
import dev.skipstone.sql.explain.Quantities;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rows in a grid, sized by the first of them. To fit a terminal, the widest columns lose their
 * middle, and then the last are left out. Output that goes elsewhere loses nothing.
 */
final class TableView implements View {
  /** Room for a timestamp to the second, or most of an address. */
  private static final int LEAST_CUT_WIDTH = 20;

  /** One huge value must not pad every other row of a file to its size. */
  private static final int MOST_PADDING = 200;

  private final List<Field> columns;
  private final ZoneId zone;
  private final int screenWidth;
  private final int[] natural;
  private final int[] widths;

  TableView(
      List<Field> columns, ZoneId zone, List<List<@Nullable Object>> sample, int screenWidth) {
    this.columns = columns;
    this.zone = zone;
    this.screenWidth = screenWidth;
    natural = new int[columns.size()];
    for (int i = 0; i < natural.length; i++) {
      natural[i] = Math.max(1, SafeText.width(SafeText.line(columns.get(i).name())));
      for (List<@Nullable Object> row : sample) {
        natural[i] =
            Math.max(
                natural[i], SafeText.width(View.text(row.get(i), columns.get(i).type(), zone)));
      }
    }
    widths = fitsScreen() ? fitted() : capped(natural.length, MOST_PADDING);
  }

  private boolean fitsScreen() {
    return screenWidth < Integer.MAX_VALUE;
  }

  private int[] fitted() {
    int shown = 1;
    while (shown < natural.length && lineWidth(capped(shown + 1, LEAST_CUT_WIDTH)) <= screenWidth) {
      shown++;
    }
    int cap = screenWidth;
    while (cap > 1 && lineWidth(capped(shown, cap)) > screenWidth) {
      cap--;
    }
    return capped(shown, cap);
  }

  /** Numbers are never cut, since a part of one reads as another. */
  private int[] capped(int count, int cap) {
    int[] capped = new int[count];
    Arrays.setAll(
        capped,
        i -> isNumber(i) ? Math.min(natural[i], Math.max(cap, 41)) : Math.min(natural[i], cap));
    return capped;
  }

  private static long lineWidth(int[] widths) {
    return 1 + Arrays.stream(widths).mapToLong(width -> width + 3L).sum();
  }

  private boolean isNumber(int column) {
    return columns.get(column).type().isNumeric();
  }

  boolean showsEverything() {
    return !fitsScreen() || Arrays.equals(widths, natural);
  }

  @Override
  public void begin(Writer out) throws IOException {
    out.write(
        rule("┌", "┬", "┐")
            + line(i -> SafeText.line(columns.get(i).name()))
            + rule("├", "┼", "┤"));
  }

  @Override
  public void row(List<@Nullable Object> values, Writer out) throws IOException {
    out.write(line(i -> View.text(values.get(i), columns.get(i).type(), zone)));
  }

  @Override
  public void end(Writer out) throws IOException {
    out.write(rule("└", "┴", "┘"));
    if (widths.length < columns.size()) {
      String hidden =
          columns.stream().skip(widths.length).map(Field::name).collect(Collectors.joining(", "));
      String note =
          Quantities.count(columns.size() - widths.length, "more column")
              + " in .format vertical: "
              + hidden;
      out.write(SafeText.cut(SafeText.line(note), screenWidth) + "\n");
    }
  }

  private String line(IntFunction<String> cells) {
    StringBuilder line = new StringBuilder("│");
    for (int i = 0; i < widths.length; i++) {
      String cell =
          fitsScreen() && !isNumber(i)
              ? SafeText.shorten(cells.apply(i), widths[i])
              : cells.apply(i);
      String padding = " ".repeat(Math.max(0, widths[i] - SafeText.width(cell)));
      line.append(' ')
          .append(isNumber(i) ? padding : cell)
          .append(isNumber(i) ? cell : padding)
          .append(" │");
    }
    return line.append('\n').toString();
  }

  private String rule(String left, String middle, String right) {
    StringJoiner rule = new StringJoiner(middle, left, right + "\n");
    for (int width : widths) {
      rule.add("─".repeat(width + 2));
    }
    return rule.toString();
  }
}
