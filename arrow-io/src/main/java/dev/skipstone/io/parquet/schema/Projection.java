package dev.skipstone.io.parquet.schema;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.StoredField;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a table's field is made from the leaves of one file. */
public sealed interface Projection {
  /** The file lacks the field, so it is null throughout. */
  record Absent(DataType type) implements Projection {}

  /** One leaf. */
  record Scalar(Conversion conversion) implements Projection {}

  /**
   * A struct, or a list or map with its element as the only member.
   *
   * @param witness a leaf to take the nulls and lengths from, if no member has one
   */
  record Nested(Node node, List<Projection> members, @Nullable Leaf witness)
      implements Projection {}

  /** Finds a column in the file at {@code file}, whose schema has this root. */
  static Projection of(ColumnPath path, Node root, LegacyCalendar calendar, String file) {
    Node node = root;
    for (StoredField field : path.fields()) {
      if (!(node.type() instanceof DataType.Struct)) {
        throw mismatch(node, "a struct", file);
      }
      node = node.find(field);
      if (node == null || node.type() == DataType.Primitive.NULL) {
        return new Absent(path.type());
      }
    }
    return of(path.last(), node, calendar, file);
  }

  private static Projection of(
      StoredField field, @Nullable Node node, LegacyCalendar calendar, String file) {
    DataType type = field.type();
    if (node == null || node.type() == DataType.Primitive.NULL) {
      return new Absent(type);
    }
    List<Projection> members = new ArrayList<>();
    if (type instanceof DataType.Struct && node.type() instanceof DataType.Struct) {
      for (StoredField child : field.children()) {
        members.add(of(child, node.find(child), calendar, file));
      }
    } else if (type instanceof DataType.ListOf && node.type() instanceof DataType.ListOf) {
      members.add(of(field.children().get(0), node.children().get(0), calendar, file));
    } else if (type instanceof DataType.MapOf && node.type() instanceof DataType.MapOf) {
      Node entry = node.children().get(0);
      members.add(
          nested(
              entry,
              List.of(
                  of(field.children().get(0), entry.children().get(0), calendar, file),
                  of(field.children().get(1), entry.children().get(1), calendar, file))));
    } else {
      Conversion conversion =
          node.leaf() == null ? null : Conversion.of(node.leaf(), type, calendar);
      if (conversion == null) {
        throw mismatch(node, type.toString(), file);
      }
      return new Scalar(conversion);
    }
    return nested(node, members);
  }

  private static Nested nested(Node node, List<Projection> members) {
    return new Nested(
        node,
        members,
        members.stream().allMatch(Absent.class::isInstance) ? node.firstLeaf() : null);
  }

  private static SkipstoneException mismatch(Node node, String expected, String file) {
    return ErrorCode.TYPE_MISMATCH.error(
        "Cannot read column '%s' of %s: the file holds %s, but the table expects %s. Rewrite the file with the table's type, or leave it out.",
        node.name(), file, node.type(), expected);
  }

  /** The leaves whose chunks are read. */
  default List<Leaf> leaves() {
    if (this instanceof Scalar scalar) {
      return List.of(scalar.conversion().leaf());
    }
    if (this instanceof Nested nested) {
      return nested.witness() != null
          ? List.of(nested.witness())
          : nested.members().stream().flatMap(member -> member.leaves().stream()).toList();
    }
    return List.of();
  }
}
