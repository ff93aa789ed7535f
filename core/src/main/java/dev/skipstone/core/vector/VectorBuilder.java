package dev.skipstone.core.vector;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies values into a flat vector. It serves both to keep borrowed rows and, cleared for each
 * batch, as an operator's reusable output buffer.
 */
public abstract sealed class VectorBuilder
    permits LongBuilder, DoubleBuilder, BytesBuilder, ObjectBuilder, StructBuilder, ListBuilder {
  private boolean[] nulls = new boolean[0];
  private boolean hasNulls;
  private int[] translated = new int[0];
  private int capacity;
  private long mostBytes = Long.MAX_VALUE;
  private String purpose = "a column";
  int size;

  public static VectorBuilder of(DataType type) {
    return switch (type.layout()) {
      case LONG -> new LongBuilder();
      case DOUBLE -> new DoubleBuilder();
      case BYTES -> new BytesBuilder();
      case OBJECT -> new ObjectBuilder(Packing.of(type));
      case STRUCT -> new StructBuilder(type.children());
      case LIST -> new ListBuilder(((DataType.Repeated) type).element());
    };
  }

  /**
   * Makes it an error for any of the builder's arrays to outgrow this, before it is allocated.
   *
   * @param purpose for the message, such as "the results of repeat"
   */
  public void limitTo(long mostBytes, String purpose) {
    this.mostBytes = mostBytes;
    this.purpose = purpose;
  }

  public final int size() {
    return size;
  }

  public final void appendNull() {
    reserve(1);
    fillNull();
    markNulls()[size++] = true;
  }

  /** Appends a value boxed as {@link Layout} describes. */
  public final void appendValue(@Nullable Object value) {
    if (value == null) {
      appendNull();
    } else {
      appendBoxed(value);
    }
  }

  public final void append(Vector source, int row) {
    if (source.isNull(row)) {
      appendNull();
    } else {
      appendFlat(source.flat(), source.flatRow(row));
    }
  }

  public final void appendAll(Vector source) {
    append(source.flat(), source.flatRows(), 0, source.size());
  }

  /** Appends the rows {@code rows[from..from + count)} of the source, in that order. */
  public final void append(Vector source, int[] rows, int from, int count) {
    if (source instanceof DictionaryVector encoded) {
      if (translated.length < count) {
        translated = new int[count];
      }
      translate(encoded.ids(), rows, from, count);
      rows = translated;
      from = 0;
    }
    reserve(count);
    copy(source.flat(), rows, from, count);
    boolean[] sourceNulls = source.flat().nulls();
    if (sourceNulls != null && (hasNulls || anyNull(sourceNulls, rows, from, count))) {
      copyNulls(sourceNulls, rows, from, count, markNulls());
    }
    size += count;
  }

  private void translate(int[] ids, int[] rows, int from, int count) {
    for (int i = 0; i < count; i++) {
      translated[i] = ids[rows[from + i]];
    }
  }

  private void copyNulls(boolean[] source, int[] rows, int from, int count, boolean[] target) {
    for (int i = 0; i < count; i++) {
      target[size + i] = source[rows[from + i]];
    }
  }

  /** A view of the rows so far. Appending leaves it as it is; clearing does not. */
  public abstract FlatVector build();

  /** Forgets the rows and keeps the arrays. */
  public void clear() {
    if (hasNulls) {
      Arrays.fill(nulls, 0, size, false);
    }
    hasNulls = false;
    size = 0;
  }

  /** Roughly the heap that the builder holds. */
  public abstract long retainedBytes();

  final boolean @Nullable [] nulls() {
    return hasNulls ? nulls : null;
  }

  final void reserve(int more) {
    if (more > capacity - size) {
      growSlots((long) size + more);
    }
  }

  private void growSlots(long needed) {
    capacity = grow(capacity, needed, Long.BYTES, this::resize);
    if (hasNulls) {
      markNulls();
    }
  }

  /**
   * Has {@code resize} lengthen an array whose elements have this width, and returns the length.
   */
  final int grow(int length, long needed, int width, IntConsumer resize) {
    if (needed * width > mostBytes) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "Not enough memory for %s: one batch would take more than %d MB. Ask for shorter values, or raise memory_limit (and the JVM's -Xmx).",
          purpose, mostBytes >> 20);
    }
    int most = Integer.MAX_VALUE - 16;
    if (needed > most) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A column in memory would pass 2 GB. Narrow the query, or select shorter values.");
    }
    long ample = Math.min(mostBytes, Heap.grown((long) length * width)) / width;
    int grown = (int) Math.min(most, Math.max(needed, ample));
    Heap.allocate((long) grown * width, purpose, () -> resize.accept(grown));
    return grown;
  }

  private static boolean anyNull(boolean[] nulls, int[] rows, int from, int count) {
    for (int i = from; i < from + count; i++) {
      if (nulls[rows[i]]) {
        return true;
      }
    }
    return false;
  }

  private boolean[] markNulls() {
    hasNulls = true;
    if (nulls.length < capacity) {
      nulls = Arrays.copyOf(nulls, capacity);
    }
    return nulls;
  }

  abstract void resize(int capacity);

  /** Makes the reserved slot at {@code size} safe to read as a null's. */
  void fillNull() {}

  abstract void appendBoxed(Object value);

  abstract void appendFlat(FlatVector source, int row);

  /** Fills the reserved slots from {@code size} on, whether or not the rows are null. */
  abstract void copy(FlatVector source, int[] rows, int from, int count);
}
