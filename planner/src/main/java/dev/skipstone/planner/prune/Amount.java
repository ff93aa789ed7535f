package dev.skipstone.planner.prune;

import java.io.Serializable;

/** A quantity of a table's data. Row groups and pages count only within files that were opened. */
public record Amount(long files, long rowGroups, long pages, long bytes) implements Serializable {
  public static final Amount NOTHING = new Amount(0, 0, 0, 0);

  public Amount plus(Amount other) {
    return new Amount(
        files + other.files, rowGroups + other.rowGroups, pages + other.pages, bytes + other.bytes);
  }
}
