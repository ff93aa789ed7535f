package dev.skipstone.planner.commit;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.Spelling;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.StoredField;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds a table's columns and struct fields by the names that statements and properties give. */
public final class ColumnPaths {
  private ColumnPaths() {}

  /** Every column and field that is no struct, in order. A list or map is one leaf. */
  public static List<ColumnPath> leaves(List<StoredField> columns) {
    return columns.stream().map(ColumnPath::of).flatMap(ColumnPaths::leavesOf).toList();
  }

  private static Stream<ColumnPath> leavesOf(ColumnPath path) {
    return path.type() instanceof DataType.Struct struct
        ? IntStream.range(0, struct.children().size())
            .mapToObj(path::child)
            .flatMap(ColumnPaths::leavesOf)
        : Stream.of(path);
  }

  /** Whether the path is the one with these names, in any case, or lies below it. */
  public static boolean startsWith(ColumnPath path, List<String> names) {
    return names.size() <= path.fields().size()
        && IntStream.range(0, names.size())
            .allMatch(i -> names.get(i).equalsIgnoreCase(path.fields().get(i).name()));
  }

  /** The column or field with these names, or else an error that suggests one. */
  public static ColumnPath find(List<StoredField> columns, List<String> names) {
    List<ColumnPath> leaves = leaves(columns);
    for (ColumnPath leaf : leaves) {
      if (startsWith(leaf, names)) {
        return new ColumnPath(leaf.fields().subList(0, names.size()));
      }
    }
    String typed = String.join(".", names);
    throw ErrorCode.UNKNOWN_COLUMN.error(
        "The table has no column %s.%s",
        typed, Spelling.suggest(typed, leaves.stream().map(ColumnPath::toString).toList()));
  }
}
