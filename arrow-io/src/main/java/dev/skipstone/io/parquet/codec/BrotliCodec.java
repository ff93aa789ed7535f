package dev.skipstone.io.parquet.codec;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

final class BrotliCodec implements PageCodec {
  @Override
  public byte[] compress(byte[] input, int offset, int length) {
    throw Codecs.unsupported(CompressionCodec.BROTLI);
  }

  @Override
  public int decompress(
      byte[] input, int offset, int length, byte[] output, int outputOffset, int room)
      throws IOException {
    return Codecs.drain(
        new BrotliInputStream(new ByteArrayInputStream(input, offset, length)),
        output,
        outputOffset,
        room);
  }
}
