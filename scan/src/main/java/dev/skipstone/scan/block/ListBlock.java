package dev.skipstone.scan.block;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.scan.block.BlockBuffers.Use;

/** Lists and maps, as their lengths and one block of all their elements. */
final class ListBlock extends Block {
  private final NullBits nulls;
  private final PackedInts lengths;
  private final Block elements;

  ListBlock(ListVector source, int size, Block elements, BlockBuffers buffers) {
    super(size);
    int[] each = buffers.ints(Use.ENDS, size);
    for (int row = 0; row < size; row++) {
      each[row] = source.offsets()[row + 1] - source.offsets()[row];
    }
    this.nulls = NullBits.of(source, size);
    this.lengths = PackedInts.of(each, size, buffers);
    this.elements = elements;
  }

  @Override
  public long retainedBytes() {
    return nulls.retainedBytes() + lengths.retainedBytes() + elements.retainedBytes();
  }

  @Override
  public Vector read(int[] rows, int count, BlockBuffers buffers) {
    int[] each = buffers.ints(Use.ENDS, size);
    lengths.read(Batch.everyRow(size), size, each, buffers);
    int[] offsets = buffers.ints(Use.STARTS, count + 1);
    if (count == size) {
      offsets[0] = 0;
      for (int row = 0; row < size; row++) {
        offsets[row + 1] = offsets[row] + each[row];
      }
      Vector all = elements.readAll(buffers.of(ListBlock.class));
      return new ListVector(offsets, all, nulls.read(rows, count, buffers), count);
    }
    int[] wanted = buffers.ints(Use.IDS, elements.size);
    int found = 0;
    for (int i = 0, row = 0, start = 0; i < count; i++) {
      while (row < rows[i]) {
        start += each[row++];
      }
      offsets[i] = found;
      for (int element = start; element < start + each[row]; element++) {
        wanted[found++] = element;
      }
    }
    offsets[count] = found;
    return new ListVector(
        offsets,
        elements.read(wanted, found, buffers.of(ListBlock.class)),
        nulls.read(rows, count, buffers),
        count);
  }
}
