package dev.skipstone.io.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The form of every file: blocks of 64 KB, each followed by a CRC-32C. That also covers the file's
 * name and the block's number, to catch intact bytes in the wrong place.
 */
final class Blocks {
  private static final int BLOCK_BYTES = 64 << 10;
  private static final int STORED_BYTES = BLOCK_BYTES + Integer.BYTES;

  private Blocks() {}

  static long storedLength(long length) {
    return length + Integer.BYTES * ((length + BLOCK_BYTES - 1) / BLOCK_BYTES);
  }

  /** Writes the content of the file {@code name} from the start of a channel. */
  static void write(FileChannel file, Path name, byte[] content) throws IOException {
    ByteBuffer stored = buffer(content.length);
    for (int block = 0; (long) block * BLOCK_BYTES < content.length; block++) {
      int length = Math.min(BLOCK_BYTES, content.length - block * BLOCK_BYTES);
      stored.clear().put(content, block * BLOCK_BYTES, length);
      stored.putInt(checksum(name, block, stored.slice(0, length))).flip();
      while (stored.hasRemaining()) {
        file.write(stored, (long) block * STORED_BYTES + stored.position());
      }
    }
  }

  /** Fills a buffer from byte {@code from} of a content that is {@code total} bytes long. */
  static void read(FileChannel file, Path name, long total, long from, ByteBuffer into)
      throws IOException {
    ByteBuffer stored = buffer(total);
    int skipped = (int) (from % BLOCK_BYTES);
    for (long block = from / BLOCK_BYTES; into.hasRemaining(); block++, skipped = 0) {
      int length = (int) Math.min(BLOCK_BYTES, total - block * BLOCK_BYTES);
      stored.clear().limit(length + Integer.BYTES);
      while (stored.hasRemaining()) {
        if (file.read(stored, block * STORED_BYTES + stored.position()) < 0) {
          throw new StreamCorruptedException("it was cut");
        }
      }
      if (stored.getInt(length) != checksum(name, block, stored.slice(0, length))) {
        throw new StreamCorruptedException("its checksum is wrong");
      }
      into.put(stored.slice(skipped, Math.min(length - skipped, into.remaining())));
    }
  }

  /** The content of a file of one block, or null if it is absent or damaged. */
  static byte @Nullable [] readSmall(Path name) {
    try (FileChannel file = PrivateFiles.open(name, READ)) {
      return readSmall(file, name);
    } catch (IOException e) {
      return null;
    }
  }

  static byte @Nullable [] readSmall(FileChannel file, Path name) throws IOException {
    long length = file.size() - Integer.BYTES;
    if (length <= 0 || length > BLOCK_BYTES) {
      return null;
    }
    ByteBuffer content = ByteBuffer.allocate((int) length);
    try {
      read(file, name, length, 0, content);
      return content.array();
    } catch (StreamCorruptedException e) {
      return null;
    }
  }

  private static ByteBuffer buffer(long total) {
    return ByteBuffer.allocate((int) Math.min(BLOCK_BYTES, total) + Integer.BYTES);
  }

  private static int checksum(Path name, long block, ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(name.getFileName().toString().getBytes(UTF_8));
    crc.update(bytes);
    return (int) (crc.getValue() + block);
  }
}
