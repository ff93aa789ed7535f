package dev.skipstone.io.type;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL's one order of values: NaN equals NaN and is above every number, the zeros are equal. */
public final class Order {
  private Order() {}

  /** A long that orders and equates as the double does. */
  public static long key(double value) {
    long bits = Double.doubleToLongBits(value + 0.0); // Adding zero turns -0.0 into 0.0.
    return bits ^ ((bits >> 63) >>> 1);
  }

  /** The inverse of {@link #key}. */
  public static double fromKey(long key) {
    return Double.longBitsToDouble(key ^ ((key >> 63) >>> 1));
  }

  /** Compares two values of one type. Null is above everything, also within structs and lists. */
  @SuppressWarnings("unchecked") // Values of one type have one class.
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    if (left instanceof Double number) {
      return Long.compare(key(number), key((Double) right));
    }
    if (left instanceof List<?> items) {
      return Arrays.compare(items.toArray(), ((List<?>) right).toArray(), Order::compare);
    }
    return ((Comparable<Object>) left).compareTo(right);
  }
}
