package dev.skipstone.io.parquet.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.Arrays;

final class ZstdCodec implements PageCodec {
  private static final int LEVEL = 3;

  private final ZstdDecompressCtx context = new ZstdDecompressCtx();

  @Override
  public byte[] compress(byte[] input, int offset, int length) {
    byte[] output = new byte[Math.toIntExact(Zstd.compressBound(length))];
    long size = Zstd.compressByteArray(output, 0, output.length, input, offset, length, LEVEL);
    return Arrays.copyOf(output, (int) size);
  }

  @Override
  public int decompress(
      byte[] input, int offset, int length, byte[] output, int outputOffset, int room) {
    return context.decompressByteArray(output, outputOffset, room, input, offset, length);
  }

  @Override
  public void close() {
    context.close();
  }
}
