package dev.skipstone.io.parquet.decode;

/**
 * Compares several bit-packed values at once, as the lanes of a {@code long}: eight of up to 8
 * bits, four of up to 16, or else two.
 */
final class PackedLanes {
  /** Eight values of this width still fit in one load that starts at any bit. */
  static final int MOST_WIDTH_OF_EIGHT = 7;

  /** And two of this. */
  static final int MOST_WIDTH = 28;

  private static final PackedLanes[] BY_WIDTH = new PackedLanes[MOST_WIDTH + 1];

  static {
    for (int width = 1; width <= MOST_WIDTH; width++) {
      BY_WIDTH[width] = new PackedLanes(width);
    }
  }

  private final int width;

  /** The lowest bit of each lane, its top bit, and its other bits. */
  private final long ones;

  private final long tops;
  private final long belowTops;

  /** Where the lanes' answers lie once they are gathered in twos, and in fours. */
  private final long twos;

  private final long fours;

  private PackedLanes(int width) {
    this.width = width;
    ones = repeat(1, width, width <= Byte.SIZE ? 8 : width <= Short.SIZE ? 4 : 2);
    tops = ones << (width - 1);
    belowTops = tops - ones;
    twos = repeat(0b11, 2 * width, 4);
    fours = repeat(0b1111, 4 * width, 2);
  }

  static PackedLanes of(int width) {
    return BY_WIDTH[width];
  }

  private static long repeat(long pattern, int stride, int times) {
    long word = 0;
    for (int i = 0; i < times; i++) {
      word |= pattern << (i * stride);
    }
    return word;
  }

  /** Bit {@code i} is set if lane {@code i} of eight holds the value. */
  long equalTo(long lanes, int value) {
    long difference = lanes ^ (ones * value);
    long bits = (~(((difference & belowTops) + belowTops) | difference) & tops) >>> (width - 1);
    bits = (bits | bits >>> (width - 1)) & twos;
    bits = (bits | bits >>> (2 * width - 2)) & fours;
    return (bits | bits >>> (4 * width - 4)) & 0xFF;
  }

  /** Not zero if any lane holds more than the value: then adding its complement carries out. */
  long above(long lanes, int value) {
    long complement = ~(ones * value);
    long sum = (lanes & belowTops) + (complement & belowTops);
    return ((lanes & complement) | ((lanes | complement) & sum)) & tops;
  }
}
