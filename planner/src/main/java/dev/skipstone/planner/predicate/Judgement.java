package dev.skipstone.planner.predicate;

import dev.skipstone.planner.predicate.Evidence.ZoneTest;
import dev.skipstone.planner.predicate.Predicate.And;
import dev.skipstone.planner.predicate.Predicate.Leaf;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one evaluator: what is known so far of a predicate over a run of zones.
 *
 * <p>It starts at SOME everywhere and remembers a verdict for every node, so evidence adds up: in
 * {@code a = 1 OR b = 2}, statistics may refute one side and a bloom filter the other.
 */
public final class Judgement {
  private final Predicate predicate;
  private final int zoneCount;
  private final List<Judgement> parts = new ArrayList<>();
  private final BitSet none = new BitSet();
  private final BitSet all = new BitSet();

  public Judgement(Predicate predicate, int zoneCount) {
    this.predicate = predicate;
    this.zoneCount = zoneCount;
    for (Predicate operand : predicate.operands()) {
      parts.add(new Judgement(operand, zoneCount));
    }
    if (predicate.isAlways()) {
      all.set(0, zoneCount);
    } else if (predicate.isNever()) {
      none.set(0, zoneCount);
    }
  }

  /** Applies more evidence to the undecided zones, and returns the zones that it rules out. */
  public BitSet refine(Evidence evidence) {
    return refine(evidence, possible());
  }

  /** The same, for only some zones. */
  public BitSet refine(Evidence evidence, BitSet zones) {
    BitSet ruledOut = (BitSet) zones.clone();
    ruledOut.andNot(none);
    weigh(evidence, ruledOut);
    ruledOut.and(none);
    return ruledOut;
  }

  /** The zones that may hold a match. */
  public BitSet possible() {
    BitSet possible = (BitSet) none.clone();
    possible.flip(0, zoneCount);
    return possible;
  }

  public Match match(int zone) {
    return none.get(zone) ? Match.NONE : all.get(zone) ? Match.ALL : Match.SOME;
  }

  /** What is left to test for a zone's rows. Unchanged parts keep their identity. */
  @SuppressWarnings("ReferenceEquality")
  public Predicate residual(int zone) {
    Match match = match(zone);
    if (match != Match.SOME) {
      return match == Match.ALL ? Predicate.always() : Predicate.never();
    }
    if (predicate instanceof Leaf) {
      return predicate;
    }
    List<Predicate> residuals = new ArrayList<>(parts.size());
    boolean changed = false;
    for (Judgement part : parts) {
      Predicate residual = part.residual(zone);
      residuals.add(residual);
      changed |= residual != part.predicate;
    }
    return !changed
        ? predicate
        : predicate instanceof And ? Predicate.and(residuals) : Predicate.or(residuals);
  }

  /** Whether two zones have the same verdict on every node, and so the same residual. */
  public boolean alike(int zone, int other) {
    Match match = match(zone);
    if (match != match(other)) {
      return false;
    }
    for (int i = 0; match == Match.SOME && !(predicate instanceof Leaf) && i < parts.size(); i++) {
      if (!parts.get(i).alike(zone, other)) {
        return false;
      }
    }
    return true;
  }

  private void weigh(Evidence evidence, BitSet asked) {
    BitSet open = (BitSet) asked.clone();
    open.andNot(none);
    open.andNot(all);
    // One NONE operand decides an AND, and one ALL an OR. A leaf is ANDed with what it implies.
    boolean isOr = predicate instanceof Predicate.Or;
    for (int i = 0; i < parts.size() && !open.isEmpty(); i++) {
      Judgement part = parts.get(i);
      part.weigh(evidence, open);
      BitSet settled = isOr ? part.all : part.none;
      (isOr ? all : none).or(settled);
      open.andNot(settled);
    }
    if (open.isEmpty()) {
      return;
    }
    if (predicate instanceof Leaf leaf) {
      record(evidence.about(leaf, open), open);
    } else {
      parts.forEach(part -> open.and(isOr ? part.none : part.all));
      (isOr ? none : all).or(open);
    }
  }

  private void record(@Nullable ZoneTest test, BitSet open) {
    if (test == null) {
      return;
    }
    test.judgeInBulk(open, none, all);
    // Verdicts gather in words: with 100,000 files, BitSet's own checks would be most of the cost.
    long[] asked = open.toLongArray();
    long[] refuted = new long[asked.length];
    long[] proved = new long[asked.length];
    for (int word = 0; word < asked.length; word++) {
      for (long bits = asked[word]; bits != 0; bits &= bits - 1) {
        Match match = test.judge(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
        if (match != Match.SOME) {
          (match == Match.NONE ? refuted : proved)[word] |= Long.lowestOneBit(bits);
        }
      }
    }
    none.or(BitSet.valueOf(refuted));
    all.or(BitSet.valueOf(proved));
  }
}
