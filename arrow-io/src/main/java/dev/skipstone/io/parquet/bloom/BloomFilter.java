package dev.skipstone.io.parquet.bloom;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A split-block bloom filter: a hash picks one block of eight words, and one bit in each. The one
 * in parquet-java takes 1.3 to 1.7 times as long to fill, cannot be probed by two threads at once,
 * and comes with 5 MB of jars.
 */
public final class BloomFilter {
  public static final int BLOCK_BYTES = 32;
  public static final int MAX_BYTES = 128 << 20;

  private static final Hasher64 XXH = Hashing.xxh64();
  private static final int[] SALT = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
  };

  private final int[] words;

  private BloomFilter(int bytes) {
    words = new int[bytes / Integer.BYTES];
  }

  /** An empty filter that is wrong about this share of absent values once it is full. */
  public static BloomFilter sizedFor(long distinctValues, double falsePositiveRate) {
    double bytes = -distinctValues / Math.log(1 - Math.pow(falsePositiveRate, 1.0 / 8));
    int least = (int) Math.min(MAX_BYTES, Math.max(BLOCK_BYTES, Math.ceil(bytes)));
    return new BloomFilter(
        Integer.highestOneBit(least - 1) << 1); // Other readers want a power of two.
  }

  /** An empty filter of about so many bytes, for one that no other reader will see. */
  public static BloomFilter ofSize(int bytes) {
    return new BloomFilter((bytes / BLOCK_BYTES + 1) * BLOCK_BYTES);
  }

  /** The filter with this stored bit set, which is a whole number of blocks. */
  public static BloomFilter fromBytes(byte[] bits) {
    BloomFilter filter = new BloomFilter(bits.length);
    ByteBuffer.wrap(bits).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(filter.words);
    return filter;
  }

  public long retainedBytes() {
    return 32 + (long) Integer.BYTES * words.length;
  }

  /** The bit set as it is stored after its header. */
  public byte[] toBytes() {
    ByteBuffer bits =
        ByteBuffer.allocate(words.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bits.asIntBuffer().put(words);
    return bits.array();
  }

  /** The block that a hash belongs to, in a filter of so many bytes. */
  public static int blockOf(long hash, int bytes) {
    return (int) (((hash >>> 32) * (bytes / BLOCK_BYTES)) >>> 32);
  }

  public void add(long hash) {
    int first = blockOf(hash, words.length * Integer.BYTES) * SALT.length;
    for (int i = 0; i < SALT.length; i++) {
      words[first + i] |= bit(hash, i);
    }
  }

  public boolean mayContain(long hash) {
    int first = blockOf(hash, words.length * Integer.BYTES) * SALT.length;
    for (int i = 0; i < SALT.length; i++) {
      if ((words[first + i] & bit(hash, i)) == 0) {
        return false;
      }
    }
    return true;
  }

  private static int bit(long hash, int word) {
    return 1 << (((int) hash * SALT[word]) >>> 27);
  }

  /** The hash of an INT32, or of a FLOAT's raw bits. */
  public static long hashInt(int value) {
    return XXH.hashIntToLong(value);
  }

  /** The hash of an INT64, or of a DOUBLE's raw bits. */
  public static long hashLong(long value) {
    return XXH.hashLongToLong(value);
  }

  /** The hash of a byte array, without its length. */
  public static long hashBytes(byte[] data, int start, int end) {
    return XXH.hashBytesToLong(data, start, end - start);
  }
}
