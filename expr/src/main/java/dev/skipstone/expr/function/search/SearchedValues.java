package dev.skipstone.expr.function.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.value.VariantJson;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.VariantTexts;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks the strings, UUIDs and whole numbers within a value, as text. Keys are not among them. */
public final class SearchedValues {
  /** Sees each text. */
  public interface Visitor {
    /** Returns true to end the walk. */
    boolean visit(byte[] text, int start, int end);

    default boolean wantsNumbers() {
      return true;
    }

    /** Whether it also gets a variant's binary values, as a cast to text spells them. */
    default boolean wantsBinaries() {
      return false;
    }
  }

  private final Visitor visitor;

  /** The way to the present value, if anyone wants to know it. */
  private final @Nullable List<VariantPath.Step> trail;

  public SearchedValues(Visitor visitor) {
    this(visitor, null);
  }

  private SearchedValues(Visitor visitor, @Nullable List<VariantPath.Step> trail) {
    this.visitor = visitor;
    this.trail = trail;
  }

  /** Whether a value of this type can hold anything to search. */
  public static boolean occurIn(DataType type, boolean withNumbers) {
    if (type instanceof DataType.MapOf map) {
      return occurIn(map.value(), withNumbers);
    }
    return type == Primitive.VARCHAR
        || type == Primitive.UUID
        || type == Primitive.VARIANT
        || (withNumbers && isWholeNumber(type))
        || type.children().stream().anyMatch(field -> occurIn(field.type(), withNumbers));
  }

  /** Visits every text, and tells the path of each that the visitor accepts, as SQL writes it. */
  public static void forEachPath(
      Visitor visitor, Vector values, int row, DataType type, Consumer<String> action) {
    List<VariantPath.Step> trail = new ArrayList<>();
    Visitor noting =
        new Visitor() {
          @Override
          public boolean visit(byte[] text, int start, int end) {
            if (visitor.visit(text, start, end)) {
              action.accept(spell(trail));
            }
            return false;
          }

          @Override
          public boolean wantsNumbers() {
            return visitor.wantsNumbers();
          }
        };
    new SearchedValues(noting, trail).walk(values, row, type);
  }

  private static String spell(List<VariantPath.Step> trail) {
    StringBuilder path = new StringBuilder();
    trail.forEach(path::append);
    return path.substring(path.indexOf(".") == 0 ? 1 : 0);
  }

  /** Returns whether the visitor ended the walk. */
  public boolean walk(Vector values, int row, DataType type) {
    if (values.isNull(row)) {
      return false;
    }
    FlatVector flat = values.flat();
    int at = values.flatRow(row);
    if (type == Primitive.VARCHAR) {
      BytesVector strings = (BytesVector) flat;
      return visitor.visit(strings.data(), strings.starts()[at], strings.ends()[at]);
    }
    if (type == Primitive.VARIANT) {
      BytesVector variants = (BytesVector) flat;
      int keys = variants.starts()[at];
      return walkVariant(variants.data(), keys, VariantKeys.end(variants.data(), keys));
    }
    if (flat instanceof StructVector struct) {
      return walkFields(struct, at, type);
    }
    if (flat instanceof ListVector list) {
      return type instanceof DataType.MapOf map
          ? walkEntries(list, at, map)
          : walkElements(list, at, ((DataType.ListOf) type).element());
    }
    return (type == Primitive.UUID || (visitor.wantsNumbers() && isWholeNumber(type)))
        && visit(ValueText.format(flat.get(at), type, ZoneOffset.UTC));
  }

  private boolean walkFields(StructVector struct, int row, DataType type) {
    for (int i = 0; i < struct.fields().size(); i++) {
      if (trail != null) {
        trail.add(key(type.children().get(i).name()));
      }
      if (leave(walk(struct.fields().get(i), row, type.children().get(i).type()))) {
        return true;
      }
    }
    return false;
  }

  private boolean walkElements(ListVector list, int row, DataType element) {
    for (int i = list.offsets()[row]; i < list.offsets()[row + 1]; i++) {
      if (trail != null) {
        trail.add(new VariantPath.Index(i - list.offsets()[row]));
      }
      if (leave(walk(list.elements(), i, element))) {
        return true;
      }
    }
    return false;
  }

  private boolean walkEntries(ListVector map, int row, DataType.MapOf type) {
    List<Vector> parts = ((StructVector) map.elements().flat()).fields();
    for (int i = map.offsets()[row]; i < map.offsets()[row + 1]; i++) {
      int entry = map.elements().flatRow(i);
      if (trail != null) {
        trail.add(key(ValueText.format(parts.get(0).get(entry), type.key(), ZoneOffset.UTC)));
      }
      if (leave(walk(parts.get(1), entry, type.value()))) {
        return true;
      }
    }
    return false;
  }

  private boolean walkVariant(byte[] data, int keys, int at) {
    VariantKind kind = VariantValues.kind(data, at);
    if (kind == VariantKind.STRING) {
      return visitor.visit(data, VariantValues.contentStart(data, at), VariantValues.end(data, at));
    }
    if (!kind.isContainer()) {
      return isWanted(kind, data, at) && visit(VariantJson.scalarText(data, at, ZoneOffset.UTC));
    }
    for (int i = 0, size = VariantValues.size(data, at); i < size; i++) {
      if (trail != null) {
        trail.add(
            kind == VariantKind.ARRAY
                ? new VariantPath.Index(i)
                : key(VariantKeys.key(data, keys, VariantValues.keyId(data, at, i))));
      }
      if (leave(walkVariant(data, keys, VariantValues.member(data, at, i)))) {
        return true;
      }
    }
    return false;
  }

  private boolean isWanted(VariantKind kind, byte[] data, int at) {
    return kind == VariantKind.BINARY
        ? visitor.wantsBinaries()
        : VariantTexts.isSearched(data, at) && (kind == VariantKind.UUID || visitor.wantsNumbers());
  }

  private boolean visit(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return visitor.visit(bytes, 0, bytes.length);
  }

  private boolean leave(boolean hasEnded) {
    if (trail != null) {
      trail.remove(trail.size() - 1);
    }
    return hasEnded;
  }

  private static VariantPath.Step key(String name) {
    return new VariantPath.Key(Bytes.of(name));
  }

  private static boolean isWholeNumber(DataType type) {
    return type.isInteger() || (type instanceof DataType.Decimal decimal && decimal.scale() == 0);
  }
}
