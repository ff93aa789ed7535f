package dev.skipstone.scan.block;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Vector;

/** Consecutive values of a column, in a light encoding. Immutable, and shared between threads. */
public abstract sealed class Block
    permits IntegerBlock, DoubleBlock, TextBlock, DictionaryBlock, StructBlock, ListBlock {
  final int size;

  Block(int size) {
    this.size = size;
  }

  public final int size() {
    return size;
  }

  /** Roughly the heap that it takes, without any dictionary. */
  public abstract long retainedBytes();

  /**
   * The first {@code count} of {@code rows}, which ascend. The result is valid until the buffers
   * are used again.
   */
  public abstract Vector read(int[] rows, int count, BlockBuffers buffers);

  final Vector readAll(BlockBuffers buffers) {
    return read(Batch.everyRow(size), size, buffers);
  }
}
