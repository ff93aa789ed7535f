package dev.skipstone.io.parquet.column;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.schema.Conversion;
import dev.skipstone.io.parquet.schema.LeafColumn;
import org.jspecify.annotations.Nullable;

/** Reads a leaf inside a list or map. A row starts at each entry whose repetition level is 0. */
final class RepeatedLeafReader extends LeafReader {
  private static final int WINDOW = Batch.MAX_ROWS;
  private static final int MAX_ENTRIES = 1 << 28;

  /** With an offset index, pages start with a row and can be skipped. Otherwise a row may go on. */
  private final boolean indexed;

  private final long groupEnd;
  private long nextRow;
  private int pageEntries;
  private int entriesDecoded;
  private int valuesPassed;

  /** The decoded levels that have not been passed are {@code windowAt..windowEnd}. */
  private int windowAt;

  private int windowEnd;

  /** How many of this read's rows have started, and whether the current row is one of them. */
  private int started;

  private boolean taking;

  RepeatedLeafReader(
      PageSource pages,
      LeafColumn leaf,
      @Nullable Conversion conversion,
      RowRanges rows,
      LeafBuffers buffers,
      long groupStart,
      long groupEnd) {
    super(pages, leaf, conversion, rows, buffers);
    this.indexed = pages.chunk().hasOffsetIndex();
    this.nextRow = groupStart;
    this.groupEnd = groupEnd;
  }

  @Override
  void collect(long base, int[] positions, int count) {
    collectLevels(base, positions, count);
    int[] definitions = buffers.definitions.atLeast(levelCount);
    buffers.nulls.expect(levelCount);
    for (int i = 0, slot = 0; i < levelCount; i++) {
      if (definitions[i] >= levels.slot() && definitions[i] < levels.definition()) {
        buffers.nulls.add(slot);
      }
      slot += definitions[i] >= levels.slot() ? 1 : 0;
    }
  }

  private void collectLevels(long base, int[] positions, int count) {
    started = 0;
    taking = false;
    while (true) {
      boolean pageDone = windowAt == windowEnd && entriesDecoded == pageEntries;
      if (indexed) {
        if (pageDone && nextRow != pages.endRow()) {
          throw new MalformedException(
              "it ends at row %d, but the offset index says %d", nextRow, pages.endRow());
        }
        if (started == count && pageDone) {
          return;
        }
        if (started < count
            && base + positions[started] >= pages.endRow()
            && (pageDone || !taking)) {
          start(pages.seek(base + positions[started]));
          nextRow = pages.firstRow();
          taking = false;
        }
      } else if (pageDone) {
        StoredPage page = pages.next();
        if (page == null) {
          if (nextRow != groupEnd || started < count) {
            throw new MalformedException(
                "the chunk ends at row %d, but its row group at %d", nextRow, groupEnd);
          }
          return;
        }
        start(page);
      }
      if (windowAt == windowEnd) {
        decodeWindow();
      }
      if (scanWindow(base, positions, count)) {
        return;
      }
    }
  }

  private void start(StoredPage page) {
    open(page, 1);
    pageEntries = page.entries();
    entriesDecoded = 0;
    valuesPassed = 0;
    windowAt = 0;
    windowEnd = 0;
  }

  private void decodeWindow() {
    pages.file().context().checkCancelled();
    windowAt = 0;
    windowEnd = Math.min(WINDOW, pageEntries - entriesDecoded);
    definitionDecoder.read(entriesDecoded, windowEnd, buffers.pageDefinitions.atLeast(WINDOW), 0);
    repetitionDecoder.read(entriesDecoded, windowEnd, buffers.pageRepetitions.atLeast(WINDOW), 0);
    entriesDecoded += windowEnd;
  }

  /** Takes the wanted entries of the window, and tells whether the last wanted row has ended. */
  private boolean scanWindow(long base, int[] positions, int count) {
    requireWithinLimit((long) Long.BYTES * levelCount);
    if (levelCount > MAX_ENTRIES) {
      throw MalformedException.pastLimit(
          "one batch of rows has more than the limit of %d list elements", MAX_ENTRIES);
    }
    int[] pageDefinitions = buffers.pageDefinitions.atLeast(WINDOW);
    int[] pageRepetitions = buffers.pageRepetitions.atLeast(WINDOW);
    int[] definitions = buffers.definitions.atLeast(levelCount + WINDOW);
    int[] repetitions = buffers.repetitions.atLeast(levelCount + WINDOW);
    int wanted = count - started;
    if ((taking || pageRepetitions[windowAt] == 0)
        && (wanted == 0
            || (base + positions[started] == nextRow
                && positions[count - 1] - positions[started] == wanted - 1))) {
      int from = windowAt;
      int firstValue = valuesPassed;
      passRows(wanted, pageDefinitions, pageRepetitions);
      System.arraycopy(pageDefinitions, from, definitions, levelCount, windowAt - from);
      System.arraycopy(pageRepetitions, from, repetitions, levelCount, windowAt - from);
      levelCount += windowAt - from;
      takeRange(firstValue, valuesPassed - firstValue);
      return windowAt < windowEnd;
    }
    int[] indexes = buffers.valueIndexes.atLeast(WINDOW);
    int defined = levels.definition();
    int taken = 0;
    int at = windowAt;
    for (; at < windowEnd; at++) {
      if (pageRepetitions[at] == 0) {
        if (started == count) {
          break;
        }
        taking = nextRow++ == base + positions[started];
        started += taking ? 1 : 0;
      }
      int hasValue = pageDefinitions[at] == defined ? 1 : 0;
      if (taking) {
        definitions[levelCount] = pageDefinitions[at];
        repetitions[levelCount++] = pageRepetitions[at];
        indexes[taken] = valuesPassed;
        taken += hasValue;
      }
      valuesPassed += hasValue;
    }
    windowAt = at;
    take(indexes, 0, taken, 0);
    return at < windowEnd;
  }

  /** Passes so many rows, or the rest of the window, with no branch on the lists' lengths. */
  private void passRows(int wanted, int[] definitions, int[] repetitions) {
    int defined = levels.definition();
    int rows = 0;
    int values = 0;
    int at = windowAt;
    for (; at < windowEnd; at++) {
      int starts = (repetitions[at] - 1) >>> 31;
      if (rows + starts > wanted) {
        break;
      }
      rows += starts;
      values += (defined - 1 - definitions[at]) >>> 31;
    }
    windowAt = at;
    valuesPassed += values;
    nextRow += rows;
    started += rows;
    taking |= rows > 0;
  }
}
