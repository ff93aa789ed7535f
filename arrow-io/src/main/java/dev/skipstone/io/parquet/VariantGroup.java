package dev.skipstone.io.parquet;

import static dev.skipstone.io.parquet.variant.VariantAssembler.METADATA;
import static dev.skipstone.io.parquet.variant.VariantAssembler.TYPED;
import static dev.skipstone.io.parquet.variant.VariantAssembler.VALUE;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.variant.VariantCheck;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.schema.FieldProjection;
import dev.skipstone.io.parquet.schema.SchemaNode;
import dev.skipstone.io.parquet.variant.VariantAssembler;
import dev.skipstone.io.type.DataType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The group of columns in which a file stores a variant, or one shredded path of it.
 *
 * @param way the nodes from the variant's own group down to this one
 */
record VariantGroup(ParquetFile file, ColumnPath variant, List<SchemaNode> way) {
  /** The deepest on a path, or null if the file lacks the variant. */
  static @Nullable VariantGroup on(VariantPath path, ColumnPath variant, ParquetFile file) {
    if (!(file.source().footer().column(variant, file.path()).projection()
        instanceof FieldProjection.Variant stored)) {
      return null;
    }
    VariantGroup group = new VariantGroup(file, variant, List.of(stored.parts().node()));
    for (VariantPath.Step step : path.steps()) {
      SchemaNode object = group.object();
      SchemaNode field =
          step instanceof VariantPath.Key key && object != null
              ? object.child(key.name().toString())
              : null;
      if (object == null || field == null) {
        break;
      }
      group = group.below(object, field);
    }
    return group;
  }

  SchemaNode node() {
    return way.get(way.size() - 1);
  }

  int depth() {
    return way.size() / 2;
  }

  /** Its typed_value, if it has one. */
  @Nullable SchemaNode typed() {
    return node().child(TYPED);
  }

  /** The same, if that is of objects. */
  @Nullable SchemaNode object() {
    SchemaNode typed = typed();
    return typed != null && typed.type() instanceof DataType.Struct ? typed : null;
  }

  /** The same, if that is of scalars. */
  @Nullable SchemaNode scalars() {
    SchemaNode typed = typed();
    return typed != null && typed.leaf() != null ? typed : null;
  }

  boolean hasTypedArrays() {
    return typed() != null && object() == null && scalars() == null;
  }

  List<VariantGroup> fields() {
    SchemaNode object = object();
    return object == null
        ? List.of()
        : object.children().stream().map(field -> below(object, field)).toList();
  }

  /** This group and all below it. */
  Stream<VariantGroup> all() {
    return Stream.concat(Stream.of(this), fields().stream().flatMap(VariantGroup::all));
  }

  /** The variant's view at this group's path. */
  ColumnPath viewed(VariantView view) {
    String[] keys = new String[depth()];
    Arrays.setAll(keys, i -> way.get(2 * i + 2).name());
    return variant.viewed(view.at(VariantPath.of(keys)));
  }

  ParquetColumn metadata() {
    return new VariantGroup(file, variant, way.subList(0, 1)).member(way.get(0).child(METADATA));
  }

  ParquetColumn untyped() {
    return member(node().child(VALUE));
  }

  /** One of its columns; nulls for none. */
  ParquetColumn member(@Nullable SchemaNode member) {
    return member == null ? file.nulls(DataType.Primitive.BLOB) : below(member).whole();
  }

  /** All its columns, as a struct. */
  ParquetColumn whole() {
    Deque<StoredField> fields = new ArrayDeque<>(List.of(node().asStored()));
    for (int i = way.size() - 2; i >= 0; i--) {
      fields.push(way.get(i).storedAs(List.of(fields.element())));
    }
    for (int i = variant.fields().size() - 2; i >= 0; i--) {
      fields.push(variant.fields().get(i));
    }
    return file.stored(new ColumnPath(List.copyOf(fields)));
  }

  /** Reports what is malformed in a row group as damage to the file. */
  VariantAssembler assembler(int rowGroup) {
    return new VariantAssembler(
        (DataType.Struct) node().asStored().type(), problem -> damaged(rowGroup, problem));
  }

  /** Where an untyped value starts, once it is known to be well formed but for its keys. */
  int checked(BytesVector values, int entry, int rowGroup) {
    int start = values.starts()[entry];
    if (!VariantCheck.isValue(values.data(), start, values.ends()[entry], Integer.MAX_VALUE)) {
      throw damaged(rowGroup, VariantAssembler.malformedValue());
    }
    return start;
  }

  Bounds unknownBounds(DataType type) {
    Bounds.Builder bounds = new Bounds.Builder(type);
    IntStream.range(0, file.rowGroupCount()).forEach(rowGroup -> bounds.addUnknown());
    return bounds.build();
  }

  private RuntimeException damaged(int rowGroup, MalformedException problem) {
    return file.source().damaged(node().firstLeaf(), "row group " + rowGroup, problem);
  }

  private VariantGroup below(SchemaNode... nodes) {
    return new VariantGroup(file, variant, Stream.concat(way.stream(), Stream.of(nodes)).toList());
  }
}
