package dev.skipstone.expr.function.search;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.expr.function.kernel.Kernel;
import dev.skipstone.io.type.DataType;
import java.util.Arrays;

/** Tests whether something occurs in each row. Plain texts are sifted a whole column at a time. */
public final class SearchKernel implements Kernel {
  private final Sought sought;
  private final SearchedValues walker;
  private final DataType type;
  private final Buffers buffers = new Buffers();
  private int[] candidates = new int[0];

  public SearchKernel(Sought sought, DataType type) {
    this.sought = sought;
    this.walker = new SearchedValues(sought);
    this.type = type;
  }

  @Override
  public Vector apply(Vector[] arguments, int size) {
    Vector values = arguments[0];
    long[] found = buffers.longs(size);
    Arrays.fill(found, 0, size, 0);
    if (type == DataType.Primitive.VARCHAR && values instanceof BytesVector texts) {
      sift(texts, Batch.everyRow(size + 1), size, found);
    } else if (type instanceof DataType.ListOf list
        && list.element() == DataType.Primitive.VARCHAR
        && values instanceof ListVector lists
        && lists.elements() instanceof BytesVector texts) {
      sift(texts, lists.offsets(), size, found);
    } else {
      for (int row = 0; row < size; row++) {
        found[row] = walker.walk(values, row, type) ? 1 : 0;
      }
    }
    for (int row = 0; values.mayHaveNulls() && row < size; row++) {
      found[row] = values.isNull(row) ? 0 : found[row];
    }
    return new LongVector(found, null, size);
  }

  /** Each row has the texts from its offset up to the next. */
  private void sift(BytesVector texts, int[] offsets, int size, long[] found) {
    candidates = Buffers.atLeast(candidates, offsets[size]);
    int count = sought.candidates(texts, offsets[size], candidates);
    for (int i = 0, row = 0; i < count; i++) {
      int text = candidates[i];
      if (text >= offsets[0]
          && !texts.isNull(text)
          && sought.visit(texts.data(), texts.starts()[text], texts.ends()[text])) {
        while (offsets[row + 1] <= text) {
          row++;
        }
        found[row] = 1;
      }
    }
  }
}
