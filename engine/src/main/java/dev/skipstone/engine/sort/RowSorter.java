package dev.skipstone.engine.sort;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.SortWords;
import dev.skipstone.core.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of one batch. It sorts by the first of the {@link SortWords}, and then each run of
 * ties by the next, so later keys are read only where they decide.
 */
final class RowSorter {
  private static final int MOST_FOR_INSERTION = 24;
  private static final int MOST_RADIX_BITS = 11;

  /** Strings that agree for longer are compared whole, which also bounds the recursion. */
  private static final int MOST_RADIX_BYTES = 140;

  private static final String PURPOSE = "a sort";
  private static final int BYTES_PER_BOXED_ROW = 24;

  private final RowOrder order;
  private final Batch batch;
  private final @Nullable Vector[] keyColumns;
  private final int[] rows;
  private final long[] words;
  private final int[] spareRows;
  private final long[] spareWords;

  RowSorter(RowOrder order, Batch batch, int[] rows, int count) {

    this.order = order;
    this.batch = batch;
    this.keyColumns = new Vector[order.keys().size()];
    this.rows = rows;
    this.words = Heap.longs(count, PURPOSE);
    this.spareRows = Heap.ints(count, PURPOSE);
    this.spareWords = Heap.longs(count, PURPOSE);
  }

  /** Sorts a range whose rows tie on all earlier keys. */
  void sortByKey(int index, int from, int to) {
    if (to - from < 2 || index == order.keys().size()) {
      return;
    }
    RowOrder.Key key = order.keys().get(index);
    Vector column = keyColumn(index);
    if (!SortWords.existFor(column)) {
      sortByComparing(from, to);
    } else if (!column.mayHaveNulls()) {
      sortByWords(index, 0, from, to);
    } else if (key.nullsFirst()) {
      int split = moveToFront(column, true, from, to);
      sortByKey(index + 1, from, split);
      sortByWords(index, 0, split, to);
    } else {
      int split = moveToFront(column, false, from, to);
      sortByWords(index, 0, from, split);
      sortByKey(index + 1, split, to);
    }
  }

  private Vector keyColumn(int index) {
    Vector column = keyColumns[index];
    if (column == null) {
      column = batch.column(order.keys().get(index).column());
      // Narrowing takes in the whole column, which does not pay for a few of its rows.
      column = 4L * words.length >= column.size() ? SortWords.narrowed(column) : column;
      keyColumns[index] = column;
    }
    return column;
  }

  private int moveToFront(Vector column, boolean nulls, int from, int to) {
    int front = from;
    int others = 0;
    for (int i = from; i < to; i++) {
      if (column.isNull(rows[i]) == nulls) {
        rows[front++] = rows[i];
      } else {
        spareRows[others++] = rows[i];
      }
    }
    System.arraycopy(spareRows, 0, rows, front, others);
    return front;
  }

  private void sortByWords(int index, int offset, int from, int to) {
    if (offset >= MOST_RADIX_BYTES) {
      sortByComparing(from, to);
      return;
    }
    RowOrder.Key key = order.keys().get(index);
    Vector column = keyColumn(index);
    SortWords.fill(column, key.descending(), offset, rows, from, to, words);
    radixSort(from, to);
    boolean strings = column.flat() instanceof BytesVector;
    if (!strings && index + 1 == order.keys().size()) {
      return;
    }
    for (int start = nextTie(from, to), end; start < to; start = nextTie(end, to)) {
      end = endOfTie(start, to);
      if (strings && SortWords.continues(words[start], key.descending())) {
        sortByWords(index, offset + SortWords.BYTES_PER_WORD, start, end);
      } else {
        sortByKey(index + 1, start, end);
      }
    }
  }

  /** The first row that has the same word as the one after it. */
  private int nextTie(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (words[i - 1] == words[i]) {
        return i - 1;
      }
    }
    return to;
  }

  private int endOfTie(int start, int to) {
    int end = start + 1;
    while (end < to && words[end] == words[start]) {
      end++;
    }
    return end;
  }

  /** Buckets the words by the highest bits in which they differ, and then each bucket likewise. */
  private void radixSort(int from, int to) {
    if (to - from <= MOST_FOR_INSERTION) {
      insertionSort(from, to);
      return;
    }
    int sortedTo = from + 1;
    while (sortedTo < to && words[sortedTo - 1] <= words[sortedTo]) {
      sortedTo++;
    }
    if (sortedTo == to) {
      return;
    }
    long least = words[from];
    long most = least;
    for (int i = from; i < to; i++) {
      least = Math.min(least, words[i]);
      most = Math.max(most, words[i]);
    }
    int bits = Math.min(MOST_RADIX_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(most - least) - bits);
    int[] ends = distribute(from, to, least, shift, (int) ((most - least) >>> shift) + 1);
    if (shift == 0) {
      return;
    }
    // One insertion sort finishes each stretch of small buckets: no word leaves its bucket.
    int unsorted = from;
    int start = from;
    for (int end : ends) {
      if (end - start > MOST_FOR_INSERTION) {
        insertionSort(unsorted, start);
        radixSort(start, end);
        unsorted = end;
      }
      start = end;
    }
    insertionSort(unsorted, to);
  }

  /** Returns where each bucket ends. */
  private int[] distribute(int from, int to, long least, int shift, int buckets) {
    int[] next = new int[buckets];
    for (int i = from; i < to; i++) {
      next[(int) ((words[i] - least) >>> shift)]++;
    }
    int start = from;
    for (int bucket = 0; bucket < buckets; bucket++) {
      int size = next[bucket];
      next[bucket] = start;
      start += size;
    }
    for (int i = from; i < to; i++) {
      int target = next[(int) ((words[i] - least) >>> shift)]++;
      spareWords[target] = words[i];
      spareRows[target] = rows[i];
    }
    System.arraycopy(spareWords, from, words, from, to - from);
    System.arraycopy(spareRows, from, rows, from, to - from);
    return next;
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long word = words[i];
      int row = rows[i];
      int hole = i;
      for (; hole > from && words[hole - 1] > word; hole--) {
        words[hole] = words[hole - 1];
        rows[hole] = rows[hole - 1];
      }
      words[hole] = word;
      rows[hole] = row;
    }
  }

  private void sortByComparing(int from, int to) {
    Heap.requireRoom((long) BYTES_PER_BOXED_ROW * (to - from), PURPOSE);
    Integer[] boxed = new Integer[to - from];
    Arrays.setAll(boxed, i -> rows[from + i]);
    Arrays.sort(boxed, (left, right) -> order.compare(batch, left, batch, right));
    for (int i = 0; i < boxed.length; i++) {
      rows[from + i] = boxed[i];
    }
  }
}
