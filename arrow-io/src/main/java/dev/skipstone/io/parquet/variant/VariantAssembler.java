package dev.skipstone.io.parquet.variant;

import dev.skipstone.core.variant.KeyPositions;
import dev.skipstone.core.variant.VariantBuilder;
import dev.skipstone.core.variant.VariantCheck;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.VariantEncoder;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.type.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts shredded variants together again, and checks the bytes that a file gave. For one thread. */
public final class VariantAssembler {
  public static final String METADATA = "metadata";
  public static final String VALUE = "value";
  public static final String TYPED = "typed_value";

  private final Function<MalformedException, RuntimeException> damaged;
  private final VariantBuilder builder = new VariantBuilder();
  private final BytesBuilder out = new BytesBuilder();
  private final int metadata;
  private final Group root;
  private byte[] keys = VariantKeys.NONE;
  private int keysAt;

  /** A group of value and typed_value, either of which the file may lack. */
  private final class Group {
    final int value;
    final int typed;
    final DataType type;
    final List<Group> members = new ArrayList<>();
    final KeyPositions shredded;

    Group(DataType group) {
      List<String> names = group.children().stream().map(Field::name).toList();
      value = names.indexOf(VALUE);
      typed = names.indexOf(TYPED);
      if ((value < 0 && typed < 0)
          || (value >= 0 && group.children().get(value).type().layout() != Layout.BYTES)) {
        throw malformed("a group of it has neither a binary value nor a typed_value");
      }
      type = typed < 0 ? DataType.Primitive.NULL : group.children().get(typed).type();
      type.children().forEach(member -> members.add(new Group(member.type())));
      shredded = new KeyPositions(type.children().stream().map(Field::name).toList());
    }

    @Nullable Vector part(int index, Vector groups, int row) {
      Vector part = index < 0 ? null : ((StructVector) groups).fields().get(index);
      return part == null || part.isNull(row) ? null : part;
    }

    boolean isPresent(Vector groups, int row) {
      return part(typed, groups, row) != null || part(value, groups, row) != null;
    }

    void append(Vector groups, int row) {
      Vector typedValues = part(typed, groups, row);
      Vector rest = part(value, groups, row);
      byte[] data = rest == null ? keys : ((BytesVector) rest.flat()).data();
      int at = rest == null ? -1 : checkedValue(rest, row);
      if (typedValues == null && rest == null) {
        builder.appendNull();
      } else if (typedValues == null) {
        builder.append(keys, keysAt, data, at);
      } else if (rest != null
          && !(typedValues instanceof StructVector
              && VariantValues.kind(data, at) == VariantKind.OBJECT)) {
        throw malformed("it has both a value and a typed_value");
      } else if (typedValues instanceof StructVector object) {
        builder.begin();
        for (int i = 0; i < members.size(); i++) {
          if (members.get(i).isPresent(object.fields().get(i), row)) {
            builder.field(builder.key(type.children().get(i).name()));
            members.get(i).append(object.fields().get(i), row);
          }
        }
        if (rest != null) {
          builder.appendFields(keys, keysAt, data, at, shredded);
        }
        builder.endObject();
      } else if (typedValues instanceof ListVector array) {
        builder.begin();
        for (int i = array.offsets()[row]; i < array.offsets()[row + 1]; i++) {
          members.get(0).append(array.elements(), i);
        }
        builder.endArray();
      } else {
        VariantEncoder.append(typedValues, row, type, builder);
      }
    }
  }

  /** For a variant's group, or that of a shredded field within one. */
  public VariantAssembler(
      DataType.Struct group, Function<MalformedException, RuntimeException> damaged) {
    this.damaged = damaged;
    this.metadata = group.indexOf(METADATA);
    this.root = new Group(group);
  }

  /** The variants of whole groups, valid until the next call. */
  public Vector assemble(Vector groups) {
    return assemble(groups, ((StructVector) groups).fields().get(metadata));
  }

  /** The same, with their metadata apart. A field that has neither part is missing, and so NULL. */
  public Vector assemble(Vector groups, Vector metadatas) {
    out.clear();
    for (int row = 0; row < groups.size(); row++) {
      if (groups.isNull(row) || (metadata < 0 && !root.isPresent(groups, row))) {
        out.appendNull();
        continue;
      }
      useMetadata(metadatas, row);
      Vector whole =
          root.part(root.typed, groups, row) == null ? root.part(root.value, groups, row) : null;
      byte[] data = whole == null ? keys : ((BytesVector) whole.flat()).data();
      int at = whole == null ? -1 : checkedValue(whole, row);
      if (whole == null || !VariantValues.isSorted(keys, keysAt, data, at)) {
        root.append(groups, row);
        out.appendVariant(builder);
      } else {
        out.appendBytes(keys, keysAt, VariantKeys.end(keys, keysAt));
        out.extend(data, at, VariantValues.end(data, at));
      }
    }
    return out.build();
  }

  /** Checks a row's metadata, and makes it the one that values are read with. */
  public void useMetadata(Vector metadatas, int row) {
    BytesVector flat = (BytesVector) metadatas.flat();
    int entry = metadatas.flatRow(row);
    keys = flat.data();
    keysAt = flat.starts()[entry];
    if (flat.isNull(entry) || !VariantCheck.isMetadata(keys, keysAt, flat.ends()[entry])) {
      throw malformed("its metadata is not that of version 1");
    }
  }

  /** Where a row's value starts in its vector's bytes, once it is known to be well formed. */
  public int checkedValue(Vector values, int row) {
    BytesVector flat = (BytesVector) values.flat();
    int entry = values.flatRow(row);
    if (!VariantCheck.isValue(
        flat.data(), flat.starts()[entry], flat.ends()[entry], VariantKeys.count(keys, keysAt))) {
      throw damaged.apply(malformedValue());
    }
    return flat.starts()[entry];
  }

  public static MalformedException malformedValue() {
    return new MalformedException("it holds a VARIANT, and its value is malformed");
  }

  private RuntimeException malformed(String problem) {
    return damaged.apply(new MalformedException("it holds a VARIANT, and %s", problem));
  }
}
