package dev.skipstone.io.parquet.codec;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.SnappyError;

/** Compresses and decompresses pages for one thread. Close it to free the native contexts. */
public final class Codecs implements AutoCloseable {
  private static final AtomicBoolean IS_LOADING = new AtomicBoolean();

  private final Map<CompressionCodec, PageCodec> loaded = new EnumMap<>(CompressionCodec.class);

  /**
   * The first call starts to unpack and load the usual native libraries, which takes as long as a
   * new JVM needs to read a table's log.
   */
  public static void loadAhead(Executor executor) {
    if (!IS_LOADING.getAndSet(true)) {
      executor.execute(() -> tryOut(CompressionCodec.SNAPPY));
      executor.execute(() -> tryOut(CompressionCodec.ZSTD));
    }
  }

  private static void tryOut(CompressionCodec codec) {
    try (Codecs codecs = new Codecs()) {
      codecs.compress(codec, new byte[1], 0, 1);
    } catch (SkipstoneException unloadable) {
      // A query that needs the codec reports that.
    }
  }

  /** Takes every codec but LZO, Brotli and the deprecated, framed LZ4. */
  public byte[] compress(CompressionCodec codec, byte[] input, int offset, int length) {
    if (codec == CompressionCodec.UNCOMPRESSED) {
      return Arrays.copyOfRange(input, offset, offset + length);
    }
    try {
      return load(codec).compress(input, offset, length);
    } catch (IOException e) {
      throw ErrorCode.IO
          .error("Cannot compress a page with %s: %s", codec, e.getMessage())
          .causedBy(e);
    } catch (LinkageError | SnappyError e) {
      throw unloadable(codec, e);
    }
  }

  /**
   * Writes exactly {@code size} bytes to {@code output}.
   *
   * @throws IOException if the input is damaged, or holds more or less than that
   */
  public void decompress(
      CompressionCodec codec,
      byte[] input,
      int offset,
      int length,
      byte[] output,
      int outputOffset,
      int size)
      throws IOException {
    if (size == 0) {
      return; // Some writers leave no stream at all for an empty page.
    }
    int found = length;
    if (codec != CompressionCodec.UNCOMPRESSED) {
      found =
          run(
              codec,
              format -> format.decompress(input, offset, length, output, outputOffset, size));
    } else if (length == size) {
      System.arraycopy(input, offset, output, outputOffset, size);
    }
    if (found != size) {
      throw wrongSize(found, size);
    }
  }

  /**
   * Like {@link #decompress}, but may stop after about the first {@code share} of the output, and
   * may overwrite the input.
   *
   * @return the number of bytes written
   */
  public int decompressStart(
      CompressionCodec codec,
      byte[] input,
      int offset,
      int length,
      byte[] output,
      int outputOffset,
      int size,
      double share)
      throws IOException {
    int kept =
        codec == CompressionCodec.ZSTD && share < 1
            ? ZstdFrames.cut(input, offset, length, share)
            : length;
    if (kept == length) {
      decompress(codec, input, offset, length, output, outputOffset, size);
      return size;
    }
    return run(codec, format -> format.decompress(input, offset, kept, output, outputOffset, size));
  }

  /** Whether so much of a page is best decompressed from a buffer outside the heap. */
  public static boolean worksOffHeap(CompressionCodec codec, double share) {
    return codec == CompressionCodec.SNAPPY || (codec == CompressionCodec.ZSTD && share >= 1);
  }

  /** Fills one direct buffer from another, for a codec that {@link #worksOffHeap}. */
  public void decompress(CompressionCodec codec, ByteBuffer input, ByteBuffer output)
      throws IOException {
    int size = output.remaining();
    int found =
        size == 0 ? 0 : run(codec, format -> ((NativeCodec) format).decompress(input, output));
    if (found != size) {
      throw wrongSize(found, size);
    }
  }

  private interface Call {
    int on(PageCodec format) throws IOException;
  }

  private int run(CompressionCodec codec, Call call) throws IOException {
    try {
      return call.on(load(codec));
    } catch (LinkageError | SnappyError e) {
      throw unloadable(codec, e);
    } catch (RuntimeException e) { // Each library has unchecked exceptions of its own.
      throw new IOException("its " + codec + " data is invalid (" + e.getMessage() + ")", e);
    }
  }

  private PageCodec load(CompressionCodec codec) {
    PageCodec format = loaded.get(codec);
    if (format == null) {
      format =
          switch (codec) {
            case SNAPPY -> new SnappyCodec();
            case ZSTD -> new ZstdCodec();
            case GZIP -> new GzipCodec();
            case BROTLI -> new BrotliCodec();
            case LZ4_RAW -> new Lz4Codec(false);
            case LZ4 -> new Lz4Codec(true);
            case LZO, UNCOMPRESSED -> throw unsupported(codec);
          };
      loaded.put(codec, format);
    }
    return format;
  }

  private static SkipstoneException unloadable(CompressionCodec codec, Error cause) {
    return ErrorCode.UNSUPPORTED
        .error(
            "Cannot load the native library for %s pages (%s). It is unpacked into %s: set java.io.tmpdir to a directory that is writable and not mounted noexec.",
            codec, cause.getMessage(), System.getProperty("java.io.tmpdir"))
        .causedBy(cause);
  }

  static IOException wrongSize(int found, int stated) {
    return new IOException("it holds " + found + " bytes, but its header says " + stated);
  }

  static SkipstoneException unsupported(CompressionCodec codec) {
    return ErrorCode.UNSUPPORTED.error(
        "Cannot write %s pages. Choose zstd, snappy, gzip, lz4_raw or uncompressed.", codec);
  }

  /**
   * Decompresses a stream into the room given. Returns one more than the room if it does not fit.
   */
  static int drain(InputStream stream, byte[] output, int offset, int room) throws IOException {
    try (stream) {
      return stream.readNBytes(output, offset, room) + (stream.read() < 0 ? 0 : 1);
    }
  }

  @Override
  public void close() {
    loaded.values().forEach(PageCodec::close);
    loaded.clear();
  }
}
