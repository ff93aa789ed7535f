package dev.skipstone.engine.join;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.engine.operator.Columns;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The build rows that take part in one search, those of each key linked in a chain. */
final class RowChains {
  static final int END = -1;

  /** From this chain length on, a binary search beats a walk. */
  private static final int LONG_CHAIN = 16;

  final JoinShape.Search search;
  final KeyIndex index;

  /** The first row of each key. */
  final int[] heads;

  /** The row after each row; empty if no key has two. */
  final int[] next;

  final @Nullable BandIndex bands;

  RowChains(JoinShape shape, JoinShape.Search search, Batch rows, Context context) {
    this.search = search;
    Batch keys = rows.select(Columns.positions(search.buildKeys(), shape.buildColumns));
    int[] members = Arrays.copyOf(Batch.everyRow(rows.size()), rows.size());
    int count =
        keepNulls(
            rows.select(Columns.positions(search.buildNulls(), shape.buildColumns)),
            members,
            null,
            members.length);
    for (int key = 0; key < search.keys().size(); key++) {
      if (!search.keys().get(key).matchesNulls()) {
        count = dropNulls(keys.column(key), members, count);
      }
    }
    for (JoinShape.Key key : shape.inequalities) {
      if (!key.openBuild()) {
        count = dropNulls(rows.column(shape.buildColumns.indexOf(key.build())), members, count);
      }
    }
    int[] ids = new int[count];
    this.index = KeyIndex.of(keys, Columns.types(search.buildKeys()), members, count, ids, context);
    this.bands =
        !shape.inequalities.isEmpty() && hasLongChains(ids, index.size())
            ? new BandIndex(shape, rows, members, ids, index.size())
            : null;
    this.heads = new int[index.size()];
    this.next = new int[count == heads.length ? 0 : rows.size()];
    link(members, ids);
  }

  private void link(int[] members, int[] ids) {
    Arrays.fill(heads, END);
    for (int i = ids.length - 1; i >= 0; i--) {
      if (next.length > 0) {
        next[members[i]] = heads[ids[i]];
      }
      heads[ids[i]] = members[i];
    }
  }

  /** Weighs by rows, so that one busy key among many quiet ones counts. */
  private static boolean hasLongChains(int[] ids, int keyCount) {
    int[] lengths = new int[keyCount];
    long pairs = 0;
    for (int id : ids) {
      pairs += lengths[id]++;
    }
    return 2 * pairs > (long) LONG_CHAIN * ids.length;
  }

  boolean isUnique() {
    return next.length == 0;
  }

  int after(int row) {
    return isUnique() ? END : next[row];
  }

  long retainedBytes() {
    return index.retainedBytes()
        + 4L * heads.length
        + 4L * next.length
        + (bands == null ? 0 : bands.retainedBytes());
  }

  /**
   * Keeps the rows, and their companions, with a null in some column; all if there is no column.
   */
  static int keepNulls(Batch columns, int[] rows, int @Nullable [] companions, int count) {
    if (columns.columns().isEmpty()) {
      return count;
    }
    List<Vector> nullable = columns.columns().stream().filter(Vector::mayHaveNulls).toList();
    int kept = 0;
    for (int i = 0; i < count && !nullable.isEmpty(); i++) {
      boolean hasNull = false;
      for (int column = 0; column < nullable.size(); column++) {
        hasNull |= nullable.get(column).isNull(rows[i]);
      }
      if (companions != null) {
        companions[kept] = companions[i];
      }
      rows[kept] = rows[i];
      kept += hasNull ? 1 : 0;
    }
    return kept;
  }

  private static int dropNulls(Vector column, int[] rows, int count) {
    if (!column.mayHaveNulls()) {
      return count;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += column.isNull(rows[i]) ? 0 : 1;
    }
    return kept;
  }
}
