package dev.skipstone.io.parquet.codec;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A codec whose library works outside the heap. */
interface NativeCodec extends PageCodec {
  /** Between direct buffers. Returns the length of the output. */
  int decompress(ByteBuffer input, ByteBuffer output) throws IOException;
}
