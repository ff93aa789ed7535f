package dev.skipstone.io.settings;

import java.util.Locale;

/** The ways of ruling out data, from the coarsest to the finest. */
public enum SkippingStage {
  PARTITIONS,
  FILE_STATISTICS,
  INDEXES,
  ROW_GROUPS,
  BLOOMS,
  DICTIONARIES,
  PAGES,
  CACHE;

  /** The name in the {@code skipping} setting and in plans. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
