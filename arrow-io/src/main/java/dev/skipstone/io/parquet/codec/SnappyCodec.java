package dev.skipstone.io.parquet.codec;

import java.io.IOException;
import java.util.Arrays;
import org.xerial.snappy.Snappy;

final class SnappyCodec implements PageCodec {
  @Override
  public byte[] compress(byte[] input, int offset, int length) throws IOException {
    byte[] output = new byte[Snappy.maxCompressedLength(length)];
    return Arrays.copyOf(output, Snappy.compress(input, offset, length, output, 0));
  }

  @Override
  public int decompress(
      byte[] input, int offset, int length, byte[] output, int outputOffset, int room)
      throws IOException {
    // The native call trusts the length in the stream, and would write past the array.
    int size = Snappy.uncompressedLength(input, offset, length);
    return size == room ? Snappy.uncompress(input, offset, length, output, outputOffset) : size;
  }
}
