package dev.skipstone.scan.table;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.planner.filter.CompiledPredicate;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.Predicate;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges a test of one column by running it on the chunk's dictionary instead of its rows. */
record DictionaryEvidence(
    Function<ColumnPath, @Nullable FlatVector> dictionaries, Conjuncts conjuncts)
    implements Evidence {
  /** Small, so that a dictionary with both passing and failing entries is abandoned early. */
  private static final int ENTRIES_AT_ONCE = 512;

  /** Once the rows are cut down, testing them costs less than testing whole dictionaries. */
  static boolean paysFor(RowRanges rows, RowRanges rowGroup) {
    return 8 * rows.rowCount() > rowGroup.rowCount();
  }

  @Override
  public @Nullable ZoneTest about(Predicate.Leaf leaf, BitSet asked) {
    // If the bounds did not decide a test like x > 5, some values pass and others fail.
    boolean isOneSided =
        leaf instanceof Predicate.Within within && within.values().edgeCount() == 1;
    boolean isTestable =
        leaf.columns().size() == 1 && !(leaf instanceof Predicate.Hint) && !isOneSided;
    FlatVector dictionary = isTestable ? dictionaries.apply(leaf.columns().get(0)) : null;
    if (dictionary == null) {
      return null;
    }
    // The same filter goes on to test the rows, and remembers its verdict on each entry.
    CompiledPredicate test = conjuncts.of(leaf).test;
    if (test.canFail() || test.isVolatile()) {
      return null;
    }

    int[] kept = new int[ENTRIES_AT_ONCE];
    int passed = 0;
    for (int from = 0; from < dictionary.size(); from += ENTRIES_AT_ONCE) {
      int count = Math.min(ENTRIES_AT_ONCE, dictionary.size() - from);
      int[] ids = Batch.range(from, from + count);
      passed +=
          test.filter()
              .select(
                  new Batch(List.of(new DictionaryVector(ids, dictionary, count)), count), kept);
      if (passed > 0 && passed < from + count) {
        return null;
      }
    }
    Match match = passed == 0 ? Match.NONE : Match.ALL;
    return zone -> match;
  }
}
