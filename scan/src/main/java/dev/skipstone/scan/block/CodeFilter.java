package dev.skipstone.scan.block;

import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.expr.ValueSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tests a block's rows for membership of a set without unpacking them. The set becomes the few
 * codes at which membership flips, and each packed word is compared with those as a whole. For one
 * thread.
 */
public final class CodeFilter {
  /** Each edge is a pass over the words. With more, unpacking and looking up is quicker. */
  private static final int MOST_EDGES = 8;

  private static final int MOST_ENTRIES = 4096;

  private final ValueSet values;

  /** What the last block's codes stood for: a dictionary, or the divisor of its numbers. */
  private @Nullable Block dictionary;

  private double divisor;

  /** For such codes, starting outside. Null if there are too many. */
  private long @Nullable [] edges;

  private long[] matches = new long[0];

  public CodeFilter(ValueSet values) {
    this.values = values;
  }

  /**
   * Clears bit {@code i} of {@code passing} if row {@code from + i} is not in the set, for {@code
   * count} rows.
   *
   * @return false if the block's encoding does not allow that; the bits are then unchanged
   */
  public boolean apply(Block block, int from, int count, long[] passing, BlockBuffers buffers) {
    int words = block.size / Long.SIZE + 2;
    matches = matches.length < words ? new long[words] : matches;
    boolean isMarked = false;
    if (block instanceof DictionaryBlock encoded) {
      isMarked = markIds(encoded, buffers);
    } else if (block instanceof IntegerBlock integers && integers.packing == null) {
      isMarked = markNumbers(integers.values, 1, integers.nulls, buffers);
    } else if (block instanceof DoubleBlock doubles && doubles.isDecimal()) {
      isMarked = markNumbers(doubles.codes, doubles.divisor, doubles.nulls, buffers);
    }
    for (int i = 0, word = from / Long.SIZE; isMarked && i * Long.SIZE < count; i++, word++) {
      passing[i] &= matches[word] >>> from | (matches[word + 1] << 1) << ~from;
    }
    return isMarked;
  }

  private boolean markIds(DictionaryBlock block, BlockBuffers buffers) {
    if (block.dictionary != dictionary) {
      dictionary = block.dictionary;
      divisor = 0;
      edges =
          block.dictionary.size > MOST_ENTRIES
              ? null
              : edgesAmong(DictionaryBlock.entriesOf(block.dictionary, buffers));
    }
    if (edges == null || block.ids.runStarts != null) {
      return false;
    }
    block.ids.mark(edges, matches, buffers);
    return true;
  }

  private long @Nullable [] edgesAmong(FlatVector entries) {
    long[] found = new long[MOST_EDGES];
    int count = 0;
    for (int id = 0; id < entries.size(); id++) {
      boolean isInside = !entries.isNull(id) && values.isInside(values.rank(entries, id));
      if (isInside != (count % 2 == 1)) {
        if (count == MOST_EDGES) {
          return null;
        }
        found[count++] = id;
      }
    }
    return Arrays.copyOf(found, count);
  }

  private boolean markNumbers(PackedLongs codes, double by, NullBits nulls, BlockBuffers buffers) {
    if (by != divisor) {
      dictionary = null;
      divisor = by;
      edges = values.edgeCount() > MOST_EDGES ? null : edgesOfNumbers();
    }
    if (edges == null || codes.runStarts != null) {
      return false;
    }
    codes.mark(edges, matches, buffers);
    nulls.clear(matches);
    return true;
  }

  private long[] edgesOfNumbers() {
    long[] found = new long[values.edgeCount() + 1];
    int count = 0;
    if (values.isInside(0)) {
      found[count++] = Long.MIN_VALUE;
    }
    for (int i = 0; i < values.edgeCount(); i++) {
      if (values.edge(i) instanceof Long integer) {
        found[count++] = integer;
      } else if (reaches(Long.MAX_VALUE, (Double) values.edge(i))) {
        found[count++] = leastReaching((Double) values.edge(i));
      }
    }
    return Arrays.copyOf(found, count);
  }

  /** By bisection, since a product of the edge and the divisor may round the other way. */
  private long leastReaching(double edge) {
    long low = Long.MIN_VALUE;
    for (long high = Long.MAX_VALUE; low < high; ) {
      long middle = low + ((high - low) >>> 1);
      if (reaches(middle, edge)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private boolean reaches(long code, double edge) {
    return Order.key((double) code / divisor) >= Order.key(edge);
  }
}
