package dev.skipstone.scan.cache;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.RowBytes;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.scan.block.CodeFilter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a chunk from its cached blocks where there are any, and from the file between them. */
public final class CachingReader implements ColumnReader {
  private final CachedColumn column;
  private final ChunkFiller file;
  private int[] shifted = new int[0];
  private @Nullable VectorBuilder joined;
  private @Nullable PlacedBlock lastHit;
  private long rowsHit;

  CachingReader(CachedColumn column, RowRanges rows) {
    this.column = column;
    this.file = new ChunkFiller(column, rows);
  }

  @Override
  public @Nullable FlatVector dictionary() {
    FlatVector cached = column.dictionary();
    return cached != null ? cached : file.dictionary();
  }

  @Override
  public Vector read(long base, int[] positions, int count) {
    return Objects.requireNonNull(readWithin(Long.MAX_VALUE, base, positions, count));
  }

  @Override
  public @Nullable Vector readWithin(long mostBytes, long base, int[] positions, int count) {
    if (count == 0) {
      return VectorBuilder.of(column.type).build();
    }
    Vector piece = readPiece(mostBytes, base, positions, 0, count);
    if (piece == null || piece.size() == count) {
      return piece;
    }
    joined = joined != null ? joined : VectorBuilder.of(column.type);
    joined.clear();
    for (long bytes = 0;
        piece != null;
        piece = readPiece(mostBytes, base, positions, joined.size(), count)) {
      bytes += RowBytes.of(List.of(piece), Batch.everyRow(piece.size()), 0, piece.size());
      if (bytes > mostBytes) {
        return null;
      }
      joined.appendAll(piece);
      if (joined.size() == count) {
        return joined.build();
      }
    }
    return null;
  }

  /** As many of the rows from {@code positions[from]} on as lie in one block, or in one gap. */
  private @Nullable Vector readPiece(
      long mostBytes, long base, int[] positions, int from, int count) {
    long row = base + positions[from];
    PlacedBlock[] blocks = column.chunk.blocks;
    int next = column.chunk.indexFrom(row);
    if (next < blocks.length && blocks[next].start <= row) {
      PlacedBlock placed = blocks[next];
      int to = ColumnReader.endOf(placed.end - base, positions, from, count);
      countHit(placed);
      return placed.block.read(
          shift(positions, from, to, (int) (base - placed.start)), to - from, column.buffers);
    }
    int to =
        next == blocks.length
            ? count
            : ColumnReader.endOf(blocks[next].start - base, positions, from, count);
    return file.fillAround(row, base + positions[to - 1] + 1, to - from)
        ? readPiece(mostBytes, base, positions, from, count)
        : file.read(mostBytes, base, shift(positions, from, to, 0), to - from);
  }

  /**
   * As {@link CodeFilter#apply}, for the rows from {@code base}. Returns false unless one block
   * holds them all.
   */
  public boolean filter(CodeFilter filter, long base, int count, long[] passing) {
    PlacedBlock[] blocks = column.chunk.blocks;
    int next = column.chunk.indexFrom(base);
    if (next == blocks.length || blocks[next].start > base || blocks[next].end < base + count) {
      return false;
    }
    countHit(blocks[next]);
    return filter.apply(
        blocks[next].block, (int) (base - blocks[next].start), count, passing, column.buffers);
  }

  private void countHit(PlacedBlock placed) {
    if (placed != lastHit && placed.filledBy != column.context.number()) {
      rowsHit += placed.block.size();
    }
    lastHit = placed;
  }

  private int[] shift(int[] positions, int from, int to, int by) {
    if (from == 0 && by == 0) {
      return positions;
    }
    shifted = shifted.length >= to - from ? shifted : new int[Batch.capacityFor(to - from)];
    for (int i = from; i < to; i++) {
      shifted[i - from] = positions[i] + by;
    }
    return shifted;
  }

  /** Whether any row came from a block. */
  public boolean hasUsedCache() {
    return lastHit != null;
  }

  @Override
  public int pagesRead() {
    return file.pagesRead();
  }

  @Override
  public int pageCount() {
    return file.pageCount();
  }

  @Override
  public void close() {
    file.close();
    column.count(rowsHit, file.rowsDecoded());
  }
}
