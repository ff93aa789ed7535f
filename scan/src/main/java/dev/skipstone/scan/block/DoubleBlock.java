package dev.skipstone.scan.block;

import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.Vector;

/**
 * Floating-point numbers. Most were decimals once, and are held as integers with a divisor, if that
 * gives back every bit. The others are held as their bits.
 */
final class DoubleBlock extends Block {
  private static final double LARGEST_DIVISOR = 1e12;
  private static final double FLOAT_BITS = -1;
  private static final double DOUBLE_BITS = 0;

  final PackedLongs codes;
  final NullBits nulls;

  /** A power of ten, {@link #FLOAT_BITS} or {@link #DOUBLE_BITS}. */
  final double divisor;

  DoubleBlock(DoubleVector source, int size, BlockBuffers buffers) {
    super(size);
    nulls = NullBits.of(source, size);
    long[] bits = buffers.longs(size);
    toBits(source.values(), size, bits);
    if (nulls.count > 0) {
      nulls.cover(bits);
    }
    long[] encoded = buffers.of(DoubleBlock.class).longs(size);
    double power = 1;
    while (power <= LARGEST_DIVISOR && !toIntegers(bits, size, power, encoded)) {
      power *= 10;
    }
    divisor =
        power <= LARGEST_DIVISOR ? power : toFloats(bits, size, encoded) ? FLOAT_BITS : DOUBLE_BITS;
    codes = PackedLongs.of(divisor == DOUBLE_BITS ? bits : encoded, size, buffers);
  }

  private static void toBits(double[] values, int size, long[] bits) {
    for (int i = 0; i < size; i++) {
      bits[i] = Double.doubleToRawLongBits(values[i]);
    }
  }

  private static boolean toIntegers(long[] bits, int size, double divisor, long[] into) {
    for (int i = 0; i < size; i++) {
      into[i] = (long) Math.rint(Double.longBitsToDouble(bits[i]) * divisor);
      if (Double.doubleToRawLongBits((double) into[i] / divisor) != bits[i]) {
        return false;
      }
    }
    return true;
  }

  private static boolean toFloats(long[] bits, int size, long[] into) {
    for (int i = 0; i < size; i++) {
      float narrow = (float) Double.longBitsToDouble(bits[i]);
      into[i] = Float.floatToRawIntBits(narrow);
      if (Double.doubleToRawLongBits(narrow) != bits[i]) {
        return false;
      }
    }
    return true;
  }

  /** Whether the codes are integers to be divided, and so ascend with the values. */
  boolean isDecimal() {
    return divisor >= 1;
  }

  @Override
  public long retainedBytes() {
    return codes.retainedBytes() + nulls.retainedBytes();
  }

  @Override
  public Vector read(int[] rows, int count, BlockBuffers buffers) {
    long[] encoded = buffers.longs(count);
    double[] values = buffers.doubles(count);
    codes.read(rows, count, encoded, buffers);
    if (divisor == DOUBLE_BITS) {
      fromBits(encoded, count, values);
    } else if (divisor == FLOAT_BITS) {
      fromFloats(encoded, count, values);
    } else {
      divide(encoded, count, divisor, values);
    }
    return new DoubleVector(values, nulls.read(rows, count, buffers), count);
  }

  private static void fromBits(long[] bits, int count, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = Double.longBitsToDouble(bits[i]);
    }
  }

  private static void fromFloats(long[] bits, int count, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = Float.intBitsToFloat((int) bits[i]);
    }
  }

  private static void divide(long[] integers, int count, double divisor, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = (double) integers[i] / divisor;
    }
  }
}
