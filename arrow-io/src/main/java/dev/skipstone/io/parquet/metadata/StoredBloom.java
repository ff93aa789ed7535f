package dev.skipstone.io.parquet.metadata;

import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.io.parquet.bloom.BloomFilter;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.schema.Conversion;
import dev.skipstone.io.parquet.schema.LeafColumn;
import dev.skipstone.io.storage.ByteRange;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongPredicate;
import org.apache.parquet.format.BloomFilterHeader;
import org.jspecify.annotations.Nullable;

/**
 * The bloom filter of a chunk.
 *
 * @param filter null if it is of a kind or size that cannot be used
 */
public record StoredBloom(@Nullable BloomFilter filter, long retainedBytes) implements Cacheable {
  private static final int HEADER_BYTES = 64;

  /**
   * Up to this many values are looked up block by block, the first time that a local filter is
   * asked.
   */
  private static final int FEW_VALUES = 4;

  private static final int MAX_BYTES =
      (int) Math.min(BloomFilter.MAX_BYTES, Runtime.getRuntime().maxMemory() / 32);

  /**
   * False only if the filter of a chunk that {@link StoredChunk#hasBloom} proves all the values
   * absent.
   */
  public static boolean mayContainAny(
      FileSource file, StoredChunk chunk, Conversion conversion, List<Object> values) {
    try {
      LongPredicate filter;
      if (chunk.probed || values.size() > FEW_VALUES || file.isRemote()) {
        BloomFilter whole = file.cached(chunk, StoredBloom.class, () -> load(file, chunk)).filter;
        filter = whole == null ? null : whole::mayContain;
      } else {
        ByteRange bits = locate(file.read(chunk.bloomAt, headerBytes(file, chunk)), chunk);
        filter = bits == null ? null : hash -> probeBlock(file, bits, hash);
      }
      chunk.probed = true;
      return filter == null || mayContainAny(filter, conversion, values);
    } catch (MalformedException e) {
      throw file.damaged(conversion.leaf(), "bloom filter at byte " + chunk.bloomAt, e);
    }
  }

  private static boolean mayContainAny(
      LongPredicate filter, Conversion conversion, List<Object> values) {
    for (Object value : values) {
      long[] hashes = conversion.bloomHashes(value);
      if (hashes == null) {
        return true;
      }
      for (long hash : hashes) {
        if (filter.test(hash)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean probeBlock(FileSource file, ByteRange bits, long hash) {
    long offset =
        bits.offset()
            + (long) BloomFilter.blockOf(hash, (int) bits.length()) * BloomFilter.BLOCK_BYTES;
    return BloomFilter.fromBytes(file.read(offset, BloomFilter.BLOCK_BYTES)).mayContain(hash);
  }

  /** Caches a file's filters, for as long as there is room, so that a lookup need not open it. */
  public static void loadAll(FileSource file, BooleanSupplier hasRoom) {
    Footer footer = file.footer();
    for (int group = 0; group < footer.rowGroupCount(); group++) {
      for (LeafColumn leaf : footer.leaves()) {
        StoredChunk chunk = footer.chunk(group, leaf);
        if (chunk.hasBloom() && hasRoom.getAsBoolean()) {
          file.cached(chunk, StoredBloom.class, () -> load(file, chunk));
          chunk.probed = true;
        }
      }
    }
  }

  /** Announces the filters that have not been probed before, and so are not cached. */
  public static void prefetch(FileSource file, List<StoredChunk> chunks) {
    announce(file, chunks.stream().filter(chunk -> chunk.hasBloom() && !chunk.probed).toList());
  }

  private static void announce(FileSource file, List<StoredChunk> chunks) {
    List<ByteRange> ranges =
        chunks.stream()
            .filter(
                chunk ->
                    chunk.bloomLength > 0
                        && chunk.bloomLength <= MAX_BYTES
                        && chunk.bloomAt <= file.size() - chunk.bloomLength)
            .map(chunk -> new ByteRange(chunk.bloomAt, chunk.bloomLength))
            .toList();
    if (!ranges.isEmpty()) {
      file.prefetch(ranges);
    }
  }

  private static StoredBloom load(FileSource file, StoredChunk chunk) {
    announce(file, List.of(chunk));
    ByteRange bits = locate(file.read(chunk.bloomAt, headerBytes(file, chunk)), chunk);
    if (bits == null || bits.length() > MAX_BYTES) {
      return new StoredBloom(null, 0);
    }
    return new StoredBloom(
        BloomFilter.fromBytes(file.read(bits.offset(), (int) bits.length())), bits.length());
  }

  private static int headerBytes(FileSource file, StoredChunk chunk) {
    return (int)
        Math.min(
            HEADER_BYTES, chunk.bloomLength > 0 ? chunk.bloomLength : file.size() - chunk.bloomAt);
  }

  private static @Nullable ByteRange locate(byte[] bytes, StoredChunk chunk) {
    BloomFilterHeader header = new BloomFilterHeader();
    int length = Thrift.tryRead(header, bytes, 0, bytes.length);
    if (length == Thrift.INCOMPLETE
        || !header.getAlgorithm().isSetBLOCK()
        || !header.getHash().isSetXXHASH()
        || !header.getCompression().isSetUNCOMPRESSED()) {
      return null;
    }
    int size = header.getNumBytes();
    if (size <= 0
        || size % BloomFilter.BLOCK_BYTES != 0
        || (chunk.bloomLength > 0 && size > chunk.bloomLength - length)) {
      throw new MalformedException("it has the impossible size of %d bytes", size);
    }
    return new ByteRange(chunk.bloomAt + length, size);
  }
}
