package dev.skipstone.scan.block;

import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Packing;
import dev.skipstone.core.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Integers, dates, times and decimals. */
final class IntegerBlock extends Block {
  final PackedLongs values;
  final NullBits nulls;

  /** What the values stand for, if they are those of a wide type. */
  final @Nullable Packing packing;

  IntegerBlock(LongVector source, int size, @Nullable Packing packing, BlockBuffers buffers) {
    super(size);
    this.packing = packing;
    nulls = NullBits.of(source, size);
    long[] slots = source.values();
    if (nulls.count > 0) {
      slots = buffers.longs(size);
      System.arraycopy(source.values(), 0, slots, 0, size);
      nulls.cover(slots);
    }
    values = PackedLongs.of(slots, size, buffers);
  }

  /** No fewer than the distinct values. */
  int mostDistinct() {
    return (int) Math.min(values.codeCount, 1L << Math.min(Integer.SIZE, values.width));
  }

  @Override
  public long retainedBytes() {
    return values.retainedBytes() + nulls.retainedBytes();
  }

  @Override
  public Vector read(int[] rows, int count, BlockBuffers buffers) {
    long[] longs = buffers.longs(count);
    values.read(rows, count, longs, buffers);
    LongVector words = new LongVector(longs, nulls.read(rows, count, buffers), count);
    return packing == null ? words : new ObjectVector(words, packing);
  }
}
