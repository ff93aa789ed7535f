package dev.skipstone.io.arrow;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.LongAdder;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Native memory that is freed when its last buffer is released, or else once no buffer can reach
 * it. So a caller may keep buffers past the end of a query, and an abandoned reader leaks nothing.
 */
final class CollectedAllocation extends ForeignAllocation {
  private static final Cleaner CLEANER = Cleaner.create();

  private static final LongAdder HELD = new LongAdder();

  private final Cleaner.Cleanable free;

  CollectedAllocation(long size) {
    super(size, MemoryUtil.allocateMemory(size));
    long address = memoryAddress();
    HELD.add(size);
    free =
        CLEANER.register(
            this,
            () -> {
              MemoryUtil.freeMemory(address);
              HELD.add(-size);
            });
  }

  static long heldBytes() {
    return HELD.sum();
  }

  @Override
  protected void release0() {
    free.clean();
  }
}
