package dev.skipstone.scan.block;

import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Structs, as a block for each field. */
final class StructBlock extends Block {
  private final NullBits nulls;
  private final List<Block> fields;

  StructBlock(StructVector source, int size, List<Block> fields) {
    super(size);
    this.nulls = NullBits.of(source, size);
    this.fields = fields;
  }

  @Override
  public long retainedBytes() {
    return 64 + nulls.retainedBytes() + fields.stream().mapToLong(Block::retainedBytes).sum();
  }

  @Override
  public Vector read(int[] rows, int count, BlockBuffers buffers) {
    List<Vector> values = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      values.add(fields.get(i).read(rows, count, buffers.of(i)));
    }
    return new StructVector(values, nulls.read(rows, count, buffers), count);
  }
}
