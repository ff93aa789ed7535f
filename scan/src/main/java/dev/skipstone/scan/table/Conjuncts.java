package dev.skipstone.scan.table;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.planner.filter.CompiledPredicate;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.scan.block.CodeFilter;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** One worker's compiled tests, with what it has learnt of how many rows each lets through. */
final class Conjuncts {
  /**
   * Bounds the cache, which would otherwise fill with passing thresholds and per-file residuals.
   */
  private static final int MOST_KEPT = 4096;

  private final IdentityHashMap<Predicate, Conjunct> compiled = new IdentityHashMap<>();
  private final ScanSpec spec;

  Conjuncts(ScanSpec spec) {
    this.spec = spec;
  }

  Conjunct of(Predicate predicate) {
    if (compiled.size() > MOST_KEPT) {
      compiled.clear();
    }
    return compiled.computeIfAbsent(predicate, this::compile);
  }

  /** A test that will soon be replaced, and so is not kept. */
  Conjunct compile(Predicate predicate) {
    boolean isNeedle = predicate instanceof Predicate.Within within && within.points() != null;
    return new Conjunct(
        CompiledPredicate.of(predicate, spec.context()),
        predicate instanceof Predicate.Within within ? new CodeFilter(within.values()) : null,
        spec.keyTests().contains(predicate),
        isNeedle ? 0.1 : 0.5,
        predicate instanceof Predicate.Within ? 1 : 2);
  }

  /** One test of an AND. */
  static final class Conjunct {
    /** The first guess at the share of rows that pass counts as much as this many rows. */
    private static final int WEIGHT_OF_GUESS = 256;

    final CompiledPredicate test;

    /** The same test for cached blocks, if it is one of membership. */
    final @Nullable CodeFilter onCodes;

    private final boolean isOptional;
    private final int effort;
    private double rowsSeen = WEIGHT_OF_GUESS;
    private double rowsPassed;

    private Conjunct(
        CompiledPredicate test,
        @Nullable CodeFilter onCodes,
        boolean isOptional,
        double guess,
        int effort) {
      this.onCodes = onCodes;
      this.test = test;
      this.isOptional = isOptional;
      this.effort = effort;
      this.rowsPassed = guess * WEIGHT_OF_GUESS;
    }

    int select(Batch batch, int[] kept) {
      int count = test.filter().select(batch, kept);
      count(batch.size(), count);
      return count;
    }

    void count(int seen, int passed) {
      rowsSeen += seen;
      rowsPassed += passed;
    }

    /** Whether the test is repeated above, and drops too few rows to pay for running twice. */
    boolean isWasted() {
      return isOptional && rowsSeen > 4 * Batch.MAX_ROWS && rowsPassed > 0.6 * rowsSeen;
    }

    /** The work per row removed; the least goes first. What can fail keeps its place at the end. */
    double rank(long storedBytes) {
      return test.canFail()
          ? Double.MAX_VALUE
          : effort * (storedBytes + 64.0) / (1.001 - rowsPassed / rowsSeen);
    }
  }
}
