package dev.skipstone.planner.index;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.table.ColumnNames;
import dev.skipstone.planner.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What an index may be about: every column and field, also within lists and maps. A path through
 * one of those stands for all of a row's values there, as {@code observables.element.value} does.
 */
public final class IndexableColumns {
  private IndexableColumns() {}

  /** The paths that end in single values. */
  public static List<ColumnPath> all(Snapshot table) {
    return table.columns().stream()
        .map(ColumnPath::of)
        .flatMap(IndexableColumns::leavesOf)
        .toList();
  }

  /**
   * A list's step to its {@code element} may be left out, and so may a map's to its {@code value}.
   */
  public static ColumnPath resolve(Snapshot table, List<String> names) {
    List<StoredField> path = new ArrayList<>();
    List<StoredField> level = table.columns();
    for (int next = 0; next < names.size() || isInList(path); ) {
      if (!path.isEmpty() && path.get(path.size() - 1).type() == DataType.Primitive.VARIANT) {
        return ColumnNames.inVariant(path, names.subList(next, names.size()));
      }
      String name = next < names.size() ? names.get(next) : "";
      StoredField field =
          isInList(path) ? level.get(level.size() - 1) : ColumnNames.find(level, name);
      if (field == null) {
        throw ColumnNames.unknown(names, all(table));
      }
      // With no names to spare, "value" after a map of structs is the field of that name.
      boolean isLeftOut =
          isInList(path)
              && (!field.name().equalsIgnoreCase(name)
                  || (next + 1 == names.size() && field.type() instanceof DataType.Struct));
      next += isLeftOut ? 0 : 1;
      path.add(field);
      level = field.children();
    }
    return new ColumnPath(path);
  }

  /** What a segment records of its column. One that says otherwise is of no use. */
  public static String typeOf(ColumnPath column) {
    return column.type().isNested() ? SearchScopes.signatureOf(column) : column.type().toString();
  }

  /** From a list to its elements, or from a map to its values. */
  public static ColumnPath elementsOf(ColumnPath repeated) {
    return repeated.child(repeated.last().children().size() - 1);
  }

  /** Whether a row may have many values there. */
  public static boolean isRepeated(ColumnPath path) {
    return path.fields().stream().anyMatch(field -> field.type() instanceof DataType.Repeated);
  }

  private static boolean isInList(List<StoredField> path) {
    return !path.isEmpty() && path.get(path.size() - 1).type() instanceof DataType.Repeated;
  }

  private static Stream<ColumnPath> leavesOf(ColumnPath path) {
    if (path.type() instanceof DataType.Struct struct) {
      return IntStream.range(0, struct.children().size())
          .mapToObj(path::child)
          .flatMap(IndexableColumns::leavesOf);
    }
    return path.type() instanceof DataType.Repeated ? leavesOf(elementsOf(path)) : Stream.of(path);
  }
}
