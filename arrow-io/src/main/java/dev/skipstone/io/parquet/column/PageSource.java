package dev.skipstone.io.parquet.column;

import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.compress.OffHeap;
import dev.skipstone.io.parquet.codec.Codecs;
import dev.skipstone.io.parquet.codec.SnappyBlocks;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.decode.PageBuffer;
import dev.skipstone.io.parquet.metadata.FileSource;
import dev.skipstone.io.parquet.metadata.PageLocations;
import dev.skipstone.io.parquet.metadata.StoredChunk;
import dev.skipstone.io.parquet.metadata.Thrift;
import dev.skipstone.io.parquet.schema.LeafColumn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Finds, checks and decompresses the pages of one chunk. A page that is passed over is not read.
 */
final class PageSource {
  /** Enough for most headers. Each page's read takes this much of the next page along. */
  private static final int HEADER_BYTES = 256;

  private static final int MAX_HEADER_BYTES = 16 << 20;

  /** A larger page must fit the footer's size of its chunk, too. */
  private static final int ORDINARY_PAGE_BYTES = 4 << 20;

  /**
   * How far a chunk's last page may run past the stated size. Before version 1.2.9, parquet-mr left
   * the dictionary page's header out of it (PARQUET-816), and not every such file names its writer.
   */
  private static final int OVERRUN_BYTES = 100;

  private final FileSource file;
  private final Workspace workspace;
  private final int rowGroup;
  private final LeafColumn leaf;
  private final StoredChunk chunk;
  private final long chunkEnd;
  private final ChunkRanges plan;
  private @Nullable PageLocations locations;

  private byte[] ahead = new byte[HEADER_BYTES];
  private long aheadOffset = -1;
  private int aheadLength;

  private long place;
  private long nextOffset;
  private long firstRow;
  private long endRow;
  private int pagesSeen;
  private long valuesSeen;

  /** Prepares to read at most {@code rows}, which lie within the row group. */
  PageSource(FileSource file, Workspace workspace, int rowGroup, LeafColumn leaf, RowRanges rows) {
    this.file = file;
    this.workspace = workspace;
    this.rowGroup = rowGroup;
    this.leaf = leaf;
    this.chunk = file.footer().chunk(rowGroup, leaf);
    if (chunk.codec() == CompressionCodec.LZO) {
      throw ErrorCode.UNSUPPORTED.error(
          "Cannot read column '%s' of %s: LZO compression is not supported. Rewrite the file with another codec.",
          leaf.path(), file.path());
    }
    place = chunk.start();
    nextOffset = chunk.start();
    endRow = file.footer().firstRow(rowGroup);
    plan = new ChunkRanges(file, rowGroup, leaf, rows);
    chunkEnd = Math.min(file.size(), plan.chunkEnd() + OVERRUN_BYTES);
    locations = plan.locations();
  }

  FileSource file() {
    return file;
  }

  StoredChunk chunk() {
    return chunk;
  }

  ChunkRanges plan() {
    return plan;
  }

  /** The first row of the page that {@link #seek} found. */
  long firstRow() {
    return firstRow;
  }

  long endRow() {
    return endRow;
  }

  int pageCount() {
    return locations != null ? locations.count() : Math.max(chunk.pageCount(), pagesSeen);
  }

  SkipstoneException damaged(Exception cause) {
    return file.damaged(leaf, "page at byte " + place, cause);
  }

  private PageLocations locations() {
    if (locations == null) {
      locations = PageLocations.of(file, rowGroup, leaf);
    }
    return locations;
  }

  /** The later page that holds a row. A repeated leaf needs an offset index for this. */
  StoredPage seek(long row) {
    boolean flat = leaf.levels().repetition() == 0;
    // The next page is found without the index, so a scan of everything never reads it.
    while (!chunk.hasOffsetIndex()
        || (flat && locations == null && (row == endRow || file.isRemote()))) {
      StoredPage page = next();
      if (page == null) {
        throw new MalformedException("the chunk ends at row %d, before its row group does", endRow);
      }
      firstRow = endRow;
      endRow += page.entries();
      if (endRow > file.footer().firstRow(rowGroup + 1)) {
        throw new MalformedException("the chunk has more rows than its row group");
      }
      if (row < endRow) {
        return page;
      }
    }
    int index = locations().pageOf(row);
    StoredPage page = readHeader(locations().offsets()[index]);
    firstRow = locations().firstRows()[index];
    endRow = locations().firstRows()[index + 1];
    if (!page.isData()
        || page.entries() < endRow - firstRow
        || (flat && page.entries() != endRow - firstRow)) {
      throw new MalformedException(
          "it does not hold the %d rows that the offset index gives it", endRow - firstRow);
    }
    return page;
  }

  /** The next data page, or null after the last. */
  @Nullable StoredPage next() {
    while (nextOffset < plan.chunkEnd()
        || (valuesSeen < chunk.valueCount() && nextOffset < chunkEnd)) {
      StoredPage page = readHeader(nextOffset);
      nextOffset = page.end();
      if (page.isData()) {
        pagesSeen++;
        valuesSeen += page.entries();
        return page;
      }
    }
    return null;
  }

  StoredPage dictionaryPage() {
    StoredPage page = readHeader(chunk.start());
    if (page.header().getType() != PageType.DICTIONARY_PAGE) {
      throw new MalformedException("the chunk refers to a dictionary, but has none");
    }
    return page;
  }

  private StoredPage readHeader(long offset) {
    file.context().checkCancelled();
    place = offset;
    long room = Math.min(MAX_HEADER_BYTES, chunkEnd - offset);
    // The first try stays within the plan, whose bytes have been fetched.
    long first = Math.max(1, Math.min(HEADER_BYTES, plan.endFrom(offset, chunkEnd) - offset));
    for (long length = first; ; length = Math.max(HEADER_BYTES, 8 * length)) {
      if (aheadOffset != offset) {
        aheadLength = (int) Math.min(length, room);
        ahead = ahead.length < aheadLength ? new byte[aheadLength] : ahead;
        file.read(offset, ahead, 0, aheadLength);
      }
      aheadOffset = -1;
      PageHeader header = new PageHeader();
      int size = Thrift.tryRead(header, ahead, 0, aheadLength);
      if (size != Thrift.INCOMPLETE) {
        StoredPage page = new StoredPage(header, offset, offset + size);
        page.validate(chunkEnd);
        if (page.plainSize() > Math.max(ORDINARY_PAGE_BYTES, chunk.plainBytes())) {
          throw new MalformedException(
              "it claims %d bytes, but its whole chunk has %d",
              page.plainSize(), chunk.plainBytes());
        }
        return page;
      }
      if (aheadLength >= room) {
        throw new MalformedException("its header does not end");
      }
    }
  }

  /**
   * Decompresses some {@link SnappyBlocks} of the dictionary page, each to its place in {@code
   * into}.
   *
   * @return false if the page can only be had whole
   */
  boolean loadBlocks(StoredPage page, BitSet wanted, byte[] into) {
    if (chunk.codec() != CompressionCodec.SNAPPY || page.header().isSetCrc()) {
      return false;
    }
    place = page.offset();
    SnappyBlocks blocks =
        file.cached(chunk, SnappyBlocks.class, () -> new SnappyBlocks(page.plainSize()));
    int measured = blocks.measured();
    if (measured >= 0 && measured < wanted.length()) {
      int length = Math.max(0, page.header().getCompressed_page_size() - blocks.start(measured));
      byte[] rest = workspace.storedBytes(length + SnappyBlocks.PADDING);
      file.read(page.end() - length, rest, 0, length);
      blocks.measure(measured, wanted.length() - 1, rest, length);
    }
    boolean loaded = blocks.measured() >= wanted.length();
    for (int block = wanted.nextSetBit(0);
        loaded && block >= 0;
        block = wanted.nextSetBit(block + 1)) {
      int length = blocks.start(block + 1) - blocks.start(block);
      byte[] stored = workspace.storedBytes(SnappyBlocks.PREAMBLE_BYTES + length);
      file.read(
          page.bodyOffset() + blocks.start(block), stored, SnappyBlocks.PREAMBLE_BYTES, length);
      loaded = blocks.decompress(workspace.codecs(), block, stored, length, into);
    }
    return loaded;
  }

  /**
   * Decompresses a page into the room for it at {@code at}, or at least about this share of it.
   *
   * @return the number of bytes that are there now
   */
  int load(StoredPage page, PageBuffer into, int at, double share) {
    place = page.offset();
    int length = page.header().getCompressed_page_size();
    int extra =
        (int) Math.max(0, Math.min(HEADER_BYTES, plan.endFrom(page.offset(), 0) - page.end()));
    CompressionCodec codec = page.isCompressed() ? chunk.codec() : CompressionCodec.UNCOMPRESSED;
    int bare = page.bareBytes();
    int size = page.plainSize() - bare;
    try (OffHeap.Loan loan =
        !file.isRemote() && Codecs.worksOffHeap(codec, share)
            ? OffHeap.tryBorrow((long) length + extra + size)
            : null) {
      if (loan == null) {
        byte[] stored = workspace.storedBytes(length + extra);
        fetch(page, ByteBuffer.wrap(stored, 0, length + extra), into, at);
        return bare
            + workspace
                .codecs()
                .decompressStart(
                    codec, stored, bare, length - bare, into.data(), at + bare, size, share);
      }
      fetch(page, loan.slice(0, length + extra), into, at);
      workspace
          .codecs()
          .decompress(codec, loan.slice(bare, length - bare), loan.slice(length + extra, size));
      loan.slice(length + extra, size).get(into.data(), at + bare, size);
      return page.plainSize();
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  /** Reads and checks a page's body, and hands on its bare start and any bytes after it. */
  private void fetch(StoredPage page, ByteBuffer stored, PageBuffer into, int at) {
    int length = page.header().getCompressed_page_size();
    int extra = stored.remaining() - length;
    file.read(page.bodyOffset(), stored);
    if (page.isData() && extra > 0) {
      stored.get(length, ahead, 0, extra);
      aheadOffset = page.end();
      aheadLength = extra;
    }
    if (page.header().isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(stored.slice(0, length));
      if ((int) checksum.getValue() != page.header().getCrc()) {
        throw new MalformedException("its checksum does not match");
      }
    }
    stored.get(0, into.data(), at, page.bareBytes());
  }
}
