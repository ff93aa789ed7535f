package dev.skipstone.scan.block;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.io.parquet.codec.Codecs;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One worker's arrays for reading and encoding the blocks of a column, reused for each. */
public final class BlockBuffers implements AutoCloseable {
  private final Codecs codecs;
  private final Map<Object, BlockBuffers> parts = new HashMap<>();
  private long[] longs = new long[0];
  private double[] doubles = new double[0];
  private boolean[] nulls = new boolean[0];
  private byte[] bytes = new byte[0];
  private final int[][] ints = new int[Use.values().length][0];

  /** The dictionary whose entries these buffers hold, and those entries. */
  @Nullable Block dictionary;

  @Nullable FlatVector entries;

  /** How many rows have used {@link #dictionary} so far. */
  long dictionaryUses;

  /** What an array of ints is for. */
  enum Use {
    CODES,
    RUNS,
    IDS,
    STARTS,
    ENDS
  }

  public BlockBuffers() {
    this(new Codecs());
  }

  private BlockBuffers(Codecs codecs) {
    this.codecs = codecs;
  }

  /** The buffers of a column, or of a part of one such as a field. */
  public BlockBuffers of(Object part) {
    BlockBuffers buffers = parts.get(part);
    if (buffers == null) {
      buffers = new BlockBuffers(codecs);
      parts.put(part, buffers);
    }
    return buffers;
  }

  Codecs codecs() {
    return codecs;
  }

  int[] ints(Use use, int count) {
    if (ints[use.ordinal()].length < count) {
      ints[use.ordinal()] = Heap.ints(Batch.capacityFor(count), "cached values");
    }
    return ints[use.ordinal()];
  }

  long[] longs(int count) {
    if (longs.length < count) {
      longs = Heap.longs(Batch.capacityFor(count), "cached values");
    }
    return longs;
  }

  double[] doubles(int count) {
    if (doubles.length < count) {
      doubles = new double[Batch.capacityFor(count)];
    }
    return doubles;
  }

  boolean[] nulls(int count) {
    if (nulls.length < count) {
      nulls = new boolean[Batch.capacityFor(count)];
    }
    return nulls;
  }

  byte[] bytes(int count) {
    if (bytes.length < count) {
      Heap.requireRoom(count, "cached text");
      bytes = new byte[count + count / 8];
    }
    return bytes;
  }

  @Override
  public void close() {
    codecs.close();
  }
}
