package dev.skipstone.scan.block;

import dev.skipstone.io.parquet.codec.Codecs;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.parquet.format.CompressionCodec;

/** Bytes that are compressed in small frames, so that reading one value expands little else. */
final class CompressedText {
  private static final int FRAME_BYTES = 32 << 10;

  private final byte[][] frames;
  private final int length;

  CompressedText(byte[] plain, int length, Codecs codecs) {
    this.length = length;
    frames = new byte[(length + FRAME_BYTES - 1) / FRAME_BYTES][];
    for (int frame = 0; frame < frames.length; frame++) {
      frames[frame] =
          codecs.compress(CompressionCodec.ZSTD, plain, frame * FRAME_BYTES, lengthOf(frame));
    }
  }

  int length() {
    return length;
  }

  long retainedBytes() {
    long bytes = 0;
    for (byte[] frame : frames) {
      bytes += 24 + frame.length;
    }
    return bytes;
  }

  /** Puts at least these ascending ranges in their own places. */
  void expand(int[] starts, int[] ends, int count, byte[] into, Codecs codecs) {
    try {
      for (int i = 0, frame = 0; i < count; i++) {
        frame = Math.max(frame, starts[i] / FRAME_BYTES);
        for (; frame < frames.length && frame * FRAME_BYTES < ends[i]; frame++) {
          byte[] stored = frames[frame];
          codecs.decompress(
              CompressionCodec.ZSTD,
              stored,
              0,
              stored.length,
              into,
              frame * FRAME_BYTES,
              lengthOf(frame));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int lengthOf(int frame) {
    return Math.min(FRAME_BYTES, length - frame * FRAME_BYTES);
  }
}
