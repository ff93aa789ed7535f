package dev.skipstone.engine.aggregate.state;

import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DoubleBuilder;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;

/** Integers and doubles alike as longs of the same order, so that one loop serves both. */
public final class OrderedLongs {
  private long[] buffer = new long[0];

  public static boolean existFor(DataType type) {
    return type.layout() == Layout.LONG || type.layout() == Layout.DOUBLE;
  }

  /** As {@link Order#key}, but -0.0 keeps its sign. */
  public static long of(double value) {
    long bits = Double.doubleToLongBits(value);
    return bits ^ ((bits >> 63) >>> 1);
  }

  static Object box(long word, DataType type) {
    return type.layout() == Layout.DOUBLE ? (Object) Order.fromKey(word) : (Object) word;
  }

  static void append(long word, VectorBuilder out) {
    if (out instanceof DoubleBuilder doubles) {
      doubles.appendDouble(Order.fromKey(word));
    } else {
      ((LongBuilder) out).appendLong(word);
    }
  }

  /** The array of a vector's values; a row's is at its {@link Vector#flatRow}. */
  static long[] longs(Vector column) {
    return ((LongVector) column.flat()).values();
  }

  static double[] doubles(Vector column) {
    return ((DoubleVector) column.flat()).values();
  }

  /** A word for each row, valid until the next call. Must not be changed. */
  long[] read(Vector column) {
    if (column instanceof LongVector longs) {
      return longs.values();
    }
    copy(column.flat(), column.flatRows(), column.size(), bufferFor(column));
    return buffer;
  }

  /** As {@link #read}, for integers, with 0 for a null. */
  long[] readOrZero(Vector column) {
    boolean[] nulls = column.flat().nulls();
    if (nulls == null) {
      return read(column);
    }
    long[] values = longs(column);
    int[] rows = column.flatRows();
    long[] words = bufferFor(column);
    for (int i = 0, size = column.size(); i < size; i++) {
      int row = rows[i];
      long value = values[row];
      words[i] = nulls[row] ? 0 : value;
    }
    return words;
  }

  private long[] bufferFor(Vector column) {
    if (buffer.length < column.size()) {
      buffer = new long[Batch.capacityFor(column.size())];
    }
    return buffer;
  }

  static void copy(FlatVector column, int[] rows, int count, long[] words) {
    if (column instanceof LongVector longs) {
      long[] values = longs.values();
      for (int i = 0; i < count; i++) {
        words[i] = values[rows[i]];
      }
    } else {
      double[] values = doubles(column);
      for (int i = 0; i < count; i++) {
        words[i] = of(values[rows[i]]);
      }
    }
  }
}
