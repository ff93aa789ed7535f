package dev.skipstone.core.vector;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.Numbers;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.value.VariantJson;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.value.VariantView.Mode;
import dev.skipstone.core.variant.VariantBuilder;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects a view of one variant after another in a vector, for one thread. */
public final class VariantExtractor {
  private final VariantView view;
  private final DataType target;
  private final VectorBuilder out;
  private final VariantBuilder copy = new VariantBuilder();

  public VariantExtractor(VariantView view) {
    this.view = view;
    this.target = view.target();
    this.out = VectorBuilder.of(view.type());
  }

  /** Where the results go. The caller clears it, and may add to it. */
  public VectorBuilder out() {
    return out;
  }

  /** Whether a value of this kind can match a string, number or boolean. */
  public static boolean matches(VariantKind kind, DataType target) {
    return target.isNumeric()
        ? kind.isNumber()
        : kind == (target == Primitive.BOOLEAN ? VariantKind.BOOLEAN : VariantKind.STRING);
  }

  /** Adds the view of a vector's variant, which may be null. */
  public void add(Vector variants, int row) {
    if (variants.isNull(row)) {
      out.appendNull();
    } else {
      BytesVector flat = (BytesVector) variants.flat();
      add(flat.data(), flat.starts()[variants.flatRow(row)]);
    }
  }

  /** Adds the view of the variant whose metadata starts at {@code data[start]}. */
  public void add(byte[] data, int start) {
    add(data, start, data, VariantKeys.end(data, start));
  }

  /** Adds the view of the value at {@code data[root]}, with metadata at {@code keys[keysAt]}. */
  public void add(byte[] keys, int keysAt, byte[] data, int root) {
    int at = view.path().find(keys, keysAt, data, root);
    VariantKind kind = at == VariantValues.ABSENT ? null : VariantValues.kind(data, at);
    if (kind == null
        || (view.mode() != Mode.VALUE && kind == VariantKind.NULL)
        || (view.mode() == Mode.MATCH && !matches(kind, target))
        || (view.mode() == Mode.UNFIT && convert(kind, data, at) != null)) {
      out.appendNull();
    } else if (out instanceof ListBuilder lists) {
      VariantTexts texts = new VariantTexts((BytesBuilder) lists.elements());
      if (view.mode() == Mode.TEXTS) {
        texts.addAt(view.lookups(), keys, keysAt, data, at);
      } else if (view.mode() != Mode.SHARED_TEXTS) {
        texts.addScalars(data, at);
      }
      lists.endList();
    } else if (view.type() == Primitive.VARIANT) {
      copy.append(keys, keysAt, data, at);
      ((BytesBuilder) out).appendVariant(copy);
    } else if (target == Primitive.VARCHAR && kind == VariantKind.STRING) {
      ((BytesBuilder) out)
          .appendBytes(data, VariantValues.contentStart(data, at), VariantValues.end(data, at));
    } else if (target == Primitive.VARCHAR && kind.isContainer()) {
      ((BytesBuilder) out).appendString(VariantJson.format(keys, keysAt, data, at, ZoneOffset.UTC));
    } else {
      out.appendValue(convert(kind, data, at));
    }
  }

  private @Nullable Object convert(VariantKind kind, byte[] data, int at) {
    if (kind.isContainer()) {
      return null;
    }
    if (kind == VariantKind.INTEGER || (kind == VariantKind.BOOLEAN && target.isNumeric())) {
      long number = VariantValues.asLong(data, at);
      if (target.isInteger()) {
        return number >= Numbers.min(target) && number <= Numbers.max(target)
            ? (Object) number
            : null;
      }
      if (target == Primitive.DOUBLE) {
        return (double) number;
      }
      return fromText(kind, Long.toString(number));
    }
    if (kind == VariantKind.FLOAT && target == Primitive.DOUBLE) {
      return VariantValues.asDouble(data, at);
    }
    if (target == Primitive.BLOB && (kind == VariantKind.BINARY || kind == VariantKind.STRING)) {
      return new Bytes(
          Arrays.copyOfRange(
              data, VariantValues.contentStart(data, at), VariantValues.end(data, at)));
    }
    return fromText(kind, VariantJson.scalarText(data, at, view.zone()));
  }

  private @Nullable Object fromText(VariantKind kind, String text) {
    if (kind.isNumber() && target == Primitive.BOOLEAN) {
      return Double.parseDouble(text) == 0 ? 0L : 1L;
    }
    if (kind.isNumber() && !target.isNumeric() && target != Primitive.VARCHAR) {
      return null;
    }
    Object value = ValueText.tryParse(text, target, view.zone());
    boolean isRounded =
        view.mode() == Mode.MATCH
            && target.isInteger()
            && value instanceof Long whole
            && new BigDecimal(text).compareTo(BigDecimal.valueOf(whole)) != 0;
    return isRounded ? null : value;
  }
}
