package dev.skipstone.io.format;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.compress.Gzip;
import dev.skipstone.io.compress.Zstandard;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;

/** A file from its start to its end, decompressed if its first bytes say so. */
public final class FileStreams {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int MOST_WINDOW_KB = 256 << 10;

  /** Other codecs are not detected, because plain text may start with their signatures. */
  private static final Set<String> CODECS =
      Set.of(
          CompressorStreamFactory.GZIP,
          CompressorStreamFactory.ZSTANDARD,
          CompressorStreamFactory.BZIP2,
          CompressorStreamFactory.XZ,
          CompressorStreamFactory.LZ4_FRAMED,
          CompressorStreamFactory.SNAPPY_FRAMED);

  private static final Set<String> COMPRESSED_ENDINGS =
      Set.of(
          "gz", "gzip", "zst", "zstd", "bz2", "xz", "lz4", "sz", "snappy", "deflate", "br", "lzo",
          "zip");
  private static final Set<String> BINARY_ENDINGS =
      Set.of("parquet", "parq", "pq", "orc", "arrow", "arrows", "feather", "ipc");

  /** Snappy's. A file that is cut within its signature looks like text. */
  private static final int LONGEST_SIGNATURE = 10;

  private FileStreams() {}

  /** Whether a file's name tells of a format that takes some bytes even for no rows. */
  public static boolean isNeverEmpty(FileInfo file) {
    return COMPRESSED_ENDINGS.contains(ending(file)) || BINARY_ENDINGS.contains(ending(file));
  }

  private static String ending(FileInfo file) {
    return file.path().substring(file.path().lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  /** A file's bytes, decompressed if they start as a codec's do. The stream supports marks. */
  public static InputStream bytes(FileInfo file, Context context) throws IOException {
    return bytes(file, stored(file, context));
  }

  /** The same for a stream that supports marks, such as a member of an archive. */
  public static InputStream bytes(FileInfo file, InputStream stored) throws IOException {
    try {
      String codec = codecOf(stored);
      if (codec == null
          && file.size() < LONGEST_SIGNATURE
          && COMPRESSED_ENDINGS.contains(ending(file))) {
        throw new EOFException("it has " + file.size() + " bytes, too few for a compressed file");
      }
      return codec == null
          ? stored
          : new BufferedInputStream(decompressing(codec, stored), BUFFER_BYTES);
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  /** The native codecs work outside the heap, so that they do not hold off the collector. */
  private static InputStream decompressing(String codec, InputStream stored) throws IOException {
    return switch (codec) {
      case CompressorStreamFactory.GZIP -> Gzip.decompressing(stored);
      case CompressorStreamFactory.ZSTANDARD -> Zstandard.decompressing(stored);
      default ->
          new CompressorStreamFactory(true, MOST_WINDOW_KB)
              .createCompressorInputStream(codec, stored);
    };
  }

  /** The {@code encoding} option. */
  public static Charset charset(FormatOptions options) {
    String name = options.text("encoding");
    try {
      return name == null
          ? StandardCharsets.UTF_8
          : Charset.forName(name.replaceFirst("(?i)^latin-", "latin"));
    } catch (IllegalArgumentException e) {
      throw options
          .invalid("encoding", "a name such as 'utf-8', 'utf-16' or 'windows-1252'")
          .causedBy(e);
    }
  }

  public static SkipstoneException failure(FileInfo file, Throwable cause) {
    return cause instanceof CharacterCodingException
        ? ErrorCode.INVALID_VALUE
            .error(
                "Cannot read %s: it has bytes that are not text in its encoding, which is UTF-8 by default. Name the right one, as in encoding => 'windows-1252'.",
                file.path())
            .causedBy(cause)
        : ErrorCode.CORRUPT_FILE
            .error(
                "Cannot read %s: %s. Check that the file is whole and of this format.",
                file.path(), Objects.requireNonNullElse(cause.getMessage(), "it ends early"))
            .causedBy(cause);
  }

  public static boolean isCompressed(FileInfo file, Context context) throws IOException {
    try (InputStream stored = stored(file, context)) {
      return codecOf(stored) != null;
    }
  }

  private static @Nullable String codecOf(InputStream in) {
    try {
      String codec = CompressorStreamFactory.detect(in);
      return CODECS.contains(codec) ? codec : null;
    } catch (CompressorException none) {
      return null;
    }
  }

  private static InputStream stored(FileInfo file, Context context) {
    return new BufferedInputStream(
        new Sequential(Storage.of(context).open(file), context), BUFFER_BYTES);
  }

  /**
   * Reads in growing blocks: a sample costs one small request, and a whole file few rounds of large
   * ones.
   */
  private static final class Sequential extends InputStream {
    private static final int FIRST_BLOCK = 1 << 20;
    private static final int LARGEST_REMOTE_BLOCK = 16 << 20;
    private final InputFile file;
    private final Context context;
    private final Reservation memory;
    private final boolean isRemote;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private long position;

    Sequential(InputFile file, Context context) {
      this.file = file;
      this.context = context;
      this.memory = new Reservation(context.memory(), "reading a file");
      this.isRemote = Storage.of(context).isRemote(file.info().path());
    }

    @Override
    public int read() {
      return fill() ? block.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      if (!block.hasRemaining()
          && !isRemote
          && length >= BUFFER_BYTES
          && position < file.info().size()) {
        int count = (int) Math.min(length, file.info().size() - position);
        readOn(ByteBuffer.wrap(into, offset, count));
        return count;
      }
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, block.remaining());
      block.get(into, offset, count);
      return count;
    }

    private boolean fill() {
      long left = file.info().size() - position;
      if (!block.hasRemaining() && left > 0) {
        int largestBlock = isRemote ? LARGEST_REMOTE_BLOCK : FIRST_BLOCK;
        int wanted =
            (int) Math.min(left, Math.min(largestBlock, Math.max(FIRST_BLOCK, 4 * position)));
        if (wanted > block.capacity() && (memory.tryResize(wanted) || position == 0)) {
          block = ByteBuffer.allocate(wanted);
        }
        readOn(block.clear().limit(Math.min(wanted, block.capacity())));
        block.flip();
      }
      return block.hasRemaining();
    }

    private void readOn(ByteBuffer into) {
      context.checkCancelled();
      int count = into.remaining();
      file.read(position, into);
      position += count;
      if (position == file.info().size()) {
        file.requireUnchanged();
      }
    }

    @Override
    public void close() {
      memory.close();
      file.close();
    }
  }
}
