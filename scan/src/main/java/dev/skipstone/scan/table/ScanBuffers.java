package dev.skipstone.scan.table;

import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.scan.block.BlockBuffers;

/** One thread's buffers, reused from file to file. */
record ScanBuffers(ReadBuffers pages, BlockBuffers blocks) implements AutoCloseable {
  ScanBuffers() {
    this(new ReadBuffers(), new BlockBuffers());
  }

  @Override
  public void close() {
    try (pages) {
      blocks.close();
    }
  }
}
