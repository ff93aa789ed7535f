package dev.skipstone.engine.hash;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchGather;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds ids without hashing when every key column has few possible values. A row's {@link
 * KeyDigit}s make a number, and an array remembers the id for each number that has been searched
 * once. Columns that share their dictionary ids make one digit. Numbers too large for an array are
 * hashed themselves, where that spares hashing strings or columns that share a digit.
 */
final class KeyMemo {
  private static final int FEWEST_ROWS = 32;
  private static final int CHEAP_ENTRIES = 1 << 16;
  static final int MOST_ENTRIES = 1 << 22;
  private static final int MOST_HASHED = 1 << 18;
  private static final int BATCHES_BEFORE_RETRY = 8;

  /** Entries hold an id plus this, so that 0 is unknown and 1 is absent. */
  private static final int BIAS = 2;

  private final List<DataType> types;
  private final BiConsumer<Batch, int[]> search;
  private final KeyDigit[] digits;
  private final @Nullable BatchGather flattener;
  private @Nullable BatchGather gather;
  private int[] entries = new int[0];
  private long[] numbers = new long[0];
  private int[] positions = new int[0];

  /** For each column, the first one with the same dictionary ids, which may be itself. */
  private final int[] leaders;

  private final boolean hasStrings;
  private final DenseNumbers hashed = new DenseNumbers();
  private boolean hashes;
  private long rowsHashed;
  private final RowFlags flags = new RowFlags();
  private int[] unknownRows = new int[0];
  private int[] searchedRows = new int[0];
  private int[] searchedIds = new int[0];
  private long rowsSeen;
  private int pause;
  private boolean valid;

  /**
   * With {@code byValue}, remembers values instead of dictionary ids, which change between batches.
   */
  KeyMemo(List<DataType> types, boolean byValue, BiConsumer<Batch, int[]> search) {
    this.flattener = byValue ? new BatchGather(types) : null;
    this.types = types;
    this.search = search;
    this.digits = new KeyDigit[types.size()];
    this.leaders = new int[digits.length];
    this.hasStrings = types.stream().anyMatch(type -> type.layout() == Layout.BYTES);
    for (int i = 0; i < digits.length; i++) {
      digits[i] = new KeyDigit();
    }
  }

  long retainedBytes() {
    return 4L * entries.length + hashed.retainedBytes();
  }

  void forget() {
    valid = false;
    rowsSeen = 0;
    for (KeyDigit digit : digits) {
      digit.forget();
    }
  }

  /** Writes each row's id. If the keys have too many possible values, all are searched. */
  void find(Batch rows, int[] ids) {
    if (!tryFind(rows, ids)) {
      search.accept(rows, ids);
    }
  }

  private boolean tryFind(Batch rows, int[] ids) {
    int count = rows.size();
    rowsSeen += count;
    if (pause > 0) {
      pause--;
      return false;
    }
    if (count < FEWEST_ROWS || digits.length == 0) {
      return false;
    }
    if (flattener != null) {
      rows = flattener.flatten(rows);
    }
    int[] numbered = valid ? number(rows) : null;
    if (numbered == null) {
      valid = refit(rows);
      if (!valid) {
        pause = BATCHES_BEFORE_RETRY;
        return false;
      }
      numbered = Objects.requireNonNull(number(rows));
    }
    if (!recall(entries, numbered, count, ids)) {
      learn(rows, numbered, ids);
    }
    if (hashes) {
      // Each new number costs a search as well, so they must repeat.
      rowsHashed += count;
      boolean repeats = hashed.size() < Math.max(CHEAP_ENTRIES / 4, rowsHashed * 3 / 4);
      valid = repeats && hashed.size() < MOST_HASHED;
      pause = repeats ? 0 : BATCHES_BEFORE_RETRY * BATCHES_BEFORE_RETRY;
    }
    return true;
  }

  /** Each row's place among the entries, or null if a column no longer fits its digit. */
  private int @Nullable [] number(Batch rows) {
    int count = rows.size();
    int distinct = 0;
    for (int i = 0; i < digits.length; i++) {
      distinct += leaders[i] == i ? 1 : 0;
      if (leaders[i] != i
          && !(sharesIds(rows, leaders[i], i)
              && digits[i].hasDictionaryOf((DictionaryVector) rows.column(i)))) {
        return null;
      }
    }
    if (distinct == 1 && !hashes && rows.column(0) instanceof DictionaryVector encoded) {
      return digits[0].hasDictionaryOf(encoded) ? encoded.ids() : null;
    }
    if (numbers.length < count) {
      numbers = new long[Batch.capacityFor(count)];
      positions = new int[numbers.length];
    }
    if (digits.length == 1
        && !hashes
        && rows.column(0) instanceof LongVector longs
        && !longs.mayHaveNulls()) {
      return digits[0].write(longs.values(), count, positions) ? positions : null;
    }
    Arrays.fill(numbers, 0, count, 0);
    for (int i = 0; i < digits.length; i++) {
      if (leaders[i] == i && !digits[i].append(rows.column(i), count, numbers)) {
        return null;
      }
    }
    if (hashes) {
      int known = hashed.size();
      hashed.number(numbers, count, positions);
      entries =
          entries.length < hashed.size() ? Arrays.copyOf(entries, 2 * hashed.size()) : entries;
      Arrays.fill(entries, known, hashed.size(), 0);
    } else {
      narrow(numbers, count, positions);
    }
    return positions;
  }

  private static void narrow(long[] numbers, int count, int[] positions) {
    for (int row = 0; row < count; row++) {
      positions[row] = (int) numbers[row];
    }
  }

  private static boolean sharesIds(Batch rows, int first, int second) {
    return rows.column(first) instanceof DictionaryVector a
        && rows.column(second) instanceof DictionaryVector b
        && a.ids() == b.ids();
  }

  private boolean refit(Batch rows) {
    // The array must stay in proportion to the rows that it serves.
    long most = Math.min(MOST_ENTRIES, Math.max(CHEAP_ENTRIES, 2 * rowsSeen));
    boolean clearedOften = false;
    int distinct = 0;
    double needed = 1;
    for (int i = 0; i < digits.length; i++) {
      Vector column = rows.column(i);
      clearedOften |= column.flat().size() > 1 && column instanceof DictionaryVector;
      int values = digits[i].fit(column, rows.size());
      leaders[i] = 0;
      while (leaders[i] < i && !sharesIds(rows, leaders[i], i)) {
        leaders[i]++;
      }
      if (leaders[i] == i) {
        distinct++;
        needed *= values == KeyDigit.TOO_MANY ? Double.POSITIVE_INFINITY : values;
      }
    }
    if (clearedOften) {
      most = distinct == 1 ? MOST_ENTRIES : Math.min(most, 4L * CHEAP_ENTRIES);
    }
    hashes = needed > (double) most;
    hashed.clear();
    rowsHashed = 0;
    if (hashes
        && !((hasStrings || distinct < digits.length) && digits.length > 1 && needed < 0x1p62)) {
      for (KeyDigit digit : digits) {
        digit.forget();
      }
      return false;
    }
    if (entries.length < needed && !hashes) {
      entries = new int[(int) needed];
    } else if (!hashes) {
      Arrays.fill(entries, 0, (int) needed, 0);
    }
    return true;
  }

  /** Returns whether every number was known. */
  private static boolean recall(int[] entries, int[] numbers, int count, int[] ids) {
    int unknown = 0;
    for (int row = 0; row < count; row++) {
      int entry = entries[numbers[row]];
      ids[row] = entry - BIAS;
      unknown |= entry - 1; // No branch: only 0 sets the sign.
    }
    return unknown >= 0;
  }

  /** Searches one row for each unknown number. */
  private void learn(Batch rows, int[] numbered, int[] ids) {
    if (unknownRows.length < rows.size()) {
      unknownRows = new int[Batch.capacityFor(rows.size())];
      searchedRows = new int[unknownRows.length];
      searchedIds = new int[unknownRows.length];
    }
    markUnknown(ids, rows.size(), flags.forRows(rows.size()));
    int unknown = flags.positions(rows.size(), unknownRows);
    int searched = firstOfEach(numbered, unknown);
    search.accept(gather().rows(rows, searchedRows, searched), searchedIds);
    remember(numbered, searched, unknown, ids);
  }

  private static void markUnknown(int[] ids, int count, byte[] isUnknown) {
    for (int row = 0; row < count; row++) {
      isUnknown[row] = (byte) ((ids[row] + BIAS - 1) >>> 31);
    }
  }

  /** Marks each unknown entry with its first row, in passes in which no step waits for another. */
  private int firstOfEach(int[] numbered, int unknown) {
    int[] marks = entries;
    int[] rows = unknownRows;
    for (int i = unknown - 1; i >= 0; i--) {
      marks[numbered[rows[i]]] = ~i;
    }
    byte[] isFirst = flags.forRows(unknown);
    for (int i = 0; i < unknown; i++) {
      isFirst[i] = (byte) (((~marks[numbered[rows[i]]] - i) >>> 31) ^ 1);
    }
    return flags.keep(rows, unknown, searchedRows);
  }

  private void remember(int[] numbered, int searched, int unknown, int[] ids) {
    for (int i = 0; i < searched; i++) {
      entries[numbered[searchedRows[i]]] = searchedIds[i] + BIAS;
    }
    for (int i = 0; i < unknown; i++) {
      ids[unknownRows[i]] = entries[numbered[unknownRows[i]]] - BIAS;
    }
  }

  private BatchGather gather() {
    if (gather == null) {
      gather = new BatchGather(types);
    }
    return gather;
  }
}
