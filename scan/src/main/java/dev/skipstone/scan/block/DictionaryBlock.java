package dev.skipstone.scan.block;

import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.scan.block.BlockBuffers.Use;
import java.util.Arrays;

/** Positions in a dictionary that the blocks of a chunk share. */
final class DictionaryBlock extends Block {
  /** A dictionary is not read whole for fewer rows than its size divided by this. */
  private static final int SPARSE_RATIO = 64;

  final Block dictionary;
  final PackedInts ids;

  DictionaryBlock(int[] ids, int size, Block dictionary, BlockBuffers buffers) {
    super(size);
    this.ids = PackedInts.of(ids, size, buffers);
    this.dictionary = dictionary;
  }

  /** All of a dictionary: the same object, for as long as the buffers serve no other. */
  static FlatVector entriesOf(Block dictionary, BlockBuffers buffers) {
    switchTo(dictionary, buffers);
    if (buffers.entries == null) {
      buffers.entries = dictionary.readAll(buffers.of(DictionaryBlock.class)).flat();
    }
    return buffers.entries;
  }

  private static void switchTo(Block dictionary, BlockBuffers buffers) {
    if (buffers.dictionary != dictionary) {
      buffers.dictionary = dictionary;
      buffers.entries = null;
      buffers.dictionaryUses = 0;
    }
  }

  @Override
  public long retainedBytes() {
    return ids.retainedBytes();
  }

  @Override
  public Vector read(int[] rows, int count, BlockBuffers buffers) {
    int[] picked = buffers.ints(Use.IDS, count);
    ids.read(rows, count, picked, buffers);
    switchTo(dictionary, buffers);
    // Each look at a few entries costs a part of reading them all, however few they are.
    buffers.dictionaryUses += Math.max(count, dictionary.size / SPARSE_RATIO / 4);
    return buffers.entries == null && buffers.dictionaryUses * SPARSE_RATIO < dictionary.size
        ? withOwnDictionary(picked, count, buffers)
        : new DictionaryVector(picked, entriesOf(dictionary, buffers), count);
  }

  private Vector withOwnDictionary(int[] picked, int count, BlockBuffers buffers) {
    int[] used = Arrays.copyOf(picked, count);
    Arrays.sort(used);
    int distinct = 0;
    for (int id : used) {
      if (distinct == 0 || id != used[distinct - 1]) {
        used[distinct++] = id;
      }
    }
    for (int i = 0; i < count; i++) {
      picked[i] = Arrays.binarySearch(used, 0, distinct, picked[i]);
    }
    return new DictionaryVector(
        picked, dictionary.read(used, distinct, buffers.of(DictionaryBlock.class)).flat(), count);
  }
}
