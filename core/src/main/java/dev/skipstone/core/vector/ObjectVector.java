package dev.skipstone.core.vector;

import dev.skipstone.io.type.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Values of {@link Layout#OBJECT}. While all are small they are <b>packed</b>: held as longs in the
 * same order, on which the loops for integers run. See {@link Packing}.
 */
public final class ObjectVector extends FlatVector {
  private static final Object[] NO_VALUES = {};

  /** The slot of a null may hold null. */
  final Object[] values;

  private final @Nullable LongVector words;
  private final Packing packing;

  public ObjectVector(Object[] values, boolean @Nullable [] nulls, int size) {
    super(nulls, size);
    this.values = values;
    this.words = null;
    this.packing = Packing.ELAPSED;
  }

  /** Each word that is not null must be one that {@link Packing#holds}. */
  public ObjectVector(LongVector words, Packing packing) {
    super(words.nulls(), words.size());
    this.values = NO_VALUES;
    this.words = words;
    this.packing = packing;
  }

  /** A column's rows as longs if it is packed, and otherwise the column itself. */
  public static Vector wordsOf(Vector column) {
    if (!(column.flat() instanceof ObjectVector objects) || objects.words == null) {
      return column;
    }
    return column instanceof DictionaryVector encoded
        ? new DictionaryVector(encoded.ids(), objects.words, column.size())
        : objects.words;
  }

  /** Null unless it is packed. */
  public @Nullable LongVector words() {
    return words;
  }

  /** What the {@link #words} stand for. */
  public Packing packing() {
    return packing;
  }

  @Override
  Object box(int row) {
    return words == null ? values[row] : packing.unpack(words.values()[row]);
  }
}
