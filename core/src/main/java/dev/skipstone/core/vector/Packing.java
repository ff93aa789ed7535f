package dev.skipstone.core.vector;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import java.math.BigDecimal;

/**
 * How a small value of a wide type is held in a long: a decimal unscaled, and an interval that is
 * only elapsed time as microseconds.
 *
 * @param scale of a decimal, or -1 for an interval
 */
public record Packing(int scale) {
  /** Words lie strictly between this and its negative, so that every wide decimal type has room. */
  public static final long LIMIT = 1_000_000_000_000_000_000L;

  /** Stands for a value that cannot be packed. */
  public static final long NONE = Long.MIN_VALUE;

  static final Packing ELAPSED = new Packing(-1);

  public static Packing of(DataType type) {
    return type instanceof DataType.Decimal decimal ? new Packing(decimal.scale()) : ELAPSED;
  }

  public static boolean holds(long word) {
    return -LIMIT < word && word < LIMIT;
  }

  /** A decimal's unscaled value, or {@link #NONE}. */
  public static long unscaled(BigDecimal number) {
    return number.precision() > DataType.Decimal.MAX_LONG_PRECISION
        ? NONE
        : number.scaleByPowerOfTen(number.scale()).longValue();
  }

  public boolean isDecimal() {
    return scale >= 0;
  }

  long pack(Object value) {
    if (value instanceof BigDecimal number) {
      return isDecimal() && number.scale() == scale ? unscaled(number) : NONE;
    }
    Interval span = (Interval) value;
    long micros = span.days() * Interval.MICROS_PER_DAY + span.micros();
    return !isDecimal() && holds(micros) && Interval.ofElapsed(micros).equals(span) ? micros : NONE;
  }

  Object unpack(long word) {
    return isDecimal() ? BigDecimal.valueOf(word, scale) : Interval.ofElapsed(word);
  }
}
