package dev.skipstone.text.arrow;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Looks over the types in an ORC file's footer. On one that it cannot take, the native reader ends
 * the whole process.
 */
final class OrcSchema {
  private static final int MOST_DEPTH = 100;
  private static final int MOST_FOOTER_BYTES =
      (int) Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);
  private static final int LARGEST_CHUNK = 1 << 23;

  // The numbers of fields in the format's protocol buffers.
  private static final int FOOTER_LENGTH = 1;
  private static final int COMPRESSION = 2;
  private static final int CHUNK_SIZE = 3;
  private static final int TYPES = 4;
  private static final int SUBTYPES = 2;
  private static final int PRECISION = 5;

  /** A field of a message: a number, or else bytes. */
  private record Entry(long number, ByteBuffer bytes) {}

  private OrcSchema() {}

  static void check(Path path) throws IOException {
    List<Entry> types = entries(footer(path), TYPES);
    int[] depths = new int[types.size()];
    for (int type = 0; type < types.size(); type++) {
      long precision = number(types.get(type).bytes, PRECISION);
      if (precision < 0 || precision > DataType.Decimal.MAX_PRECISION) {
        throw new IOException("its schema has a decimal of " + precision + " digits");
      }
      if (depths[type] > MOST_DEPTH) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "The schema nests deeper than the limit of %d levels. Rewrite the file with a flatter one.",
            MOST_DEPTH);
      }
      for (Entry subtypes : entries(types.get(type).bytes, SUBTYPES)) {
        do {
          long child = subtypes.bytes.hasRemaining() ? varint(subtypes.bytes) : subtypes.number;
          if (child <= type || child >= depths.length || depths[(int) child] != 0) {
            throw new IOException("its schema is not a tree");
          }
          depths[(int) child] = depths[type] + 1;
        } while (subtypes.bytes.hasRemaining());
      }
    }
  }

  /** A file ends with its footer, a postscript, and the postscript's length. */
  private static ByteBuffer footer(Path path) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      ByteBuffer postscript =
          before(file, file.length() - 1, before(file, file.length(), 1).get() & 0xFF);
      ByteBuffer stored =
          before(file, file.length() - 1 - postscript.limit(), number(postscript, FOOTER_LENGTH));
      long codec = number(postscript, COMPRESSION);
      return codec == 0 ? stored : decompress(stored, codec, number(postscript, CHUNK_SIZE));
    }
  }

  private static ByteBuffer before(RandomAccessFile file, long end, long length)
      throws IOException {
    if (length <= 0 || length > Math.min(end, MOST_FOOTER_BYTES)) {
      throw new IOException("it does not end as an ORC file does");
    }
    byte[] bytes = new byte[(int) length];
    file.seek(end - length);
    file.readFully(bytes);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Each chunk follows three bytes: its length, above a bit that is set if it was left as it is.
   */
  private static ByteBuffer decompress(ByteBuffer stored, long codec, long chunkSize)
      throws IOException {
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    byte[] chunk =
        new byte[chunkSize > 0 && chunkSize < LARGEST_CHUNK ? (int) chunkSize : LARGEST_CHUNK];
    while (stored.hasRemaining()) {
      int header = (stored.getShort() & 0xFFFF) | (stored.get() & 0xFF) << Short.SIZE;
      ByteBuffer input = take(stored, header >>> 1);
      if ((header & 1) != 0) {
        plain.write(input.array(), input.arrayOffset(), input.limit());
      } else {
        plain.write(
            chunk,
            0,
            codec == 1
                ? inflate(input, chunk)
                : decompressor(codec)
                    .decompress(
                        input.array(), input.arrayOffset(), input.limit(), chunk, 0, chunk.length));
      }
      if (plain.size() > MOST_FOOTER_BYTES) {
        throw new IOException("its footer has more than " + (MOST_FOOTER_BYTES >> 20) + " MB");
      }
    }
    return ByteBuffer.wrap(plain.toByteArray());
  }

  private static Decompressor decompressor(long codec) throws IOException {
    return switch ((int) codec) {
      case 2 -> new SnappyDecompressor();
      case 3 -> new LzoDecompressor();
      case 4 -> new Lz4Decompressor();
      case 5 -> new ZstdDecompressor();
      default -> throw new IOException("its compression, number " + codec + ", is unknown");
    };
  }

  private static int inflate(ByteBuffer input, byte[] output) throws IOException {
    Inflater inflater = new Inflater(true);
    try {
      inflater.setInput(input);
      return inflater.inflate(output);
    } catch (DataFormatException e) {
      throw new IOException("its footer cannot be decompressed", e);
    } finally {
      inflater.end();
    }
  }

  /** The last value of a field, as the format has it, or 0. */
  private static long number(ByteBuffer message, int id) throws IOException {
    List<Entry> found = entries(message, id);
    return found.isEmpty() ? 0 : found.get(found.size() - 1).number;
  }

  private static List<Entry> entries(ByteBuffer message, int id) throws IOException {
    List<Entry> found = new ArrayList<>();
    for (ByteBuffer in = message.duplicate(); in.hasRemaining(); ) {
      long tag = Integer.toUnsignedLong((int) varint(in));
      long number = (tag & 7) == 0 ? varint(in) : 0;
      ByteBuffer bytes =
          take(
              in,
              switch ((int) tag & 7) {
                case 0 -> 0;
                case 1 -> Long.BYTES;
                case 2 -> varint(in);
                case 5 -> Integer.BYTES;
                default -> -1;
              });
      if (tag >>> 3 == id) {
        found.add(new Entry(number, bytes));
      }
      if (found.size() > MOST_FOOTER_BYTES / 128) {
        throw new IOException("its schema has too many fields");
      }
    }
    return found;
  }

  private static ByteBuffer take(ByteBuffer in, long length) throws IOException {
    if (length < 0 || length > in.remaining()) {
      throw new IOException("its footer cannot be parsed");
    }
    ByteBuffer taken = in.slice(in.position(), (int) length);
    in.position(in.position() + (int) length);
    return taken;
  }

  private static long varint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
