package dev.skipstone.core.vector;

import dev.skipstone.core.value.Order;
import java.util.Arrays;

/** Compares rows of vectors in SQL's {@link Order}, without boxing the common layouts. */
public final class Rows {
  private Rows() {}

  /** Null equals null and is above every value. Both vectors have one type. */
  public static int compare(Vector left, int leftRow, Vector right, int rightRow) {
    FlatVector a = left.flat();
    FlatVector b = right.flat();
    int i = left.flatRow(leftRow);
    int j = right.flatRow(rightRow);
    if (a.isNull(i) || b.isNull(j)) {
      return Boolean.compare(a.isNull(i), b.isNull(j));
    }
    if (a instanceof LongVector longs) {
      return Long.compare(longs.values()[i], ((LongVector) b).values()[j]);
    }
    if (a instanceof BytesVector x) {
      BytesVector y = (BytesVector) b;
      return Arrays.compareUnsigned(
          x.data(), x.starts()[i], x.ends()[i], y.data(), y.starts()[j], y.ends()[j]);
    }
    if (a instanceof DoubleVector doubles) {
      return Long.compare(
          Order.key(doubles.values()[i]), Order.key(((DoubleVector) b).values()[j]));
    }
    if (a instanceof ObjectVector x
        && b instanceof ObjectVector y
        && x.packing().scale() == y.packing().scale()) {
      LongVector first = x.words();
      LongVector second = y.words();
      if (first != null && second != null) {
        return Long.compare(first.values()[i], second.values()[j]);
      }
    }
    return Order.compare(a.get(i), b.get(j));
  }
}
