package dev.skipstone.planner.index.keys;

import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * The keys of a CIDR index. They keep the order of addresses, so a subnet is one range of keys.
 *
 * <p>An IPv4 address is its own key. An IPv6 address is too long, and gets two: its first 32 bits,
 * and for narrower subnets a fingerprint of its first 48 bits followed by the next 16.
 */
public final class AddressKeys {
  public static final long RANGE = 1L << 40;

  private static final long WIDE_IPV6 = 1L << 32;
  private static final long NARROW_IPV6 = 1L << 39;

  private AddressKeys() {}

  /** The keys of an address of 4 or 16 bytes. */
  public static void of(byte[] address, LongConsumer keys) {
    keys.accept(wideKey(address));
    if (address.length > 4) {
      keys.accept(narrowKey(address));
    }
  }

  /** The first and last key that the addresses of a subnet can have. */
  public static long[] range(byte[] first, byte[] last) {
    boolean isNarrow = first.length > 4 && Arrays.equals(first, 0, 6, last, 0, 6);
    return isNarrow
        ? new long[] {narrowKey(first), narrowKey(last)}
        : new long[] {wideKey(first), wideKey(last)};
  }

  private static long wideKey(byte[] address) {
    return (address.length > 4 ? WIDE_IPV6 : 0)
        + Integer.toUnsignedLong(ByteBuffer.wrap(address).getInt());
  }

  private static long narrowKey(byte[] address) {
    long site = Hashing.xxh3_64().hashBytesToLong(address, 0, 6) >>> 41;
    return NARROW_IPV6 + (site << 16) + ByteBuffer.wrap(address).getChar(6);
  }
}
