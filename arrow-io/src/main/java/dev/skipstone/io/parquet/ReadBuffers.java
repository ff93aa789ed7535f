package dev.skipstone.io.parquet;

import dev.skipstone.io.parquet.column.Workspace;

/** One worker's page buffers and decoders, reused from file to file. Not thread-safe. */
public final class ReadBuffers implements AutoCloseable {
  final Workspace workspace = new Workspace();

  @Override
  public void close() {
    workspace.close();
  }
}
