package dev.skipstone.expr;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * A set of non-null values of one primitive type (not INTERVAL): points, ranges and complements.
 *
 * <p>Every such type is discrete, so a set is just the sorted <i>edges</i> at which membership
 * flips: {@code x <= 3 OR x = 7} starts inside and has the edges 4, 7 and 8.
 */
public final class ValueSet implements Serializable {
  public static final ValueSet NONE = new ValueSet(false, new Object[0]);
  public static final ValueSet ALL = NONE.complement();

  /** How many values beyond one per range {@link #points} will list. */
  private static final int MOST_EXTRA_POINTS = 1024;

  private static final int FEW_EDGES = 8;

  private final boolean startsInside;
  private final Object[] edges;

  /**
   * The edges as {@link Order#key}s, or for bytes their {@link Order#prefix}es, so as not to box.
   */
  private final long[] keys;

  private transient @Nullable PointTable exceptions;
  private transient boolean exceptionsKnown;
  private transient @Nullable LongBitmap bitmap;

  private ValueSet(boolean startsInside, Object[] edges) {
    this.startsInside = startsInside;
    this.edges = edges;
    boolean numeric = edges.length > 0 && (edges[0] instanceof Long || edges[0] instanceof Double);
    boolean fewStrings = edges.length > 0 && edges.length <= FEW_EDGES && edges[0] instanceof Bytes;
    this.keys = new long[numeric || fewStrings ? edges.length : 0];
    for (int i = 0; i < keys.length; i++) {
      keys[i] =
          edges[i] instanceof Bytes bytes
              ? Order.prefix(bytes.array(), 0, bytes.length())
              : edges[i] instanceof Double number ? Order.key(number) : (Long) edges[i];
    }
  }

  public static ValueSet atLeast(Object value) {
    return new ValueSet(false, new Object[] {value});
  }

  public static ValueSet above(Object value) {
    Object next = successor(value);
    return next == null ? NONE : atLeast(next);
  }

  public static ValueSet below(Object value) {
    return atLeast(value).complement();
  }

  public static ValueSet atMost(Object value) {
    return above(value).complement();
  }

  public static ValueSet startingWith(Bytes prefix) {
    Bytes past = prefix.pastPrefix();
    return past == null ? atLeast(prefix) : new ValueSet(false, new Object[] {prefix, past});
  }

  /** The set that starts outside, and has these edges. */
  public static ValueSet flippingAt(SortedSet<Object> edges) {
    return new ValueSet(false, edges.toArray());
  }

  public static ValueSet of(Collection<?> values) {
    Object[] sorted = values.toArray();
    if (sorted.length > 0 && sorted[0] instanceof Long) {
      long[] longs = new long[sorted.length];
      Arrays.setAll(longs, i -> (Long) sorted[i]);
      return ofLongs(longs);
    }
    Arrays.sort(sorted, Order::compare);
    List<Object> edges = new ArrayList<>();
    for (int i = 0; i < sorted.length; i++) {
      if (i > 0 && Order.compare(sorted[i - 1], sorted[i]) == 0) {
        continue;
      }
      if (!edges.isEmpty() && Order.compare(edges.get(edges.size() - 1), sorted[i]) == 0) {
        edges.remove(edges.size() - 1);
      } else {
        edges.add(sorted[i]);
      }
      Object next = successor(sorted[i]);
      if (next != null) {
        edges.add(next);
      }
    }
    return new ValueSet(false, edges.toArray());
  }

  /** Without boxed comparisons, because a join hands over many thousands of keys. Reorders them. */
  public static ValueSet ofLongs(long[] values) {
    LongSummaryStatistics range = new LongSummaryStatistics();
    for (long value : values) {
      range.accept(value);
    }
    boolean isDense =
        values.length > FEW_EDGES
            && range.getMax() < Long.MAX_VALUE
            && Long.compareUnsigned(
                    range.getMax() - range.getMin(), Math.min(1 << 28, 256L * values.length))
                < 0;
    return isDense ? ofDense(values, range.getMin()) : ofSparse(values);
  }

  private static ValueSet ofDense(long[] values, long least) {
    BitSet members = new BitSet();
    for (long value : values) {
      members.set((int) (value - least));
    }
    List<Object> edges = new ArrayList<>();
    for (int from = 0, to; from >= 0; from = members.nextSetBit(to)) {
      to = members.nextClearBit(from);
      edges.add(least + from);
      edges.add(least + to);
    }
    return new ValueSet(false, edges.toArray());
  }

  private static ValueSet ofSparse(long[] sorted) {
    Arrays.sort(sorted);
    List<Object> edges = new ArrayList<>();
    for (int i = 0; i < sorted.length; i++) {
      long value = sorted[i];
      if (i == 0 || (sorted[i - 1] != value && sorted[i - 1] != value - 1)) {
        edges.add(value);
      }
      if (value != Long.MAX_VALUE && (i + 1 == sorted.length || sorted[i + 1] > value + 1)) {
        edges.add(value + 1);
      }
    }
    return new ValueSet(false, edges.toArray());
  }

  /** Merges by halves, so that thousands of sets take no quadratic time. */
  public static ValueSet unionOf(List<ValueSet> sets) {
    if (sets.size() <= 1) {
      return sets.isEmpty() ? NONE : sets.get(0);
    }
    int half = sets.size() / 2;
    return unionOf(sets.subList(0, half)).union(unionOf(sets.subList(half, sets.size())));
  }

  public ValueSet complement() {
    return new ValueSet(!startsInside, edges);
  }

  public ValueSet union(ValueSet other) {
    return complement().intersect(other.complement()).complement();
  }

  public ValueSet intersect(ValueSet other) {
    List<Object> common = new ArrayList<>();
    int mine = 0;
    int theirs = 0;
    while (mine < edges.length || theirs < other.edges.length) {
      boolean before = isInside(mine) && other.isInside(theirs);
      int order =
          mine == edges.length
              ? 1
              : theirs == other.edges.length ? -1 : Order.compare(edges[mine], other.edges[theirs]);
      Object edge = order <= 0 ? edges[mine] : other.edges[theirs];
      mine += order <= 0 ? 1 : 0;
      theirs += order >= 0 ? 1 : 0;
      if (before != (isInside(mine) && other.isInside(theirs))) {
        common.add(edge);
      }
    }
    return new ValueSet(startsInside && other.startsInside, common.toArray());
  }

  public boolean isEmpty() {
    return edges.length == 0 && !startsInside;
  }

  public boolean isAll() {
    return edges.length == 0 && startsInside;
  }

  public int edgeCount() {
    return edges.length;
  }

  public Object edge(int index) {
    return edges[index];
  }

  /** Whether the values with exactly {@code rank} edges at or below them are members. */
  public boolean isInside(int rank) {
    return ((rank & 1) == 0) == startsInside;
  }

  public boolean contains(Object value) {
    return isInside(rank(value));
  }

  /** The number of edges at or below a value. */
  public int rank(Object value) {
    return rankOf(Arrays.binarySearch(edges, value, Order::compare));
  }

  /** The number of edges at or below a non-null value. Equal ranks mean equal membership. */
  public int rank(FlatVector values, int row) {
    if (values instanceof LongVector longs) {
      return rankOf(Arrays.binarySearch(keys, longs.values()[row]));
    }
    if (values instanceof DoubleVector doubles) {
      return rankOf(Arrays.binarySearch(keys, Order.key(doubles.values()[row])));
    }
    if (values instanceof BytesVector bytes) {
      // The first bytes settle most comparisons, and are counted with no branch to mispredict.
      long prefix = Order.prefix(bytes.data(), bytes.starts()[row], bytes.ends()[row]);
      int low = 0;
      int high = edges.length;
      for (long key : keys) {
        low += (int) ((key - prefix) >>> 63);
        high -= (int) ((prefix - key) >>> 63);
      }
      while (low < high) {
        int middle = (low + high) >>> 1;
        byte[] edge = ((Bytes) edges[middle]).array();
        if (Arrays.compareUnsigned(
                edge, 0, edge.length, bytes.data(), bytes.starts()[row], bytes.ends()[row])
            <= 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }
    return rank(Objects.requireNonNull(values.get(row)));
  }

  /** The members in order, or null if the set holds a wide range. */
  public @Nullable List<Object> points() {
    if (startsInside) {
      return null;
    }
    List<Object> points = new ArrayList<>();
    for (int i = 0; i < edges.length; i += 2) {
      if (edges[i] instanceof Long && i + 1 < edges.length && keys[i] + 1 == keys[i + 1]) {
        points.add(edges[i]);
        continue;
      }
      Object end = i + 1 < edges.length ? edges[i + 1] : null;
      int most =
          edges[i] instanceof Bytes || edges[i] instanceof Double
              ? points.size() + 2
              : edges.length + MOST_EXTRA_POINTS;
      for (Object value = edges[i];
          value != null && Order.compare(value, end) < 0;
          value = successor(value)) {
        if (points.size() >= most) {
          return null;
        }
        points.add(value);
      }
    }
    return points;
  }

  /**
   * The members, or if the set starts inside the non-members, as a hash set that is built only
   * once. Null if they hold a wide range or are wide decimals.
   */
  public synchronized @Nullable PointTable exceptions() {
    if (!exceptionsKnown) {
      List<Object> points =
          edges.length > 0 && edges[0] instanceof BigDecimal
              ? null
              : (startsInside ? complement() : this).points();
      exceptions = points == null ? null : new PointTable(points);
      exceptionsKnown = true;
    }
    return exceptions;
  }

  /** As {@link #exceptions}, for longs that lie close together; else null. */
  public synchronized @Nullable LongBitmap exceptionBitmap() {
    if (bitmap == null && edges.length > 0 && edges[0] instanceof Long) {
      bitmap = LongBitmap.of(keys);
    }
    return bitmap;
  }

  /** The least value above this one, or null if there is none. */
  public static @Nullable Object successor(Object value) {
    if (value instanceof Long number) {
      return number == Long.MAX_VALUE ? null : number + 1;
    }
    if (value instanceof Double number) {
      return number.isNaN()
          ? null
          : number == Double.POSITIVE_INFINITY ? Double.NaN : Math.nextUp(number);
    }
    if (value instanceof Bytes bytes) {
      return new Bytes(Arrays.copyOf(bytes.array(), bytes.length() + 1));
    }
    BigDecimal number = (BigDecimal) value;
    return number.add(number.ulp());
  }

  private static int rankOf(int searchResult) {
    return searchResult >= 0 ? searchResult + 1 : -searchResult - 1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueSet set
        && startsInside == set.startsInside
        && Arrays.equals(edges, set.edges);
  }

  @Override
  public int hashCode() {
    // A set of many thousand values is hashed often, so only its ends count.
    return edges.length == 0
        ? Boolean.hashCode(startsInside)
        : Objects.hash(startsInside, edges.length, edges[0], edges[edges.length - 1]);
  }

  @Override
  public String toString() {
    return (startsInside ? "inside until " : "outside until ") + Arrays.toString(edges);
  }
}
