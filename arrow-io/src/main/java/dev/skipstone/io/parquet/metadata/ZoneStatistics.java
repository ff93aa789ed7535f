package dev.skipstone.io.parquet.metadata;

import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.parquet.schema.LeafColumn;
import dev.skipstone.io.parquet.schema.LeafType;
import dev.skipstone.io.type.Layout;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * The statistics of a chunk or page, still in their stored form.
 *
 * @param min null unless it was computed in the order of the leaf's type
 * @param nullCount negative if unknown
 * @param exact whether the bounds are values of the zone, and leave out no NaN
 */
record ZoneStatistics(byte @Nullable [] min, byte @Nullable [] max, long nullCount, boolean exact) {
  static final ZoneStatistics UNKNOWN = new ZoneStatistics(null, null, Bounds.UNKNOWN, false);

  /**
   * A chunk's statistics. {@code ordered} tells whether the writer declared an order that we know.
   */
  static ZoneStatistics of(@Nullable Statistics stored, LeafColumn leaf, boolean ordered) {
    if (stored == null) {
      return UNKNOWN;
    }
    long nulls = stored.isSetNull_count() ? stored.getNull_count() : Bounds.UNKNOWN;
    boolean noNan = !isFloating(leaf) || (stored.isSetNan_count() && stored.getNan_count() == 0);
    if (ordered && stored.isSetMin_value() && stored.isSetMax_value()) {
      boolean exact =
          (stored.isSetIs_min_value_exact() ? stored.isIs_min_value_exact() : !mayBeCut(leaf))
              && (stored.isSetIs_max_value_exact()
                  ? stored.isIs_max_value_exact()
                  : !mayBeCut(leaf));
      return new ZoneStatistics(
          stored.getMin_value(), stored.getMax_value(), nulls, exact && noNan);
    }
    // The deprecated pair was compared as signed, whatever the type.
    return isSignedNumber(leaf)
        ? new ZoneStatistics(stored.getMin(), stored.getMax(), nulls, noNan)
        : new ZoneStatistics(null, null, nulls, false);
  }

  static boolean isSignedNumber(LeafColumn leaf) {
    return leaf.physical().layout() != Layout.BYTES && leaf.type().form() != LeafType.Form.UNSIGNED;
  }

  static boolean isFloating(LeafColumn leaf) {
    return leaf.type().type().layout() == Layout.DOUBLE;
  }

  static boolean mayBeCut(LeafColumn leaf) {
    return leaf.type().type().layout() == Layout.BYTES;
  }
}
