package dev.skipstone.planner.predicate;

import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.expr.ValueSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Judges very many zones 64 at a time. Each bound is reduced to one of about a thousand buckets,
 * whose numbers are stored a bit at a time, so the order of the zones does not matter. Only those
 * with a bound in the same bucket as an edge of the tested set are left to be judged one by one.
 */
public final class CoarseBounds {
  /** With fewer zones, judging each takes no time to speak of. */
  public static final int FEWEST_ZONES = 1 << 14;

  private static final int BITS = 11;
  private static final int SAMPLED_ZONES = 500;
  private static final int MOST_EDGES = 32;

  /** Its edges part the buckets. Each sampled value has one to itself, in case it is common. */
  private final ValueSet buckets;

  /** For each bit of a bucket's number, the zones that have it. */
  private final long[][] ofMin;

  private final long[][] ofMax;
  private final BitSet allNull = new BitSet();
  private final BitSet withoutNulls = new BitSet();
  private final BitSet mayHideNaN = new BitSet();

  public CoarseBounds(Bounds bounds) {
    TreeSet<Object> edges = new TreeSet<>(Order::compare);
    for (int zone = 0; zone < bounds.zoneCount(); zone += 1 + bounds.zoneCount() / SAMPLED_ZONES) {
      for (FlatVector side : List.of(bounds.min(), bounds.max())) {
        Object value = side.get(zone);
        if (value != null) {
          edges.add(value);
          edges.add(Objects.requireNonNullElse(ValueSet.successor(value), value));
        }
      }
    }
    this.buckets = ValueSet.flippingAt(edges);
    // An unknown bound lies below or above every bucket.
    this.ofMin = slices(bounds.min(), 0);
    this.ofMax = slices(bounds.max(), (1 << BITS) - 1);
    for (int zone = 0; zone < bounds.zoneCount(); zone++) {
      allNull.set(zone, bounds.nullCounts()[zone] == Bounds.ALL_NULL);
      withoutNulls.set(zone, bounds.nullCounts()[zone] == 0);
      mayHideNaN.set(zone, bounds.mayHideNaN(zone));
    }
  }

  public long retainedBytes() {
    return 8L * (2 * BITS + 3) * ofMin[0].length + 64L * buckets.edgeCount();
  }

  /** As {@link Evidence.ZoneTest#judgeInBulk}, for membership of a set. */
  void judge(ValueSet values, BitSet open, BitSet none, BitSet all) {
    if (values.edgeCount() > MOST_EDGES || open.cardinality() < FEWEST_ZONES / 4) {
      return;
    }
    int words = ofMin[0].length;
    long[] unsure = new long[words];
    long[] crossed = new long[words];
    long[] flipped = new long[words];
    for (int edge = 0; edge < values.edgeCount(); edge++) {
      long[] minBelow = below(ofMin, values.edge(edge), unsure);
      long[] maxBelow = below(ofMax, values.edge(edge), unsure);
      for (int word = 0; word < words; word++) {
        crossed[word] |= minBelow[word] ^ maxBelow[word];
        flipped[word] ^= ~minBelow[word];
      }
    }
    // The zones whose bounds have no edge between them lie inside the set or outside it.
    BitSet inside = (BitSet) open.clone();
    BitSet left = BitSet.valueOf(unsure);
    inside.andNot(left);
    inside.andNot(BitSet.valueOf(crossed));
    inside.andNot(allNull);
    BitSet outside = (BitSet) inside.clone();
    (values.isInside(0) ? outside : inside).and(BitSet.valueOf(flipped));
    (values.isInside(0) ? inside : outside).andNot(BitSet.valueOf(flipped));
    // A NaN that the bounds omit sorts last, past every edge.
    (values.isInside(values.edgeCount()) ? outside : inside).andNot(mayHideNaN);
    inside.and(withoutNulls);
    all.or(inside);
    none.or(outside);
    BitSet empty = (BitSet) open.clone();
    empty.and(allNull);
    none.or(empty);
    open.and(left);
  }

  private long[][] slices(FlatVector bounds, int ofUnknown) {
    long[][] slices = new long[BITS][(bounds.size() + Long.SIZE - 1) / Long.SIZE];
    for (int zone = 0; zone < bounds.size(); zone++) {
      long bucket = bounds.isNull(zone) ? ofUnknown : 1 + buckets.rank(bounds, zone);
      for (int bit = 0; bit < BITS; bit++) {
        slices[bit][zone >>> 6] |= (bucket >>> bit & 1) << zone;
      }
    }
    return slices;
  }

  /** The zones whose bound is below a value. Those that only may be are added to {@code unsure}. */
  private long[] below(long[][] slices, Object value, long[] unsure) {
    int rank = buckets.rank(value);
    long[] below = new long[unsure.length];
    long[] same = new long[unsure.length];
    Arrays.fill(same, -1);
    for (int bit = BITS - 1; bit >= 0; bit--) {
      compareBit(slices[bit], -((rank + 1L) >>> bit & 1), below, same);
    }
    boolean startsBucket = rank > 0 && Order.compare(buckets.edge(rank - 1), value) == 0;
    for (int word = 0; !startsBucket && word < same.length; word++) {
      unsure[word] |= same[word];
    }
    return below;
  }

  private static void compareBit(long[] slice, long wanted, long[] below, long[] same) {
    for (int word = 0; word < slice.length; word++) {
      long differs = same[word] & (slice[word] ^ wanted);
      below[word] |= differs & wanted;
      same[word] ^= differs;
    }
  }
}
