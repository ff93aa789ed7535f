package dev.skipstone.core.vector;

import dev.skipstone.core.memory.Heap;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds an {@link ObjectVector}, which is packed until a value comes that cannot be. */
public final class ObjectBuilder extends VectorBuilder {
  private final Packing packing;
  private long[] words = new long[0];
  private Object[] values = new Object[0];
  private boolean isPacked = true;

  ObjectBuilder(Packing packing) {
    this.packing = packing;
  }

  /** Appends the value of a word that {@link Packing#holds}. */
  public void appendWord(long word) {
    reserve(1);
    if (isPacked) {
      words[size++] = word;
    } else {
      values[size++] = packing.unpack(word);
    }
  }

  @Override
  public ObjectVector build() {
    return isPacked
        ? new ObjectVector(new LongVector(words, nulls(), size), packing)
        : new ObjectVector(values, nulls(), size);
  }

  @Override
  public void clear() {
    super.clear();
    if (!isPacked) {
      words = new long[values.length];
      values = new Object[0];
      isPacked = true;
    }
  }

  @Override
  public long retainedBytes() {
    return isPacked ? 9L * words.length : 5L * values.length + 64L * size;
  }

  @Override
  void resize(int capacity) {
    if (isPacked) {
      words = Arrays.copyOf(words, capacity);
    } else {
      values = Arrays.copyOf(values, capacity);
    }
  }

  @Override
  void appendBoxed(Object value) {
    long word = isPacked ? packing.pack(value) : Packing.NONE;
    if (word != Packing.NONE) {
      appendWord(word);
    } else {
      unpack();
      reserve(1);
      values[size++] = value;
    }
  }

  @Override
  void appendFlat(FlatVector source, int row) {
    LongVector packed = wordsOf(source);
    if (packed != null) {
      appendWord(packed.values()[row]);
    } else {
      appendBoxed(source.box(row));
    }
  }

  @Override
  void copy(FlatVector source, int[] rows, int from, int count) {
    LongVector packed = wordsOf(source);
    if (packed != null && isPacked) {
      LongBuilder.pick(packed.values(), rows, from, count, words, size);
      return;
    }
    unpack();
    for (int i = 0; i < count; i++) {
      values[size + i] = source.box(rows[from + i]);
    }
  }

  private @Nullable LongVector wordsOf(FlatVector source) {
    ObjectVector objects = (ObjectVector) source;
    return objects.packing().scale() == packing.scale() ? objects.words() : null;
  }

  private void unpack() {
    if (isPacked) {
      Heap.requireRoom(4L * words.length + 64L * size, "wide decimals or intervals");
      values = new Object[words.length];
      for (int row = 0; row < size; row++) {
        values[row] = packing.unpack(words[row]);
      }
      words = new long[0];
      isPacked = false;
    }
  }
}
