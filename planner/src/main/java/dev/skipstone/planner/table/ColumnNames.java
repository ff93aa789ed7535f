package dev.skipstone.planner.table;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.Spelling;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.StoredField;
import java.util.ArrayList;
import java.util.List;

/** Finds a table's columns and nested fields by the names that users type. */
public final class ColumnNames {
  private ColumnNames() {}

  /** Names match in any case. An unknown one is an error that suggests the nearest. */
  public static ColumnPath resolve(Snapshot table, List<String> names) {
    List<StoredField> path = new ArrayList<>();
    List<StoredField> level = table.columns();
    for (String name : names) {
      int index =
          new DataType.Struct(level.stream().map(StoredField::field).toList()).indexOf(name);
      if (index < 0) {
        String typed = String.join(".", names);
        throw ErrorCode.UNKNOWN_COLUMN.error(
            "The table %s has no column %s.%s",
            table.location(),
            typed,
            Spelling.suggest(typed, all(table).stream().map(ColumnPath::toString).toList()));
      }
      StoredField field = level.get(index);
      path.add(field);
      level = field.type() instanceof DataType.Struct ? field.children() : List.of();
    }
    return new ColumnPath(path);
  }

  /** Every column, each followed by the fields of its structs. */
  public static List<ColumnPath> all(Snapshot table) {
    List<ColumnPath> paths = new ArrayList<>();
    table.columns().forEach(column -> collect(ColumnPath.of(column), paths));
    return paths;
  }

  private static void collect(ColumnPath path, List<ColumnPath> into) {
    into.add(path);
    for (int i = 0;
        path.type() instanceof DataType.Struct && i < path.last().children().size();
        i++) {
      collect(path.child(i), into);
    }
  }
}
