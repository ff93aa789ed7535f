package dev.skipstone.io.parquet.codec;

import java.io.IOException;

/** One compression format. An instance may keep state, so it belongs to one thread. */
interface PageCodec {
  byte[] compress(byte[] input, int offset, int length) throws IOException;

  /** Writes at most {@code room} bytes, and returns how many. */
  int decompress(byte[] input, int offset, int length, byte[] output, int outputOffset, int room)
      throws IOException;

  default void close() {}
}
