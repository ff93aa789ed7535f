package dev.skipstone.scan.block;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.parquet.bloom.BloomFilter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Works out what a block can prove about its values: their bounds, and which it lacks. */
public final class BlockStatistics {
  /** Longer strings are cut, as bounds. */
  private static final int BOUND_BYTES = 40;

  private BlockStatistics() {}

  /**
   * The bounds of one block, in SQL's order, in which a NaN is a value like any other.
   *
   * @param nullCount as in {@link Bounds}
   */
  public record Zone(@Nullable Object min, @Nullable Object max, long nullCount) {}

  public static Zone zoneOf(Block block, BlockBuffers buffers) {
    if (block instanceof IntegerBlock integers && integers.packing == null) {
      return zone(integers.values.min, integers.values.max, integers.nulls.count, block);
    }
    Vector values = block.readAll(buffers);
    int nulls = values.mayHaveNulls() ? countNulls(values) : 0;
    int[] slots = slotsInUse(values);
    FlatVector flat = values.flat();
    if (slots.length == 0 || flat instanceof StructVector || flat instanceof ListVector) {
      return zone(null, null, nulls, block);
    }
    int least = slots[0];
    int greatest = slots[0];
    for (int slot : slots) {
      if (Rows.compare(flat, slot, flat, least) < 0) {
        least = slot;
      } else if (Rows.compare(flat, slot, flat, greatest) > 0) {
        greatest = slot;
      }
    }
    Object min = flat.get(least);
    Object max = flat.get(greatest);
    return zone(
        min instanceof Bytes low && low.length() > BOUND_BYTES ? cut(low) : min,
        max instanceof Bytes high && high.length() > BOUND_BYTES ? cut(high).pastPrefix() : max,
        nulls,
        block);
  }

  private static Zone zone(@Nullable Object min, @Nullable Object max, int nulls, Block block) {
    return nulls == block.size ? new Zone(null, null, Bounds.ALL_NULL) : new Zone(min, max, nulls);
  }

  private static Bytes cut(Bytes value) {
    return new Bytes(Arrays.copyOf(value.array(), BOUND_BYTES));
  }

  private static int countNulls(Vector values) {
    int count = 0;
    for (int row = 0; row < values.size(); row++) {
      count += values.isNull(row) ? 1 : 0;
    }
    return count;
  }

  /** Where the values that are not null lie in the flat vector, each entry of a dictionary once. */
  private static int[] slotsInUse(Vector values) {
    FlatVector flat = values.flat();
    byte[] isUsed = new byte[flat.size()];
    int[] rows = values.flatRows();
    for (int row = 0; row < values.size(); row++) {
      isUsed[rows[row]] = 1;
    }
    int[] slots = new int[values.size() + 1];
    int count = 0;
    for (int slot = 0; slot < isUsed.length; slot++) {
      slots[count] = slot;
      count += flat.isNull(slot) ? 0 : isUsed[slot];
    }
    return Arrays.copyOf(slots, count);
  }

  /**
   * A filter of a block's integers or strings, or null if it would not be small beside the block.
   */
  public static @Nullable BloomFilter filterOf(Block block, BlockBuffers buffers) {
    Vector values = block.readAll(buffers);
    FlatVector flat = values.flat();
    int[] slots = slotsInUse(values);
    int distinct = slots.length;
    long possible = values instanceof DictionaryVector ? flat.size() : Long.MAX_VALUE;
    if (block instanceof IntegerBlock integers) {
      distinct = Math.min(distinct, integers.mostDistinct());
      possible = integers.values.max - integers.values.min;
    }
    // A filter takes a byte for each value, and says little if most possible values are there.
    if (!(flat instanceof LongVector || flat instanceof BytesVector)
        || 5L * distinct > block.retainedBytes()
        || Long.compareUnsigned(possible, 2L * distinct) < 0) {
      return null;
    }
    BloomFilter filter = BloomFilter.ofSize(distinct);
    for (int slot : slots) {
      filter.add(
          flat instanceof BytesVector text
              ? BloomFilter.hashBytes(text.data(), text.starts()[slot], text.ends()[slot])
              : BloomFilter.hashLong(((LongVector) flat).values()[slot]));
    }
    return filter;
  }

  /** What a {@link #filterOf filter} knows a value by. */
  public static long hashOf(Object value) {
    return value instanceof Bytes bytes
        ? BloomFilter.hashBytes(bytes.array(), 0, bytes.length())
        : BloomFilter.hashLong((Long) value);
  }
}
