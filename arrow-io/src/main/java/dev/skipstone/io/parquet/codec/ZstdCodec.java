package dev.skipstone.io.parquet.codec;

import dev.skipstone.io.compress.Zstandard;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

final class ZstdCodec implements NativeCodec {
  /** Encoded pages gain little from a higher level, and hashes and ids even lose. */
  private static final int LEVEL = 1;

  private Zstandard.@Nullable Encoder encoder;
  private final Zstandard.Decoder decoder = new Zstandard.Decoder();

  @Override
  public byte[] compress(byte[] input, int offset, int length) throws IOException {
    encoder = encoder == null ? new Zstandard.Encoder(LEVEL) : encoder;
    return encoder.compress(input, offset, length);
  }

  @Override
  public int decompress(
      byte[] input, int offset, int length, byte[] output, int outputOffset, int room)
      throws IOException {
    return decoder.decompress(
        ByteBuffer.wrap(input, offset, length), ByteBuffer.wrap(output, outputOffset, room));
  }

  @Override
  public int decompress(ByteBuffer input, ByteBuffer output) throws IOException {
    return decoder.decompress(input, output);
  }

  @Override
  public void close() {
    decoder.close();
    if (encoder != null) {
      encoder.close();
    }
  }
}
