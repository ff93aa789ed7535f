package dev.skipstone.planner.index;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.table.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a search index covers: a column, a field, or the whole row. Its <i>parts</i> are the fields
 * within it that are not structs, and the index tells them apart.
 */
public final class SearchScopes {
  /** No real field has it. */
  private static final int ROW_ID = -2;

  private SearchScopes() {}

  /** A made-up struct of all the columns that the files store. */
  public static ColumnPath wholeRow(Snapshot table) {
    List<StoredField> stored =
        table.columns().stream()
            .filter(column -> !table.partitionColumns().contains(column))
            .toList();
    DataType type = new DataType.Struct(stored.stream().map(StoredField::field).toList());
    return ColumnPath.of(new StoredField("*", type, "*", ROW_ID, true, stored, Map.of()));
  }

  /** Every scope that a table has. */
  public static List<ColumnPath> all(Snapshot table) {
    ColumnPath row = wholeRow(table);
    return Stream.concat(Stream.of(row), membersOf(row).flatMap(SearchScopes::within)).toList();
  }

  /** Those that can hold anything to search, in the order of the schema. */
  public static List<ColumnPath> partsOf(ColumnPath scope) {
    return within(scope)
        .filter(path -> !isStruct(path) && IndexKind.SEARCH.accepts(path.type()))
        .toList();
  }

  /** The part that a path leads to or into; the path itself if it ends in a struct. */
  public static ColumnPath partAround(ColumnPath path) {
    List<StoredField> fields = path.variant().fields();
    int last = 0;
    while (last < fields.size() - 1 && fields.get(last).type() instanceof DataType.Struct) {
      last++;
    }
    return new ColumnPath(fields.subList(0, last + 1));
  }

  /**
   * Stands for the type of a nested scope: it changes with any field's identity, but not its name.
   */
  static String signatureOf(ColumnPath scope) {
    StringBuilder fields = new StringBuilder();
    describe(scope.last(), fields);
    return "nested " + IndexFolder.digest(fields.toString());
  }

  private static void describe(StoredField field, StringBuilder out) {
    out.append(field.storedName()).append('\0').append(field.id()).append('\0');
    out.append(field.fallbacks().names()).append('\0').append(field.fallbacks().value());
    out.append('\0')
        .append(field.type().isNested() ? field.type() instanceof DataType.MapOf : field.type());
    out.append('(');
    field.children().forEach(child -> describe(child, out));
    out.append(')');
  }

  private static Stream<ColumnPath> within(ColumnPath path) {
    return Stream.concat(Stream.of(path), membersOf(path).flatMap(SearchScopes::within));
  }

  private static Stream<ColumnPath> membersOf(ColumnPath path) {
    if (path.root().id() == ROW_ID) {
      return path.root().children().stream().map(ColumnPath::of);
    }
    return IntStream.range(0, isStruct(path) ? path.last().children().size() : 0)
        .mapToObj(path::child);
  }

  private static boolean isStruct(ColumnPath path) {
    return path.type() instanceof DataType.Struct;
  }
}
