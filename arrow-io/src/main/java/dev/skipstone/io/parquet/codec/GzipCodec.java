package dev.skipstone.io.parquet.codec;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

final class GzipCodec implements PageCodec {
  private static final int BUFFER = 16 << 10;

  @Override
  public byte[] compress(byte[] input, int offset, int length) throws IOException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    try (GZIPOutputStream stream = new GZIPOutputStream(output, BUFFER)) {
      stream.write(input, offset, length);
    }
    return output.toByteArray();
  }

  @Override
  public int decompress(
      byte[] input, int offset, int length, byte[] output, int outputOffset, int room)
      throws IOException {
    return Codecs.drain(
        new GZIPInputStream(new ByteArrayInputStream(input, offset, length), BUFFER),
        output,
        outputOffset,
        room);
  }
}
