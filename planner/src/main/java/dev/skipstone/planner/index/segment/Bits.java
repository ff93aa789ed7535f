package dev.skipstone.planner.index.segment;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Exponential-Golomb codes, most significant bit first. With parameter {@code k}, a value is
 * written as {@code value + 2^k} in binary, after one zero for each bit that it has beyond k + 1.
 */
final class Bits {
  /** Zeros after the last code, so that a reader can always load a whole word. */
  static final int PADDING = Long.BYTES;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private Bits() {}

  /** The parameter that suits values of this mean. */
  static int parameterFor(long mean) {
    return 63 - Long.numberOfLeadingZeros(mean | 1);
  }

  static final class Writer {
    private byte[] bytes = new byte[256];
    private int size;
    private long pending;
    private int pendingBits;

    void write(long value, int k) {
      long code = value + (1L << k);
      int width = Long.SIZE - Long.numberOfLeadingZeros(code);
      int zeros = width - 1 - k;
      if (zeros + width > 56) {
        put(0, zeros);
        zeros = 0;
      }
      put(code, zeros + width);
    }

    int size() {
      return size;
    }

    /** The codes so far, padded. The writer starts afresh. */
    byte[] take() {
      put(0, 7);
      byte[] taken = new byte[size + PADDING];
      System.arraycopy(bytes, 0, taken, 0, size);
      size = 0;
      pendingBits = 0;
      return taken;
    }

    private void put(long value, int width) {
      if (size + Long.BYTES > bytes.length) {
        bytes = Arrays.copyOf(bytes, 2 * bytes.length);
      }
      pending = (pending << width) | value;
      pendingBits += width;
      WORDS.set(bytes, size, pending << -pendingBits);
      size += pendingBits >>> 3;
      pendingBits &= 7;
    }
  }

  static final class Reader {
    private final byte[] bytes;
    private long position;

    Reader(byte[] bytes) {
      this.bytes = bytes;
    }

    long read(int k) {
      long word = peek();
      int zeros = Long.numberOfLeadingZeros(word);
      int width = zeros + k + 1;
      position += zeros;
      long code = zeros + width <= 56 ? word << zeros : peek();
      position += width;
      return (code >>> -width) - (1L << k);
    }

    /** At least the next 57 bits. */
    private long peek() {
      return (long) WORDS.get(bytes, (int) (position >>> 3)) << (position & 7);
    }
  }
}
