package dev.skipstone.planner;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.Rows;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.core.zone.Bounds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One output column's value for a zone, which is a file or a row group. */
sealed interface ZoneAnswer {
  boolean isKnown(int zone, boolean isWhole);

  void append(int zone, long rows, VectorBuilder into);

  static boolean areKnown(List<ZoneAnswer> answers, int zone, boolean isWhole) {
    for (ZoneAnswer answer : answers) {
      if (!answer.isKnown(zone, isWhole)) {
        return false;
      }
    }
    return true;
  }

  static boolean beats(Vector left, int leftZone, Vector right, int rightZone, boolean isMax) {
    int order = Rows.compare(left, leftZone, right, rightZone);
    return isMax ? order > 0 : order < 0;
  }

  record Count(@Nullable Bounds bounds, boolean ofRows) implements ZoneAnswer {
    @Override
    public boolean isKnown(int zone, boolean isWhole) {
      return isWhole && (ofRows || (bounds != null && bounds.nullCounts()[zone] != Bounds.UNKNOWN));
    }

    @Override
    public void append(int zone, long rows, VectorBuilder into) {
      long nulls = bounds == null ? 0 : bounds.nullCounts()[zone];
      ((LongBuilder) into).appendLong(nulls == Bounds.ALL_NULL ? 0 : rows - nulls);
    }
  }

  /** MIN or MAX; a partition key is its own minimum. */
  record Extreme(@Nullable Bounds bounds, boolean isMax, int leader) implements ZoneAnswer {
    @Override
    public boolean isKnown(int zone, boolean isWhole) {
      return bounds != null
          && (isOutdone(bounds, zone)
              || (isWhole
                  && (bounds.exact().get(zone) || bounds.nullCounts()[zone] == Bounds.ALL_NULL)));
    }

    @Override
    public void append(int zone, long rows, VectorBuilder into) {
      Bounds known = requireNonNull(bounds);
      if (isOutdone(known, zone) || known.nullCounts()[zone] == Bounds.ALL_NULL) {
        into.appendNull();
      } else {
        into.append(isMax ? known.max() : known.min(), zone);
      }
    }

    private boolean isOutdone(Bounds known, int zone) {
      FlatVector best = isMax ? known.max() : known.min();
      return leader >= 0
          && !best.isNull(zone)
          && !known.mayHideNaN(zone)
          && beats(isMax ? known.min() : known.max(), leader, best, zone, isMax);
    }
  }
}
