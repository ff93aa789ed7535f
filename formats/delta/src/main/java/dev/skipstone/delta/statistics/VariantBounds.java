package dev.skipstone.delta.statistics;

import dev.skipstone.core.value.Order;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.variant.VariantBuilder;
import dev.skipstone.core.variant.VariantCheck;
import dev.skipstone.core.variant.VariantValues;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.parquet.variant.TypedView;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.planner.table.BoundWidening;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The minima or maxima of a variant's paths as the log holds them: in Z85, a variant object with
 * keys such as {@code $['a']['b']}. A path has bounds only if all its values in the file have one
 * type.
 */
public final class VariantBounds {
  /** Writers need not agree on how other characters are escaped. */
  private static final Pattern PLAIN_KEY = Pattern.compile("[^'\\\\\\p{Cntrl}]+");

  private final VariantPath key;
  private final TypedView texts;
  private final TypedView integers;

  private VariantBounds(String key, VariantView view) {
    this.key = VariantPath.of(key);
    this.texts = new TypedView(Primitive.VARCHAR, view);
    this.integers = new TypedView(Primitive.BIGINT, view);
  }

  /** What reads the bounds of a view, or null if the log can have none. */
  static @Nullable VariantBounds of(VariantView view) {
    List<String> keys =
        view.path().steps().stream()
            .map(step -> step instanceof VariantPath.Key key ? key.name().toString() : "")
            .toList();
    String key = keyOf(keys);
    return key == null || view.mode().listsTexts() ? null : new VariantBounds(key, view);
  }

  /** The name of a path's bounds, or null if it is safer without any. */
  public static @Nullable String keyOf(List<String> keys) {
    return keys.stream().allMatch(PLAIN_KEY.asMatchPredicate())
        ? keys.stream().map(key -> "['" + key + "']").collect(Collectors.joining("", "$", ""))
        : null;
  }

  /** Takes strings and longs by their {@link #keyOf}. */
  public static String encode(Map<String, Object> bounds) {
    VariantBuilder object = new VariantBuilder();
    object.begin();
    bounds.forEach(
        (key, bound) -> {
          object.field(object.key(key));
          if (bound instanceof Long number) {
            object.appendLong(number);
          } else {
            object.appendString((String) bound);
          }
        });
    object.endObject();
    byte[] bytes = object.build();
    return Base85Codec.encodeBytes(Arrays.copyOf(bytes, (bytes.length + 3) / 4 * 4));
  }

  /** Adds one file's zone. */
  void add(@Nullable String minima, @Nullable String maxima, Bounds.Builder out) {
    Object min = bound(minima, false);
    Object max = bound(maxima, true);
    if (min == null
        || max == null
        || min.getClass() != max.getClass()
        || Order.compare(min, max) > 0) {
      out.addUnknown();
    } else {
      Bounds.Builder stored =
          new Bounds.Builder(min instanceof Long ? Primitive.BIGINT : Primitive.VARCHAR);
      (min instanceof Long ? integers : texts)
          .addBounds(stored.add(min, max, Bounds.UNKNOWN, false).build(), 0, out);
    }
  }

  private @Nullable Object bound(@Nullable String text, boolean isUpper) {
    byte[] data;
    try {
      data =
          text == null || text.length() % 5 != 0
              ? new byte[0]
              : Base85Codec.decodeAlignedBytes(text);
    } catch (IllegalArgumentException | IndexOutOfBoundsException notZ85) {
      return null;
    }
    int at = VariantCheck.startsWithVariant(data) ? key.find(data, 0) : VariantValues.ABSENT;
    if (at == VariantValues.ABSENT) {
      return null;
    }
    return switch (VariantValues.kind(data, at)) {
      case INTEGER -> VariantValues.asLong(data, at);
      case STRING -> BoundWidening.string(VariantValues.asString(data, at), isUpper);
      default -> null;
    };
  }
}
