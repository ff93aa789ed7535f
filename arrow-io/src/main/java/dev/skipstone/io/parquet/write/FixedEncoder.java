package dev.skipstone.io.parquet.write;

import dev.skipstone.io.parquet.bloom.BloomFilter;
import dev.skipstone.io.vector.ObjectVector;
import dev.skipstone.io.vector.Vector;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Encodes wide decimals and intervals, as plain arrays of one length. */
final class FixedEncoder extends ValueEncoder {
  private final Leaf leaf;
  private final ByteSink page = new ByteSink();
  private @Nullable BigDecimal min;
  private @Nullable BigDecimal max;

  FixedEncoder(Leaf leaf, boolean hasBloom) {
    super(0, hasBloom);
    this.leaf = leaf;
  }

  @Override
  void add(Vector vector, int[] positions, int more) {
    Object[] values = ((ObjectVector) vector.flat()).values();
    for (int i = 0; i < more; i++) {
      byte[] bytes = leaf.plain(values[positions[i]]);
      page.write(bytes, 0, bytes.length);
      if (hashes != null) {
        hashes.appendLong(BloomFilter.hashBytes(bytes, 0, bytes.length));
      }
      if (values[positions[i]] instanceof BigDecimal number) { // Parquet gives intervals no order.
        min = min == null ? number : min.min(number);
        max = max == null ? number : max.max(number);
      }
    }
    count += more;
  }

  @Override
  long pageBytes() {
    return page.size();
  }

  @Override
  Encoded finishPage(ByteSink out) {
    out.write(page.array(), 0, page.size());
    Encoded encoded = endPage(min, max, 0);
    page.truncate(0);
    min = null;
    max = null;
    return encoded;
  }

  @Override
  long retainedBytes() {
    return page.array().length;
  }
}
