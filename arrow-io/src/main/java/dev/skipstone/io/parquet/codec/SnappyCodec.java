package dev.skipstone.io.parquet.codec;

import dev.skipstone.io.compress.OffHeap;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.xerial.snappy.Snappy;

/**
 * Snappy cannot work in steps, so a page too large to copy goes to a slower library that is all
 * Java.
 */
final class SnappyCodec implements NativeCodec {
  @Override
  public byte[] compress(byte[] input, int offset, int length) throws IOException {
    byte[] output = new byte[Snappy.maxCompressedLength(length)];
    int size =
        OffHeap.convert(
            ByteBuffer.wrap(input, offset, length),
            ByteBuffer.wrap(output),
            Snappy::compress,
            (from, to) ->
                new SnappyCompressor().compress(input, offset, length, output, 0, output.length));
    return Arrays.copyOf(output, size);
  }

  @Override
  public int decompress(
      byte[] input, int offset, int length, byte[] output, int outputOffset, int room)
      throws IOException {
    return OffHeap.convert(
        ByteBuffer.wrap(input, offset, length),
        ByteBuffer.wrap(output, outputOffset, room),
        this::decompress,
        (from, to) ->
            new SnappyDecompressor().decompress(input, offset, length, output, outputOffset, room));
  }

  @Override
  public int decompress(ByteBuffer input, ByteBuffer output) throws IOException {
    // The native call trusts the length in the stream, and would write past the buffer.
    int size = Snappy.uncompressedLength(input);
    if (size != output.remaining()) {
      throw Codecs.wrongSize(size, output.remaining());
    }
    return Snappy.uncompress(input, output);
  }
}
