package dev.skipstone.io.parquet.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;

class PartialDecompressionTest {
  private static final byte[] PLAIN =
      new Random(1)
          .ints(150_000, 0, 5000)
          .mapToObj(Integer::toString)
          .collect(Collectors.joining(" "))
          .getBytes(UTF_8);

  @Test
  void zstdStopsAfterTheShareThatIsWanted() throws IOException {
    try (Codecs codecs = new Codecs()) {
      byte[] stored = codecs.compress(CompressionCodec.ZSTD, PLAIN, 0, PLAIN.length);
      byte[] out = new byte[PLAIN.length];
      int written =
          codecs.decompressStart(
              CompressionCodec.ZSTD, stored, 0, stored.length, out, 0, out.length, 0.3);
      assertThat(written).isBetween(PLAIN.length * 3 / 10, PLAIN.length * 6 / 10);
      assertThat(Arrays.copyOf(out, written)).isEqualTo(Arrays.copyOf(PLAIN, written));
    }
  }

  @Test
  void snappyBlocksStandAlone() {
    try (Codecs codecs = new Codecs()) {
      byte[] stored = codecs.compress(CompressionCodec.SNAPPY, PLAIN, 0, PLAIN.length);
      SnappyBlocks blocks = new SnappyBlocks(PLAIN.length);
      int last = PLAIN.length / SnappyBlocks.BLOCK_BYTES;
      blocks.measure(
          0,
          last,
          Arrays.copyOfRange(stored, blocks.start(0), stored.length + SnappyBlocks.PADDING),
          stored.length - blocks.start(0));
      byte[] out = new byte[PLAIN.length];
      for (int block = last; block >= 0; block--) {
        byte[] one =
            Arrays.copyOfRange(
                stored, blocks.start(block) - SnappyBlocks.PREAMBLE_BYTES, blocks.start(block + 1));
        assertThat(
                blocks.decompress(
                    codecs, block, one, one.length - SnappyBlocks.PREAMBLE_BYTES, out))
            .isTrue();
      }
      assertThat(out).isEqualTo(PLAIN);
    }
  }
}
