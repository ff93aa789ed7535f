package dev.skipstone.expr.eval;

import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Packing;
import dev.skipstone.expr.LongBitmap;
import dev.skipstone.expr.PointTable;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The loops that test membership of a {@link ValueSet}: the hottest code of most scans. */
final class SetLoops {
  private static final int MOST_RANGES = 6;
  private static final int MOST_STRINGS_IN_TURN = 4;

  private static final long ONES = 0x0101010101010101L;

  private SetLoops() {}

  /** A loop over longs, which for doubles are their {@link Order#key}s. */
  private interface KeyLoop {
    void test(long[] keys, int size, byte[] flags);
  }

  static ConstantMatch.Loop of(ValueSet set, DataType type) {
    if (set.edgeCount() == 0) {
      return (values, size, flags) -> Arrays.fill(flags, 0, size, (byte) (set.isAll() ? 1 : 0));
    }
    ConstantMatch.Loop loop =
        type.layout() == Layout.BYTES
            ? ofStrings(set)
            : type.layout() == Layout.OBJECT
                ? ofWideDecimals(set, type)
                : ofNumbers(set, type.layout());
    return loop != null ? loop : (values, size, flags) -> byRank(set, values, size, flags);
  }

  private static void byRank(ValueSet set, FlatVector values, int size, byte[] flags) {
    for (int i = 0; i < size; i++) {
      flags[i] = (byte) (!values.isNull(i) && set.isInside(set.rank(values, i)) ? 1 : 0);
    }
  }

  private static ConstantMatch.Loop ofWideDecimals(ValueSet set, DataType type) {
    ConstantMatch.Loop packed = of(ofWords(set, Packing.of(type)), DataType.Primitive.BIGINT);
    return (values, size, flags) -> {
      if (ObjectVector.wordsOf(values) instanceof LongVector words) {
        packed.test(words, size, flags);
      } else {
        byRank(set, values, size, flags);
      }
    };
  }

  /** A set of wide decimals, for the words of those that are packed. */
  private static ValueSet ofWords(ValueSet set, Packing packing) {
    boolean startsInside = set.isInside(0);
    SortedSet<Object> edges = new TreeSet<>(Order::compare);
    for (int i = 0; i < set.edgeCount(); i++) {
      BigDecimal edge = ((BigDecimal) set.edge(i)).setScale(packing.scale(), RoundingMode.CEILING);
      long word = Packing.unscaled(edge);
      if (word == Packing.NONE) {
        startsInside ^= edge.signum() < 0;
      } else if (!edges.add(word)) {
        edges.remove(word);
      }
    }
    return startsInside ? ValueSet.flippingAt(edges).complement() : ValueSet.flippingAt(edges);
  }

  private static ConstantMatch.@Nullable Loop ofNumbers(ValueSet set, Layout layout) {
    KeyLoop loop = set.edgeCount() <= 2 * MOST_RANGES ? ofRanges(set) : ofPoints(set);
    if (loop == null) {
      return null;
    }
    if (layout == Layout.LONG) {
      return (values, size, flags) -> loop.test(((LongVector) values).values(), size, flags);
    }
    Buffers buffers = new Buffers();
    return (values, size, flags) -> {
      double[] doubles = ((DoubleVector) values).values();
      long[] keys = buffers.longs(size);
      for (int i = 0; i < size; i++) {
        keys[i] = Order.key(doubles[i]);
      }
      loop.test(keys, size, flags);
    };
  }

  /**
   * Membership flips at each edge, and so within each range between a pair of edges. A range of
   * more than half of all longs is replaced by the rest of them, which wraps around, and one more
   * flip. Then {@code (key - low) | (high - key)} is negative exactly outside the range.
   */
  private static KeyLoop ofRanges(ValueSet set) {
    int ranges = (set.edgeCount() + 1) / 2;
    long[] lows = new long[ranges];
    long[] highs = new long[ranges];
    int flips = set.isInside(0) ? 1 : 0;
    for (int i = 0; i < ranges; i++) {
      long low = key(set.edge(2 * i));
      long past = 2 * i + 1 < set.edgeCount() ? key(set.edge(2 * i + 1)) : Long.MIN_VALUE;
      if (low == past) {
        // The one edge is the least long, so every long is past it.
        return (keys, size, flags) -> Arrays.fill(flags, 0, size, (byte) (set.isInside(0) ? 0 : 1));
      }
      boolean wide = past - 1 - low < 0;
      lows[i] = wide ? past : low;
      highs[i] = (wide ? low : past) - 1;
      flips ^= wide ? 0 : 1;
    }
    long flip = flips * ONES;
    Buffers buffers = new Buffers();
    return (keys, size, flags) -> {
      long[] signs = buffers.longs(size + Long.BYTES);
      markOutside(keys, size, lows[0], highs[0], signs);
      for (int range = 1; range < ranges; range++) {
        flipOutside(keys, size, lows[range], highs[range], signs);
      }
      toFlags(signs, size, flip, flags);
    };
  }

  /** Writes 1 or 0. With no branch and no narrowing, the JIT vectorises it. */
  private static void markOutside(long[] keys, int size, long low, long high, long[] signs) {
    for (int i = 0; i < size; i++) {
      signs[i] = ((keys[i] - low) | (high - keys[i])) >>> 63;
    }
  }

  private static void flipOutside(long[] keys, int size, long low, long high, long[] signs) {
    for (int i = 0; i < size; i++) {
      signs[i] ^= ((keys[i] - low) | (high - keys[i])) >>> 63;
    }
  }

  /** Eight at a time. Both arrays go on past the last row. */
  private static void toFlags(long[] bits, int size, long flip, byte[] flags) {
    for (int i = 0; i < size; i += Long.BYTES) {
      long low = (bits[i] | bits[i + 1] << 8) | (bits[i + 2] << 16 | bits[i + 3] << 24);
      long high = (bits[i + 4] | bits[i + 5] << 8) | (bits[i + 6] << 16 | bits[i + 7] << 24);
      LittleEndian.putLong(flags, i, (low | high << 32) ^ flip);
    }
  }

  private static KeyLoop ofBitmap(LongBitmap bitmap, int flip) {
    return (keys, size, flags) -> {
      for (int i = 0; i < size; i++) {
        flags[i] = (byte) (bitmap.bit(keys[i]) ^ flip);
      }
    };
  }

  private static @Nullable KeyLoop ofPoints(ValueSet set) {
    LongBitmap bitmap = set.exceptionBitmap();
    if (bitmap != null) {
      return ofBitmap(bitmap, set.isInside(0) ? 1 : 0);
    }
    PointTable table = set.exceptions();
    boolean others = set.isInside(0);
    return table == null
        ? null
        : (keys, size, flags) -> {
          for (int i = 0; i < size; i++) {
            flags[i] = (byte) (table.contains(keys[i]) != others ? 1 : 0);
          }
        };
  }

  private static ConstantMatch.@Nullable Loop ofStrings(ValueSet set) {
    boolean others = set.isInside(0);
    if (set.edgeCount() <= 2 * MOST_STRINGS_IN_TURN) {
      List<Object> points = (others ? set.complement() : set).points();
      return points == null ? null : ofFewStrings(points, others);
    }
    PointTable table = set.exceptions();
    return table == null
        ? null
        : (values, size, flags) -> {
          BytesVector strings = (BytesVector) values;
          for (int i = 0; i < size; i++) {
            flags[i] =
                (byte)
                    (table.contains(strings.data(), strings.starts()[i], strings.ends()[i])
                            != others
                        ? 1
                        : 0);
          }
        };
  }

  private static ConstantMatch.Loop ofFewStrings(List<Object> points, boolean others) {
    byte[][] wanted = new byte[points.size()][];
    for (int i = 0; i < wanted.length; i++) {
      wanted[i] = ((Bytes) points.get(i)).array();
    }
    return (values, size, flags) -> {
      BytesVector strings = (BytesVector) values;
      for (int i = 0; i < size; i++) {
        flags[i] =
            (byte)
                (isAmong(wanted, strings.data(), strings.starts()[i], strings.ends()[i]) != others
                    ? 1
                    : 0);
      }
    };
  }

  private static boolean isAmong(byte[][] wanted, byte[] data, int start, int end) {
    for (byte[] point : wanted) {
      int last = point.length - 1;
      // The length and the two end bytes turn most strings away, in one well-predicted branch.
      int difference =
          last < 0 || end == start ? 0 : (data[start] ^ point[0]) | (data[end - 1] ^ point[last]);
      if ((difference | (end - start - point.length)) == 0
          && Arrays.equals(data, start, end, point, 0, point.length)) {
        return true;
      }
    }
    return false;
  }

  private static long key(Object edge) {
    return edge instanceof Double number ? Order.key(number) : (Long) edge;
  }
}
