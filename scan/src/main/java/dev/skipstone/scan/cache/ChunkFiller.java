package dev.skipstone.scan.cache;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.scan.block.Block;
import dev.skipstone.scan.block.BlockEncoder;
import dev.skipstone.scan.block.Refusal;
import org.jspecify.annotations.Nullable;

/** Reads what the cache lacks of a chunk from the file, and decides what of it to keep. */
final class ChunkFiller implements AutoCloseable {
  /** A read of at least this share of a block's rows is a scan, and not a search for a needle. */
  private static final int DENSE_RATIO = 16;

  private static final int MOST_ROWS_TO_EDGE = 8 * DENSE_RATIO;

  /** Some writers make pages of millions of rows. */
  private static final int MOST_BLOCKS_AROUND = 16;

  /** Blocks are joined by copying, so only small ones are. */
  private static final int MOST_JOINED_BYTES = 1 << 20;

  private final CachedColumn column;
  private final RowRanges planned;

  /** Blocks start at multiples of this, as a scan's windows do, unless only a part was at hand. */
  private final int blockRows;

  private @Nullable ColumnReader reader;
  private @Nullable BlockEncoder encoder;
  private boolean isJudged;
  private boolean isFilling;
  private boolean keepsAll;
  private boolean mayCompress;

  /** The reader cannot go back before this row. */
  private long nextRow;

  private long rowsDecoded;
  private int earlierPages;

  ChunkFiller(CachedColumn column, RowRanges rows) {
    this.column = column;
    this.planned = column.missing(rows);
    long rowBytes = column.stored.plainBytes(column.rowGroup) / (column.endRow - column.firstRow);
    this.blockRows = Batch.rowsOf(rowBytes);
  }

  private ColumnReader reader() {
    if (reader == null) {
      reader = column.stored.reader(column.rowGroup, planned);
    }
    return reader;
  }

  /** The file's dictionary, unless the rows can be had without the file. */
  @Nullable FlatVector dictionary() {
    FlatVector dictionary = planned.isEmpty() ? null : reader().dictionary();
    if (dictionary != null
        && mayFill(dictionary.size())
        && encoder().refusalOf(dictionary, true) == null) {
      try {
        encoder().keep(dictionary);
        isFilling = column.add(chunk -> chunk.with(encoder().dictionaries()));
      } catch (SkipstoneException heapIsFull) {
        isFilling = false;
      }
    }
    return dictionary;
  }

  /** As {@link ColumnReader#readWithin}. A stretch of rows without gaps is kept. */
  @Nullable Vector read(long mostBytes, long base, int[] positions, int count) {
    long start = base + positions[0];
    nextRow = base + positions[count - 1] + 1;
    rowsDecoded += count;
    Vector values = reader().readWithin(mostBytes, base, positions, count);
    if (values != null
        && nextRow - start == count
        && isDense(start, count)
        && mayFill(count)
        && keepsAll) {
      keep(start, values);
    }
    return values;
  }

  /**
   * Decodes and keeps more than the {@code count} rows that are wanted from {@code start} up to
   * {@code end}, where that pays: the whole block for a scan, and for a needle the page that holds
   * it, if an earlier statement needed that page too. Returns whether the row {@code start} now has
   * a block.
   */
  boolean fillAround(long start, long end, int count) {
    boolean isDense = isDense(start, count);
    if (isDense && !(mayFill(blockRows) && keepsAll)) {
      return false;
    }
    try {
      RowRanges around =
          (isDense ? blockAround(start, end) : pageAround(start))
              .intersect(column.chunk.gapAround(start))
              .intersect(RowRanges.of(nextRow, column.endRow));
      int range = around.rangeFrom(start);
      if (!around.overlaps(start, start + 1)
          || (around.start(range) == start && around.end(range) == end && end - start == count)) {
        return false;
      }
      for (long from = around.start(range), to = around.end(range); from < to && isFilling; ) {
        from += fill(from, (int) (Math.min(to, blockStart(from) + blockRows) - from));
      }
      if (!column.chunk.holds(nextRow - 1)) {
        restart();
      }
    } catch (SkipstoneException e) {
      // The fault may lie in rows that nobody asked for. If not, reading those will meet it again.
      restart();
    }
    return column.chunk.holds(start);
  }

  /** A long way to the block's edge may cross pages that the scan does not need. */
  private RowRanges blockAround(long start, long end) {
    RowRanges block = missingOfBlock(start);
    long first = block.start(0);
    long past = Math.max(end, block.end(0));
    return planned.intersect(
        RowRanges.of(
            start - first <= MOST_ROWS_TO_EDGE ? first : start,
            past - end <= MOST_ROWS_TO_EDGE ? past : end));
  }

  private RowRanges pageAround(long row) {
    RowRanges page = reader().pageAround(row);
    long reach = (long) MOST_BLOCKS_AROUND * blockRows;
    return (column.isWantedAtOnce() || column.notePage(page.start(0))) && mayFill(blockRows)
        ? page.intersect(RowRanges.of(blockStart(row) - reach, blockStart(row) + reach))
        : RowRanges.NONE;
  }

  private int fill(long start, int count) {
    nextRow = start + count;
    rowsDecoded += count;
    Vector values = reader().readWithin(2L * Batch.MAX_BYTES, start, Batch.everyRow(count), count);
    if (values == null) {
      isFilling = false;
    } else {
      keep(start, values);
    }
    return count;
  }

  private void keep(long start, Vector values) {
    try {
      Refusal refusal = encoder().refusalOf(values, mayCompress);
      if (refusal == null) {
        isFilling = add(placed(start, encoder().encode(values)));
      } else {
        isFilling = false;
        column.refuse(refusal);
      }
    } catch (SkipstoneException heapIsFull) {
      isFilling = false;
    }
  }

  private boolean add(PlacedBlock block) {
    int next = column.chunk.indexFrom(block.start);
    PlacedBlock[] blocks = column.chunk.blocks;
    PlacedBlock withEarlier = next > 0 ? join(blocks[next - 1], block, block) : block;
    PlacedBlock whole =
        next < blocks.length ? join(withEarlier, blocks[next], withEarlier) : withEarlier;
    return column.add(chunk -> chunk.with(encoder().dictionaries()).with(whole));
  }

  /** Pages end within blocks, and a read across two blocks has to copy. */
  private PlacedBlock join(PlacedBlock first, PlacedBlock second, PlacedBlock otherwise) {
    boolean areHalves =
        first.end == second.start
            && blockStart(first.start) == blockStart(second.end - 1)
            && first.retainedBytes() + second.retainedBytes() <= MOST_JOINED_BYTES;
    Block both = areHalves ? encoder().join(first.block, second.block, column.type) : null;
    return both == null ? otherwise : placed(first.start, both);
  }

  private PlacedBlock placed(long start, Block block) {
    return new PlacedBlock(start, block, column.context.number());
  }

  private long blockStart(long row) {
    return row & -blockRows;
  }

  private RowRanges missingOfBlock(long row) {
    long first = blockStart(row);
    return column
        .chunk
        .gapAround(row)
        .intersect(
            RowRanges.of(
                Math.max(column.firstRow, first), Math.min(column.endRow, first + blockRows)));
  }

  private boolean isDense(long start, int count) {
    return (long) count * DENSE_RATIO >= missingOfBlock(start).rowCount();
  }

  private boolean mayFill(long rows) {
    if (!isJudged) {
      isJudged = true;
      Admission.Verdict verdict = Admission.judge(column, planned.rowCount());
      isFilling = verdict != Admission.Verdict.NOTHING;
      keepsAll = verdict == Admission.Verdict.ALL;
      mayCompress = isFilling && Admission.mayCompress(column);
    }
    isFilling = isFilling && column.hasRoomFor(Math.min(rows, column.endRow - column.firstRow));
    return isFilling;
  }

  private BlockEncoder encoder() {
    if (encoder == null) {
      encoder =
          new BlockEncoder(
              new BlockEncoder.Source(
                  column.endRow - column.firstRow,
                  column.stored.storedBytes(column.rowGroup),
                  column.stored.plainBytes(column.rowGroup)),
              column.chunk.dictionaries,
              column.buffers);
    }
    return encoder;
  }

  /** A fill that broke off may have passed rows that are still wanted. */
  private void restart() {
    isJudged = true;
    isFilling = false;
    earlierPages = pagesRead();
    close();
    reader = null;
  }

  long rowsDecoded() {
    return rowsDecoded;
  }

  int pagesRead() {
    return earlierPages + (reader == null ? 0 : reader.pagesRead());
  }

  int pageCount() {
    return reader == null && planned.isEmpty() ? 0 : reader().pageCount();
  }

  @Override
  public void close() {
    if (reader != null) {
      column.use.passes.add(
          Math.min(
              column.shareOf(planned.rowCount()),
              reader.pagesRead() / Math.max(1.0, reader.pageCount())));
      reader.close();
    }
  }
}
