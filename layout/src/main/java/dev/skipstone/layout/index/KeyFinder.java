package dev.skipstone.layout.index;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.expr.function.text.Network;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.index.keys.AddressKeys;
import dev.skipstone.planner.index.keys.TextKeys;
import dev.skipstone.planner.index.keys.ValueKeys;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** Finds the keys of one kind of index in a column's values, a granule at a time. */
interface KeyFinder {
  /** About a page of rows: the least that a reader decodes. */
  int GRANULE_ROWS = 2 * Batch.MAX_ROWS;

  /** Takes a value that is not null. Its keys may be held back until {@link #flush}. */
  void add(FlatVector values, int row, LongConsumer keys);

  default boolean isFull(int rows) {
    return rows >= GRANULE_ROWS;
  }

  /**
   * The columns that it takes whole, as the fields of one struct; none if it takes single values.
   */
  default List<ColumnPath> parts() {
    return List.of();
  }

  /** Ends a granule. */
  default void flush(LongConsumer keys) {}

  static KeyFinder of(IndexKind kind, ColumnPath column, long keyRange) {
    if (kind == IndexKind.SEARCH) {
      return new WordFinder(column);
    }
    if (kind == IndexKind.TEXT) {
      return new OfText(keyRange);
    }
    if (kind == IndexKind.CIDR) {
      return (values, row, keys) -> {
        BytesVector text = (BytesVector) values;
        byte[] address = Network.address(text.data(), text.starts()[row], text.ends()[row]);
        if (address != null) {
          AddressKeys.of(address, keys);
        }
      };
    }
    ValueKeys fingerprints = new ValueKeys(column.type(), keyRange);
    return (values, row, keys) -> keys.accept(fingerprints.of(values, row));
  }

  /** Gathers the keys in a bitmap first, because texts repeat them so often. */
  final class OfText implements KeyFinder {
    private static final int GRANULE_BYTES = 2 << 20;

    private final TextKeys grams;
    private final long[] seen;
    private long bytes;

    private OfText(long keyRange) {
      grams = new TextKeys(keyRange);
      seen = new long[(int) (keyRange / Long.SIZE + 1)];
    }

    @Override
    public void add(FlatVector values, int row, LongConsumer keys) {
      BytesVector text = (BytesVector) values;
      grams.mark(text.data(), text.starts()[row], text.ends()[row], seen);
      bytes += text.ends()[row] - text.starts()[row];
    }

    @Override
    public boolean isFull(int rows) {
      return rows >= 2 * GRANULE_ROWS || bytes >= GRANULE_BYTES;
    }

    @Override
    public void flush(LongConsumer keys) {
      for (int word = 0; word < seen.length; word++) {
        for (long bits = seen[word]; bits != 0; bits &= bits - 1) {
          keys.accept((long) word * Long.SIZE + Long.numberOfTrailingZeros(bits));
        }
      }
      Arrays.fill(seen, 0);
      bytes = 0;
    }
  }
}
