package dev.skipstone.io.parquet.column;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.parquet.decode.HybridDecoder;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.decode.NullSlots;
import dev.skipstone.io.parquet.decode.PageBuffer;
import dev.skipstone.io.parquet.decode.PhysicalValues;
import dev.skipstone.io.parquet.decode.PlainDecoder;
import dev.skipstone.io.parquet.decode.Transcoder;
import dev.skipstone.io.parquet.metadata.StoredChunk;
import dev.skipstone.io.parquet.schema.Conversion;
import dev.skipstone.io.parquet.schema.LeafColumn;
import dev.skipstone.io.parquet.schema.LeafType;
import dev.skipstone.io.parquet.schema.SchemaNode;
import java.time.DateTimeException;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one leaf. A subclass reads the levels to learn which values of a page some rows have, and
 * this class takes those values: as dictionary ids for as long as it can, else as the values.
 */
abstract sealed class LeafReader permits FlatLeafReader, RepeatedLeafReader {
  /** A dictionary is not decoded for fewer rows than its size divided by this. */
  private static final int SPARSE_RATIO = 3;

  static final Vector NO_VALUES = new LongVector(new long[0], null, 0);

  final PageSource pages;
  final LeafBuffers buffers;
  final SchemaNode.Levels levels;
  final HybridDecoder definitionDecoder = new HybridDecoder();
  final HybridDecoder repetitionDecoder = new HybridDecoder();

  /** How many levels the last read left in {@link #buffers}; 0 if every row has its value. */
  int levelCount;

  /** Whether a struct above wants the levels. Within a list, they are always kept. */
  boolean keepsLevels;

  /** What one read may gather from dictionaries and passed pages, or of levels and values. */
  long mostBytes = Long.MAX_VALUE;

  private final LeafColumn leaf;

  /** Null if only the levels are wanted. */
  private final @Nullable Conversion conversion;

  private final PhysicalValues values;
  private final PlainDecoder plainDecoder;
  private final HybridDecoder idDecoder = new HybridDecoder();
  private final long firstWanted;
  private final long rowsWanted;
  private @Nullable ChunkDictionary dictionary;
  private boolean pageHoldsIds;
  private int pageTop;
  private int pagesRead;
  private long rowsRead;
  private long rowsExpected;

  /** The ids of this read that have not been replaced by their values. */
  private int idCount;

  LeafReader(
      PageSource pages,
      LeafColumn leaf,
      @Nullable Conversion conversion,
      RowRanges rows,
      LeafBuffers buffers) {
    this.pages = pages;
    this.leaf = leaf;
    this.levels = leaf.levels();
    this.conversion = conversion;
    this.buffers = buffers;
    this.values = buffers.values;
    this.plainDecoder = new PlainDecoder(leaf.physical(), values.bytes());
    this.firstWanted = rows.isEmpty() ? 0 : rows.start(0);
    this.rowsWanted = rows.rowCount();
  }

  /** A read would pass {@link #mostBytes}. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooLarge() {
      super(null, null, false, false);
    }
  }

  final void requireWithinLimit(long bytes) {
    if (bytes > mostBytes) {
      throw new TooLarge();
    }
  }

  /** Takes the values and null slots of at least one row, opening pages as needed. */
  abstract void collect(long base, int[] positions, int count);

  /** As {@link ColumnReader#pageAround}. */
  RowRanges pageAround(long row) {
    return RowRanges.of(row, row + 1);
  }

  int pagesRead() {
    return pagesRead;
  }

  final FlatVector dictionaryVector() {
    try {
      return dictionary().vector(mayHaveNulls());
    } catch (MalformedException | ArithmeticException | DateTimeException e) {
      throw failure(e);
    }
  }

  /** The leaf's values in at least one row, with a slot for each null that has a place. */
  final Vector read(long base, int[] positions, int count) {
    values.clear(leaf.physical().layout());
    values.bytes().truncate(pageTop);
    idCount = 0;
    levelCount = 0;
    buffers.nulls.clear();
    rowsRead += count;
    long passed =
        Math.min(
            rowsWanted, Math.max(Batch.MAX_ROWS, base + positions[count - 1] + 1 - firstWanted));
    rowsExpected = (long) ((double) rowsRead / Math.max(1, passed) * (double) rowsWanted);
    try {
      collect(base, positions, count);
      return conversion == null ? NO_VALUES : toVector(conversion);
    } catch (MalformedException | ArithmeticException | DateTimeException e) {
      throw failure(e);
    }
  }

  private SkipstoneException failure(RuntimeException cause) {
    if (cause instanceof MalformedException) {
      return pages.damaged(cause);
    }
    if (cause instanceof Conversion.UnfitValue) {
      return ErrorCode.TYPE_MISMATCH
          .error(
              "Cannot read column '%s' of %s: %s",
              leaf.path(), pages.file().path(), cause.getMessage())
          .causedBy(cause);
    }
    return ErrorCode.OVERFLOW
        .error(
            "Cannot read column '%s' of %s: it holds a value beyond the range of %s. %s",
            leaf.path(),
            pages.file().path(),
            requireNonNull(conversion).target(),
            leaf.type().form() == LeafType.Form.INT96
                ? "Pass int96_nanos => false to read_parquet to read microseconds, which reach every year."
                : "Leave the column out, or rewrite it with a wider type.")
        .causedBy(cause);
  }

  private Vector toVector(Conversion convert) {
    NullSlots nulls = buffers.nulls;
    int slots = values.size() + idCount + nulls.count();
    if (values.size() == 0
        && pageHoldsIds
        && (dictionary().isDecoded() || rowsExpected * SPARSE_RATIO >= dictionary().size())) {
      int[] ids = buffers.ids.atLeast(slots);
      nulls.spread(ids, slots, dictionary().size());
      return new DictionaryVector(
          ids, dictionary().vector(nulls.count() > 0 || mayHaveNulls()), slots);
    }
    resolveIds();
    return convert.apply(values.toVector(nulls), values);
  }

  private boolean mayHaveNulls() {
    return levels.definition() > levels.slot() && pages.chunk().nullCount() != 0;
  }

  private ChunkDictionary dictionary() {
    if (dictionary == null) {
      dictionary = new ChunkDictionary(pages, requireNonNull(conversion), buffers.dictionary);
    }
    return dictionary;
  }

  private void resolveIds() {
    if (idCount > 0) {
      dictionary().lookUp(buffers.ids.atLeast(idCount), idCount, values, this::requireWithinLimit);
      idCount = 0;
    }
  }

  /**
   * Makes a page the current one. Only about the first {@code share} of it is likely to be wanted.
   */
  final void open(StoredPage page, double share) {
    Encoding encoding = page.encoding();
    pageHoldsIds = conversion != null && StoredChunk.holdsIds(encoding);
    if (!pageHoldsIds) {
      resolveIds();
    }
    values.leavePage();
    PageBuffer bytes = values.bytes();
    requireWithinLimit(bytes.top());
    int start = bytes.allocate(page.plainSize());
    int end = bytes.top();
    boolean direct = encoding == Encoding.PLAIN && leaf.physical().type() != Type.BOOLEAN;
    int loaded = start + pages.load(page, bytes, start, direct ? share : 1);
    if (loaded < end && !levelsFit(page, start, loaded)) {
      loaded = start + pages.load(page, bytes, start, 1);
    }
    int valuesAt = openLevels(page, start, end);
    if (pageHoldsIds) {
      int width = valuesAt < end ? bytes.data()[valuesAt] & 0xFF : 1;
      idDecoder.reset(bytes.data(), valuesAt + 1, end, width, dictionary().size());
    } else if (conversion != null) {
      plainDecoder.reset(
          Transcoder.toPlain(encoding, leaf.physical(), bytes, valuesAt, page.entries()),
          bytes.top());
      if (loaded < end) {
        plainDecoder.deferFrom(loaded, () -> pages.load(page, bytes, start, 1));
      }
    }
    pageTop = bytes.top();
    pagesRead++;
  }

  /** Whether the start of a flat leaf's page, up to {@code loaded}, surely holds its levels. */
  private boolean levelsFit(StoredPage page, int start, int loaded) {
    return page.isVersion2()
        || levels.definition() == 0
        || (page.header().getData_page_header().getDefinition_level_encoding() == Encoding.RLE
            && loaded - start >= Integer.BYTES
            && LittleEndian.getInt(values.bytes().data(), start) <= loaded - start - Integer.BYTES);
  }

  /** Returns the offset of the values, which follow the levels. */
  private int openLevels(StoredPage page, int start, int end) {
    if (page.isVersion2()) {
      byte[] data = values.bytes().data();
      int middle =
          start + page.header().getData_page_header_v2().getRepetition_levels_byte_length();
      repetitionDecoder.reset(
          data,
          start,
          middle,
          HybridDecoder.widthFor(levels.repetition()),
          levels.repetition() + 1);
      definitionDecoder.reset(
          data,
          middle,
          start + page.bareBytes(),
          HybridDecoder.widthFor(levels.definition()),
          levels.definition() + 1);
      return start + page.bareBytes();
    }
    DataPageHeader header = page.header().getData_page_header();
    int middle =
        openLevels(
            repetitionDecoder,
            header.getRepetition_level_encoding(),
            levels.repetition(),
            page.entries(),
            start,
            end);
    return openLevels(
        definitionDecoder,
        header.getDefinition_level_encoding(),
        levels.definition(),
        page.entries(),
        middle,
        end);
  }

  private int openLevels(
      HybridDecoder decoder, Encoding encoding, int most, int count, int start, int end) {
    byte[] data = values.bytes().data();
    int width = HybridDecoder.widthFor(most);
    if (most == 0) {
      decoder.reset(data, start, start, 0, 1);
      return start;
    }
    long length =
        encoding == Encoding.RLE
            ? Integer.BYTES + Integer.toUnsignedLong(LittleEndian.getInt(data, start))
            : ((long) count * width + 7) / Byte.SIZE;
    if (length > end - start) {
      throw new MalformedException(
          "its levels take %d bytes of the %d that are left", length, end - start);
    }
    if (encoding == Encoding.RLE) {
      decoder.reset(data, start + Integer.BYTES, start + (int) length, width, most + 1);
    } else if (encoding == Encoding.BIT_PACKED) {
      decoder.resetBitPacked(data, start, count, width, most + 1);
    } else {
      throw new MalformedException("its levels are in the encoding %s", encoding);
    }
    return start + (int) length;
  }

  /** Takes the current page's values at {@code indexes[from..to) + shift}, which ascend. */
  final void take(int[] indexes, int from, int to, int shift) {
    int count = to - from;
    if (count == 0 || conversion == null) {
      return;
    }
    int first = indexes[from];
    int span = indexes[to - 1] - first + 1;
    if (span == count) {
      takeRange(first + shift, count);
    } else if (pageHoldsIds && 4 * count > 3 * span) {
      // Unpacking a word at a time and closing the few gaps beats picking nearly every id.
      int[] ids = buffers.ids.atLeast(idCount + span);
      idDecoder.read(first + shift, span, ids, idCount);
      closeGaps(ids, idCount - first, idCount - from, indexes, from, to);
      idCount += count;
    } else if (pageHoldsIds) {
      idDecoder.pick(indexes, from, to, shift, buffers.ids.atLeast(idCount + count), idCount);
      idCount += count;
    } else {
      plainDecoder.pick(indexes, from, to, shift, values);
    }
  }

  private static void closeGaps(
      int[] ids, int source, int target, int[] indexes, int from, int to) {
    for (int i = from; i < to; i++) {
      ids[target + i] = ids[source + indexes[i]];
    }
  }

  final void takeRange(int first, int count) {
    if (pageHoldsIds) {
      idDecoder.read(first, count, buffers.ids.atLeast(idCount + count), idCount);
      idCount += count;
    } else if (conversion != null) {
      plainDecoder.read(first, count, values);
    }
  }
}
