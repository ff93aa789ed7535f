package dev.skipstone.planner.predicate;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.expr.ValueSet;
import dev.skipstone.planner.predicate.Predicate.ColumnTest;
import dev.skipstone.planner.predicate.Predicate.Leaf;
import dev.skipstone.planner.predicate.Predicate.Nullness;
import dev.skipstone.planner.predicate.Predicate.Within;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Judges by minima, maxima and null counts, be they of partitions, files, row groups or pages. */
public final class BoundsEvidence implements Evidence {
  /** Finds a column's bounds, or null if it has none. */
  public interface Source {
    @Nullable Bounds of(ColumnPath column);

    /** The same bounds in a form that is quicker to judge, if there is one. */
    default @Nullable CoarseBounds coarse(ColumnPath column) {
      return null;
    }
  }

  private final Source source;

  public BoundsEvidence(Source source) {
    this.source = source;
  }

  @Override
  public @Nullable ZoneTest about(Leaf leaf, BitSet asked) {
    Bounds bounds =
        leaf instanceof ColumnTest test && reads(test) ? source.of(test.column()) : null;
    if (bounds == null) {
      return null;
    }
    ZoneTest each = test(leaf, bounds);
    CoarseBounds coarse = leaf instanceof Within within ? source.coarse(within.column()) : null;
    return coarse == null
        ? each
        : new ZoneTest() {
          @Override
          public Match judge(int zone) {
            return each.judge(zone);
          }

          @Override
          public void judgeInBulk(BitSet open, BitSet none, BitSet all) {
            coarse.judge(((Within) leaf).values(), open, none, all);
          }
        };
  }

  /** Whether bounds can say anything of a leaf, so that they are worth fetching. */
  public static boolean reads(Leaf leaf) {
    return leaf instanceof Within || leaf instanceof Nullness;
  }

  /** Judges a leaf that {@link #reads} bounds. */
  public static ZoneTest test(Leaf leaf, Bounds bounds) {
    if (leaf instanceof Within within) {
      return zone -> within(within.values(), bounds, zone);
    }
    long matching = ((Nullness) leaf).isNull() ? Bounds.ALL_NULL : 0;
    return zone -> {
      long nulls = bounds.nullCounts()[zone];
      return nulls == matching
          ? Match.ALL
          : nulls == 0 || nulls == Bounds.ALL_NULL ? Match.NONE : Match.SOME;
    };
  }

  private static Match within(ValueSet values, Bounds bounds, int zone) {
    long nulls = bounds.nullCounts()[zone];
    if (nulls == Bounds.ALL_NULL) {
      return Match.NONE;
    }
    int low = bounds.min().isNull(zone) ? 0 : values.rank(bounds.min(), zone);
    int high = bounds.max().isNull(zone) ? values.edgeCount() : values.rank(bounds.max(), zone);
    if (low != high) {
      return Match.SOME;
    }
    // No edge of the set lies between the bounds, so all values are in it or none is. A NaN that
    // the bounds omit sorts last, past every edge.
    boolean inside = values.isInside(low);
    if (bounds.mayHideNaN(zone) && inside != values.isInside(values.edgeCount())) {
      return Match.SOME;
    }
    return !inside ? Match.NONE : nulls == 0 ? Match.ALL : Match.SOME;
  }
}
