package dev.skipstone.planner.index;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.expr.function.search.SearchedValues;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.table.Snapshot;
import java.util.Arrays;
import java.util.Locale;

/** The kinds of index. All but MINMAX map keys to the granules of rows that hold them. */
public enum IndexKind {
  BLOOMFILTER,
  TEXT,
  CIDR,
  MINMAX,
  SEARCH;

  public static IndexKind named(String name) {
    return Arrays.stream(values())
        .filter(kind -> kind.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "There is no %s index. The kinds are %s.", name, Arrays.toString(values())));
  }

  /** Whether it can hold values of this type. */
  public boolean accepts(DataType type) {
    return switch (this) {
      case SEARCH -> SearchedValues.occurIn(type, true);
      case TEXT, CIDR -> type == DataType.Primitive.VARCHAR;
      case BLOOMFILTER, MINMAX ->
          !type.isNested()
              && type != DataType.Primitive.INTERVAL
              && type != DataType.Primitive.VARIANT;
    };
  }

  /** What a user should name in place of a column that it does not accept. */
  public String insteadOf(DataType type) {
    return switch (this) {
      case SEARCH -> "a column with strings or whole numbers in it";
      case TEXT, CIDR -> type.isNested() ? "one of its fields" : "a VARCHAR column or field";
      case BLOOMFILTER, MINMAX ->
          type.isNested() ? "one of its fields" : "a column of another type";
    };
  }

  /** Whether it holds such values only as read as text or numbers: see {@link IndexedViews}. */
  public boolean needsViewOf(DataType type) {
    return this != SEARCH && type == DataType.Primitive.VARIANT;
  }

  /**
   * The id in the index's file names. It comes from the physical identity of the table and column,
   * so it survives a rename but not a drop.
   */
  public String idOf(Snapshot table, ColumnPath column) {
    StringBuilder identity = new StringBuilder(table.id());
    column
        .fields()
        .forEach(
            field ->
                identity.append('\0').append(field.storedName()).append('\0').append(field.id()));
    return prefix() + IndexFolder.digest(identity.toString());
  }

  String prefix() {
    return name().toLowerCase(Locale.ROOT) + "-";
  }
}
