package dev.skipstone.planner.predicate;

import dev.skipstone.planner.predicate.Predicate.Leaf;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Something known about a run of zones: statistics, blooms, dictionaries or an index. */
public interface Evidence {
  /**
   * Prepares to judge one leaf.
   *
   * @param asked the only zones that will be tested; not to be kept or changed
   * @return null if this evidence says nothing of the leaf
   */
  @Nullable ZoneTest about(Leaf leaf, BitSet asked);

  /** Judges a leaf for one zone. */
  interface ZoneTest {
    Match judge(int zone);

    /**
     * Judges many zones at once, if it has a way to. It takes those out of {@code open}, and adds
     * the ones that are not SOME to {@code none} or {@code all}.
     */
    default void judgeInBulk(BitSet open, BitSet none, BitSet all) {}
  }
}
