package dev.skipstone.core.memory;

/** A cache that lives in what statements leave of a budget, and gives it back when they need it. */
public interface Reclaimable {
  long retainedBytes();

  void shrinkTo(long bytes);
}
