package dev.skipstone.cli.output;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import dev.skipstone.sql.explain.Quantities;
import java.io.IOException;
import java.io.Writer;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One field to a line, nested ones under their dotted names. Nulls are left out, and long values
 * wrap.
 */
final class VerticalView implements View {
  private final List<Field> columns;
  private final ZoneId zone;
  private final int nameWidth;
  private final int valueWidth;
  private long number;

  VerticalView(List<Field> columns, ZoneId zone, int screenWidth) {
    this.columns = columns;
    this.zone = zone;
    this.nameWidth = widest(columns);
    this.valueWidth = Math.max(20, screenWidth - nameWidth - 3);
  }

  private static int widest(List<Field> fields) {
    int widest = 0;
    for (Field field : fields) {
      int below =
          field.type() instanceof DataType.Struct struct ? 1 + widest(struct.children()) : 0;
      widest = Math.max(widest, SafeText.width(SafeText.line(field.name())) + below);
    }
    return widest;
  }

  @Override
  public void row(List<@Nullable Object> values, Writer out) throws IOException {
    String title = "── row " + Quantities.count(++number) + " ";
    out.write(title + "─".repeat(Math.max(2, nameWidth + 23 - title.length())) + "\n");
    fields("", columns, values, out);
  }

  private void fields(String prefix, List<Field> fields, List<?> values, Writer out)
      throws IOException {
    for (int i = 0; i < fields.size(); i++) {
      String name = prefix + SafeText.line(fields.get(i).name());
      DataType type = fields.get(i).type();
      if (type instanceof DataType.Struct && values.get(i) instanceof List<?> members) {
        fields(name + ".", type.children(), members, out);
      } else if (values.get(i) != null) {
        field(name, View.text(values.get(i), type, zone), out);
      }
    }
  }

  private void field(String name, String value, Writer out) throws IOException {
    int from = 0;
    do {
      int to = SafeText.endWithin(value, from, valueWidth);
      String label = from == 0 ? name : "";
      out.write(
          label
              + " ".repeat(nameWidth - SafeText.width(label))
              + " │ "
              + value.substring(from, to)
              + "\n");
      from = to;
    } while (from < value.length());
  }
}
