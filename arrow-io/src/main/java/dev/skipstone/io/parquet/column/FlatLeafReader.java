package dev.skipstone.io.parquet.column;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.decode.HybridDecoder;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.decode.NullSlots;
import dev.skipstone.io.parquet.schema.Conversion;
import dev.skipstone.io.parquet.schema.LeafColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a leaf that lies in no list, so that a page has one entry for each row. */
final class FlatLeafReader extends LeafReader {
  /** With fewer rows than this in a batch, the end of a page is decompressed only on demand. */
  private static final int FEW_ROWS = Batch.MAX_ROWS / 8;

  private long pageFirstRow;
  private long pageEndRow;
  private @Nullable StoredPage unopened;

  /** Whether the page has no null, so that a row's index is its value's. */
  private boolean dense;

  /** How many of the page's entries have been passed, and how many values they had. */
  private int entriesPassed;

  private int valuesPassed;

  /** A bit for each entry of a window: whether it has a value. And how many before each word do. */
  private long[] defined = new long[0];

  private int[] valuesBefore = new int[0];
  private final HybridDecoder keptLevels = new HybridDecoder();

  FlatLeafReader(
      PageSource pages,
      LeafColumn leaf,
      @Nullable Conversion conversion,
      RowRanges rows,
      LeafBuffers buffers) {
    super(pages, leaf, conversion, rows, buffers);
  }

  @Override
  void collect(long base, int[] positions, int count) {
    for (int from = 0, to; from < count; from = to) {
      seek(base + positions[from]);
      StoredPage next = unopened;
      unopened = null;
      to = ColumnReader.endOf(pageEndRow - base, positions, from, count);
      int shift = (int) (base - pageFirstRow);
      if (next != null) {
        open(next, count < FEW_ROWS ? (positions[to - 1] + shift + 1.0) / next.entries() : 1);
        dense = definitionDecoder.startsWithRun(levels.definition(), next.entries());
        entriesPassed = 0;
        valuesPassed = 0;
        keptLevels.startAt(definitionDecoder);
      }
      if (dense) {
        take(positions, from, to, shift);
      } else {
        takeAmongNulls(positions, from, to, shift);
        if (keepsLevels) {
          keepLevels(positions, from, to, shift, count);
        }
      }
    }
    if (levelCount > 0) {
      defineUpTo(count, count);
    }
  }

  @Override
  RowRanges pageAround(long row) {
    try {
      seek(row);
    } catch (MalformedException e) {
      throw pages.damaged(e);
    }
    return RowRanges.of(pageFirstRow, pageEndRow);
  }

  private void seek(long row) {
    if (row >= pageEndRow) {
      unopened = pages.seek(row);
      pageFirstRow = pages.firstRow();
      pageEndRow = pages.endRow();
    }
  }

  /** Writes the levels of the rows that came from pages without nulls. */
  private void defineUpTo(int row, int count) {
    Arrays.fill(buffers.definitions.atLeast(count), levelCount, row, levels.definition());
    levelCount = row;
  }

  private void keepLevels(int[] positions, int from, int to, int shift, int count) {
    defineUpTo(from, count);
    int[] definitions = buffers.definitions.atLeast(count);
    if (positions[to - 1] - positions[from] + 1 == to - from) {
      keptLevels.read(positions[from] + shift, to - from, definitions, from);
    } else {
      keptLevels.pick(positions, from, to, shift, definitions, from);
    }
    levelCount = to;
  }

  private void takeAmongNulls(int[] positions, int from, int to, int shift) {
    int first = positions[from] + shift;
    int span = positions[to - 1] - positions[from] + 1;
    while (entriesPassed < first) {
      pass(Math.min(Batch.MAX_ROWS, first - entriesPassed));
    }
    int firstValue = valuesPassed;
    pass(span);
    buffers.nulls.expect(to - from);
    if (span == to - from) {
      addNulls(from, span);
      takeRange(firstValue, valuesPassed - firstValue);
    } else {
      int[] indexes = buffers.valueIndexes.atLeast(to - from);
      take(indexes, 0, findValues(positions, from, to, indexes), 0);
    }
  }

  private void addNulls(int from, int count) {
    NullSlots nulls = buffers.nulls;
    for (int first = 0; first < count; first += Long.SIZE) {
      long missing = ~defined[first >>> 6] & (count - first < Long.SIZE ? (1L << count) - 1 : -1);
      for (; missing != 0; missing &= missing - 1) {
        nulls.add(from + first + Long.numberOfTrailingZeros(missing));
      }
    }
  }

  /** Writes where in the page the values of some rows of the window are, and returns how many. */
  private int findValues(int[] positions, int from, int to, int[] indexes) {
    int count = to - from;
    byte[] isNull = buffers.present.forRows(count);
    for (int i = 0, first = positions[from]; i < count; i++) {
      int entry = positions[from + i] - first;
      long word = defined[entry >>> 6];
      indexes[i] = valuesBefore[entry >>> 6] + Long.bitCount(word & ((1L << entry) - 1));
      isNull[i] = (byte) (~word >>> entry & 1);
    }
    int[] rows = buffers.pageDefinitions.atLeast(count);
    int nulls = buffers.present.positions(count, rows);
    for (int i = 0; i < nulls; i++) {
      buffers.nulls.add(from + rows[i]);
    }
    buffers.present.invert(count);
    return nulls == 0 ? count : buffers.present.keep(indexes, count, indexes);
  }

  /** Decodes the next levels, and counts their values. */
  private void pass(int count) {
    int words = (count + Long.SIZE - 1) >>> 6;
    if (defined.length <= words) {
      defined = new long[Math.max(words, Batch.MAX_ROWS / Long.SIZE) + 1];
      valuesBefore = new int[defined.length];
    }
    definitionDecoder.readEqual(entriesPassed, count, levels.definition(), defined);
    int values = valuesPassed;
    for (int word = 0; word < words; word++) {
      valuesBefore[word] = values;
      values += Long.bitCount(defined[word]);
    }
    entriesPassed += count;
    valuesPassed = values;
  }
}
