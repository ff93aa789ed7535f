package dev.skipstone.io.parquet.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Shortens a zstd frame (RFC 8878) to its first blocks, which are a valid frame by themselves. */
final class ZstdFrames {
  private static final int MAGIC = 0xFD2FB528;
  private static final int PLAIN_HEADER_BYTES = 6;
  private static final int BLOCK_HEADER_BYTES = 3;
  private static final int SINGLE_SEGMENT = 0x20;
  private static final int CHECKSUM_OR_DICTIONARY = 0x0F;
  private static final int RLE_BLOCK = 1;

  /** A window of 2^27 bytes. Decoding into one array allocates none. */
  private static final byte WIDE_WINDOW = (byte) ((27 - 10) << 3);

  /** Rows are not all of one size, so a little more is kept than is asked for. */
  private static final double MARGIN = 0.02;

  private ZstdFrames() {}

  /**
   * Rewrites the frame in place so that it ends after about this share of its bytes.
   *
   * @return its new length, or the old one if it was left as it is
   */
  static int cut(byte[] data, int offset, int length, double share) {
    ByteBuffer frame = ByteBuffer.wrap(data, offset, length).slice().order(ByteOrder.LITTLE_ENDIAN);
    if (length < 64 || frame.getInt(0) != MAGIC || (frame.get(4) & CHECKSUM_OR_DICTIONARY) != 0) {
      return length;
    }
    int sizeFlag = (frame.get(4) & 0xFF) >>> 6;
    boolean single = (frame.get(4) & SINGLE_SEGMENT) != 0;
    int firstBlock = 5 + (single ? 0 : 1) + (sizeFlag == 0 && !single ? 0 : 1 << sizeFlag);
    for (int block = firstBlock; block < length - Integer.BYTES; ) {
      int header = frame.getInt(block) & 0xFF_FFFF;
      int end = block + BLOCK_HEADER_BYTES + (((header >>> 1) & 3) == RLE_BLOCK ? 1 : header >>> 3);
      if ((header & 1) != 0 || end >= length) {
        break;
      }
      if (end >= (share + MARGIN) * length) {
        // Marks the block as the last, and drops the content size from the frame's header.
        frame.put(block, (byte) (header | 1)).put(4, (byte) 0).put(5, WIDE_WINDOW);
        System.arraycopy(
            data,
            offset + firstBlock,
            data,
            offset + PLAIN_HEADER_BYTES,
            firstBlock == PLAIN_HEADER_BYTES ? 0 : end - firstBlock);
        return end - firstBlock + PLAIN_HEADER_BYTES;
      }
      block = end;
    }
    return length;
  }
}
