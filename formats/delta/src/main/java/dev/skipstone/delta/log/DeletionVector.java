package dev.skipstone.delta.log;

import dev.skipstone.core.json.Json;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.planner.table.FilePaths;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Where a file's deleted rows are recorded. Two vectors are equal if they name the same bytes.
 *
 * @param storageType {@code i} inline, {@code u} named by a UUID below the root, {@code p} by path
 * @param offset where the vector's length starts in its file
 */
public record DeletionVector(
    String root, String storageType, String pathOrData, long offset, long size, long cardinality)
    implements DataFile.Deletes {
  private static final int PORTABLE_MAGIC = 1681511377;
  private static final int NATIVE_MAGIC = 1681511376;

  static DeletionVector of(@Nullable Object descriptor, String root) {
    return new DeletionVector(
        root,
        String.valueOf(Json.text(descriptor, "storageType")),
        String.valueOf(Json.text(descriptor, "pathOrInlineDv")),
        Json.number(descriptor, "offset", 1),
        Json.number(descriptor, "sizeInBytes", -1),
        Json.number(descriptor, "cardinality", -1));
  }

  @Override
  public RoaringBitmap load(Context context) {
    String place = "an inline deletion vector in the log of " + root;
    try {
      ByteBuffer bytes;
      if (storageType.equals("i")) {
        bytes = inline();
      } else {
        String path = path();
        place = "the deletion vector " + path;
        bytes = read(path, context);
      }
      RoaringBitmap rows = decode(bytes.order(ByteOrder.LITTLE_ENDIAN));
      check(
          rows.getLongCardinality() == cardinality,
          "it holds another number of rows than the log says");
      return rows;
    } catch (SkipstoneException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw ErrorCode.CORRUPT_FILE
          .error(
              "Cannot read %s: %s. It is damaged: restore it, or query a table version that lacks it.",
              place,
              e instanceof StreamCorruptedException ? e.getMessage() : "its encoding is invalid")
          .causedBy(e);
    }
  }

  /** Z85 has groups of four bytes. Rust's encoder fills a short last one with leading hashes. */
  private ByteBuffer inline() {
    int lastGroup = pathOrData.length() - 5;
    int missing = 0;
    while (pathOrData.charAt(lastGroup + missing) == '#') {
      missing++;
    }
    byte[] bytes =
        Base85Codec.decodeAlignedBytes(
            pathOrData.substring(0, lastGroup)
                + "0".repeat(missing)
                + pathOrData.substring(lastGroup + missing));
    int lastWord = bytes.length - Integer.BYTES;
    System.arraycopy(bytes, lastWord + missing, bytes, lastWord, Integer.BYTES - missing);
    return ByteBuffer.wrap(bytes);
  }

  private String path() throws IOException {
    if (storageType.equals("p")) {
      return FilePaths.resolve(root, FilePaths.fromUri(root, pathOrData));
    }
    check(storageType.equals("u"), "its storage type is unknown");
    int split = pathOrData.length() - Base85Codec.ENCODED_UUID_LENGTH;
    String folder = split == 0 ? root : root + "/" + pathOrData.substring(0, split);
    return folder
        + "/deletion_vector_"
        + Base85Codec.decodeUUID(pathOrData.substring(split))
        + ".bin";
  }

  /** The stored form is the length, the bitmap and its CRC-32; both numbers are big-endian. */
  private ByteBuffer read(String path, Context context) throws IOException {
    check(offset >= 0 && size >= 0 && size < 1 << 30, "the log gives it an impossible place");
    int length = (int) size;
    byte[] bytes =
        Storage.of(context).readImmutable(path, new ByteRange(offset, size + 2 * Integer.BYTES));
    if (bytes == null) {
      throw ErrorCode.NOT_FOUND.error(
          "Cannot read the deletion vector %s: there is no such file. It was deleted, perhaps by VACUUM: query a later version.",
          path);
    }
    check(bytes.length == length + 2 * Integer.BYTES, "the file ends early");
    ByteBuffer stored = ByteBuffer.wrap(bytes);
    check(stored.getInt(0) == length, "its length is not the one in the log");
    CRC32 checksum = new CRC32();
    checksum.update(stored.array(), Integer.BYTES, length);
    check(
        stored.getInt(Integer.BYTES + length) == (int) checksum.getValue(),
        "its checksum is wrong");
    return stored.slice(Integer.BYTES, length);
  }

  /** Both forms hold one 32-bit bitmap for each 2^32 rows, and a file never has more than that. */
  private static RoaringBitmap decode(ByteBuffer bytes) throws IOException {
    if (bytes.getInt(0) == Integer.reverseBytes(NATIVE_MAGIC)) {
      bytes.order(ByteOrder.BIG_ENDIAN); // As in the protocol's own example of an inline vector.
    }
    int magic = bytes.getInt();
    check(magic == PORTABLE_MAGIC || magic == NATIVE_MAGIC, "its magic number is wrong");
    long bitmaps = magic == PORTABLE_MAGIC ? bytes.getLong() : bytes.getInt();
    RoaringBitmap rows = new RoaringBitmap();
    if (bitmaps != 0) {
      int keyOrSize = bytes.getInt();
      check(bitmaps == 1 && (magic == NATIVE_MAGIC || keyOrSize == 0), "it deletes rows past 2^32");
      rows.deserialize(bytes);
      check(rows.validate(), "its bitmap is out of order");
    }
    return rows;
  }

  private static void check(boolean holds, String otherwise) throws StreamCorruptedException {
    if (!holds) {
      throw new StreamCorruptedException(otherwise);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeletionVector vector
        && offset == vector.offset
        && storageType.equals(vector.storageType)
        && pathOrData.equals(vector.pathOrData);
  }

  @Override
  public int hashCode() {
    return Objects.hash(storageType, pathOrData, offset);
  }
}
