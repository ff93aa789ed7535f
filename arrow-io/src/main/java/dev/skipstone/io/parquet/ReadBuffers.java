package dev.skipstone.io.parquet;

/** One worker's page buffers and decoders, reused from file to file. Not thread-safe. */
public final class ReadBuffers implements AutoCloseable {
  @Override
  public void close() {}
}
