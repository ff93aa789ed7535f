package dev.skipstone.planner.index.keys;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.expr.function.text.CaseFold;
import dev.skipstone.io.type.DataType;
import java.math.BigDecimal;

/** The keys of a bloom filter index: a fingerprint of each whole value. Not thread-safe. */
public final class ValueKeys {
  private static final Hasher64 XXH3 = Hashing.xxh3_64();

  private final boolean isText;
  private final long range;
  private final CaseFold fold = new CaseFold();

  /** Keys fall evenly below {@code range}. */
  public ValueKeys(DataType type, long range) {
    this.isText = type == DataType.Primitive.VARCHAR;
    this.range = range;
  }

  /** The key of a row that is not null. */
  public long of(FlatVector values, int row) {
    return Math.multiplyHigh(hash(values, row) >>> 1, 2 * range);
  }

  private long hash(FlatVector values, int row) {
    if (values instanceof BytesVector bytes) {
      int start = bytes.starts()[row];
      int end = bytes.ends()[row];
      if (!isText) {
        return XXH3.hashBytesToLong(bytes.data(), start, end - start);
      }
      int length = fold.fold(bytes.data(), start, end);
      return XXH3.hashBytesToLong(fold.bytes(), 0, length);
    }
    if (values instanceof LongVector longs) {
      return XXH3.hashLongToLong(longs.values()[row]);
    }
    if (values instanceof DoubleVector doubles) {
      return XXH3.hashLongToLong(Order.key(doubles.values()[row]));
    }
    return XXH3.hashBytesToLong(
        ((BigDecimal) requireNonNull(values.get(row))).unscaledValue().toByteArray());
  }
}
