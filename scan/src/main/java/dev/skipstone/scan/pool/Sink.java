package dev.skipstone.scan.pool;

import dev.skipstone.io.vector.Batch;

/** Where one worker puts the batches that it reads. One thread uses it at a time. */
public interface Sink {
  /** Takes a borrowed batch, which is never empty. */
  void accept(Batch batch);

  /** Called after the last batch, still in parallel with the other sinks. Not called on failure. */
  default void finish() {}
}
