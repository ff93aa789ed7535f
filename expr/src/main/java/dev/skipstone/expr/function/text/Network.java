package dev.skipstone.expr.function.text;

import dev.skipstone.core.value.ValueText;
import dev.skipstone.io.ErrorCode;
import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A block of IPv4 or IPv6 addresses. An IPv4-mapped address such as {@code ::ffff:10.1.1.1} is of
 * both families, and a block of nothing but such addresses is the IPv4 block that it maps.
 */
public final class Network {
  private static final IPAddressStringParameters PLAIN =
      new IPAddressStringParameters.Builder()
          .allowEmpty(false)
          .allowAll(false)
          .allowSingleSegment(false)
          .allowWildcardedSeparator(false)
          .allow_inet_aton(false)
          .setRangeOptions(RangeParameters.NO_RANGE)
          .toParams();
  private final IPAddress block;

  /** The range of an IPv4 block, and an empty one for IPv6. */
  private final long first;

  private final long last;

  private Network(IPAddress block) {
    this.block = block;
    this.first = block.isIPv4() ? block.getValue().longValue() : 1;
    this.last = block.isIPv4() ? block.getUpperValue().longValue() : 0;
  }

  /**
   * Reads a network such as {@code 10.0.0.0/8}, whose host bits are ignored, or a single address.
   */
  public static Network parse(String text) {
    IPAddress address = new IPAddressString(text, PLAIN).getAddress();
    if (address == null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "'%s' is not a network. Write it as in '10.0.0.0/8' or 'fe80::/10'.",
          ValueText.abbreviate(text));
    }
    IPAddress block = address.toPrefixBlock();
    return new Network(isMapped(block) ? block.toIPv6().getEmbeddedIPv4Address() : block);
  }

  /** Whether the text is an address in the block, or null if it is no address. */
  public @Nullable Boolean contains(byte[] data, int start, int end) {
    long number = dottedQuad(data, start, end);
    if (number >= 0) {
      return number >= first && number <= last;
    }
    IPAddress address = ipv6(data, start, end);
    if (address == null) {
      return null;
    }
    return block.contains(
        block.isIPv4() && isMapped(address) ? address.toIPv6().getEmbeddedIPv4Address() : address);
  }

  /** The 4 or 16 bytes of the address that the text spells, or null if it is none. */
  public static byte @Nullable [] address(byte[] data, int start, int end) {
    long number = dottedQuad(data, start, end);
    if (number >= 0) {
      return ByteBuffer.allocate(Integer.BYTES).putInt((int) number).array();
    }
    IPAddress address = ipv6(data, start, end);
    return address == null ? null : address.getBytes();
  }

  public byte[] firstAddress() {
    return block.getBytes();
  }

  /** The number of leading bits that its addresses share. */
  public int prefixLength() {
    return Objects.requireNonNull(block.getPrefixLengthForSingleBlock());
  }

  public byte[] lastAddress() {
    return block.getUpperBytes();
  }

  private static boolean isMapped(IPAddress block) {
    return block.isIPv6() && block.toIPv6().isIPv4Mapped();
  }

  private static @Nullable IPAddress ipv6(byte[] data, int start, int end) {
    String text = new String(data, start, end - start, StandardCharsets.UTF_8);
    IPAddress address =
        text.contains(":") && !text.contains("/")
            ? new IPAddressString(text, PLAIN).getAddress()
            : null;
    return address == null ? null : address.isIPv6() ? address.toIPv6().removeZone() : null;
  }

  /** The number of an IPv4 address, or -1. Leading zeros are refused: some read them as octal. */
  public static long dottedQuad(byte[] data, int start, int end) {
    long number = 0;
    int at = start;
    for (int part = 0; part < 4; part++) {
      int from = at;
      int octet = 0;
      while (at < end && at < from + 3 && data[at] >= '0' && data[at] <= '9') {
        octet = 10 * octet + data[at++] - '0';
      }
      if (at == from
          || octet > 255
          || (data[from] == '0' && at > from + 1)
          || (part < 3 && (at == end || data[at++] != '.'))) {
        return -1;
      }
      number = number << 8 | octet;
    }
    return at == end ? number : -1;
  }
}
