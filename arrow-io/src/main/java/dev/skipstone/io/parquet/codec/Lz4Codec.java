package dev.skipstone.io.parquet.codec;

import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.format.CompressionCodec;

/**
 * LZ4 blocks. Under the deprecated codec name, some writers add Hadoop's frames and some do not.
 */
final class Lz4Codec implements PageCodec {
  private final Lz4Decompressor blocks = new Lz4Decompressor();
  private final boolean maybeFramed;

  Lz4Codec(boolean maybeFramed) {
    this.maybeFramed = maybeFramed;
  }

  @Override
  public byte[] compress(byte[] input, int offset, int length) {
    if (maybeFramed) {
      throw Codecs.unsupported(CompressionCodec.LZ4);
    }
    Lz4Compressor compressor = new Lz4Compressor();
    byte[] output = new byte[compressor.maxCompressedLength(length)];
    return Arrays.copyOf(
        output, compressor.compress(input, offset, length, output, 0, output.length));
  }

  @Override
  public int decompress(
      byte[] input, int offset, int length, byte[] output, int outputOffset, int room) {
    return maybeFramed
            && unframe(ByteBuffer.wrap(input, offset, length), output, outputOffset, room)
        ? room
        : blocks.decompress(input, offset, length, output, outputOffset, room);
  }

  /** A frame is its plain size, then blocks that each follow their stored size, all big-endian. */
  private boolean unframe(ByteBuffer input, byte[] output, int outputOffset, int room) {
    int done = 0;
    long frameEnd = 0;
    while (input.remaining() >= 2 * Integer.BYTES) {
      if (done == frameEnd) {
        frameEnd += Integer.toUnsignedLong(input.getInt());
      }
      int stored = input.getInt();
      if (frameEnd > room || stored < 0 || stored > input.remaining()) {
        return false;
      }
      try {
        done +=
            blocks.decompress(
                input.array(),
                input.arrayOffset() + input.position(),
                stored,
                output,
                outputOffset + done,
                (int) frameEnd - done);
      } catch (MalformedInputException e) {
        return false;
      }
      input.position(input.position() + stored);
    }
    return done == room && !input.hasRemaining();
  }
}
