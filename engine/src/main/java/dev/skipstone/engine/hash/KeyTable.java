package dev.skipstone.engine.hash;

import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchBuilder;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct rows of some key columns from 0. Null equals null. The new keys of one batch
 * take the next ids, nearly always in the order of their rows.
 *
 * <p>A slot holds half of a hash and an id; the keys lie apart, in columns. A batch is first
 * matched by hash alone and then checked a column at a time, so that the cache misses of many rows
 * overlap.
 */
public final class KeyTable {
  private static final int MOST_KEYS = 1 << 29;
  private static final int SLOTS_IN_CACHE = 1 << 15;
  private static final int PREFETCHED_ROWS = 128;

  private final List<DataType> types;
  private final BatchBuilder builder;
  private final @Nullable LongBuilder keptHashes;
  private final Finder inserter;
  private Batch keys;
  private long[] slots = new long[16];

  /**
   * While one integer key comes in order, a row can only match the last key and no slot is filled.
   */
  private boolean ascends;

  private int expected;

  public KeyTable(List<DataType> types) {
    this(types, false);
  }

  /** With {@code movesOn}, the keys may go on to another table, and costly hashes go with them. */
  public KeyTable(List<DataType> types, boolean movesOn) {
    this.keptHashes = movesOn && Hashes.areCostly(types) ? new LongBuilder() : null;
    this.types = types;
    this.builder = new BatchBuilder(types);
    this.keys = builder.build();
    this.inserter = new Finder(true);
    this.ascends = mayAscend();
  }

  public int size() {
    return keys.size();
  }

  /** The key of each id. */
  public Batch keys() {
    return keys;
  }

  /** The hash of each id, if they were kept. */
  public long @Nullable [] hashes() {
    return keptHashes == null ? null : keptHashes.build().values();
  }

  /** Forgets the keys, and keeps the arrays. */
  public void clear() {
    builder.clear();
    keys = builder.build();
    if (keptHashes != null) {
      keptHashes.clear();
    }
    if (!ascends) {
      Arrays.fill(slots, 0);
    }
    ascends = mayAscend();
    inserter.forget();
  }

  private boolean mayAscend() {
    return types.size() == 1 && types.get(0).layout() == Layout.LONG;
  }

  /** Writes the id of each row, adding the keys that are new. */
  public void insert(Batch rows, int[] ids) {
    if (!ascends || !tryAppend(rows, ids)) {
      fillSlots();
      inserter.find(rows, ids);
    }
  }

  /** As {@link #insert(Batch, int[])}, for rows that seldom repeat a key. */
  public void insertScattered(Batch rows, int[] ids) {
    if (!ascends || !tryAppend(rows, ids)) {
      fillSlots();
      inserter.search(rows, ids);
    }
  }

  /** Whether the keys are integers, none of them null, that came in order. */
  public boolean ascends() {
    return ascends;
  }

  /** As {@link #insert(Batch, int[])}, for rows whose {@link Hashes} are known. */
  public void insert(Batch rows, long[] hashes, int[] ids) {
    fillSlots();
    inserter.find(rows, hashes, Batch.everyRow(rows.size()), 0, rows.size(), ids);
  }

  /**
   * Whether the keys are integers so close together that known ones can be found without hashing.
   */
  public boolean isNarrow() {
    long combinations = 1;
    for (Vector column : keys.columns()) {
      combinations = Math.min(Integer.MAX_VALUE, combinations * new KeyDigit().fit(column, size()));
    }
    return combinations <= KeyMemo.MOST_ENTRIES;
  }

  /** For one thread's lookups, once all keys are in. */
  public synchronized Finder newFinder() {
    fillSlots();
    return new Finder(false);
  }

  public long retainedBytes() {
    return 8L * slots.length
        + builder.retainedBytes()
        + inserter.retainedBytes()
        + (keptHashes == null ? 0 : keptHashes.retainedBytes());
  }

  /** Makes room for this many more keys, with half of the slots left free. */
  public void expect(int more) {
    long needed = (long) size() + more;
    if (ascends) {
      expected = more;
      return;
    }
    if (2 * needed <= slots.length) {
      return;
    }
    if (needed > MOST_KEYS) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A hash table would pass %d keys. Narrow the query.", MOST_KEYS);
    }
    int length = Integer.highestOneBit((int) (2 * needed - 1)) << 1;
    Heap.allocate((long) Long.BYTES * length, "a hash table", () -> moveTo(new long[length]));
  }

  private void append(Batch rows, long[] hashes, int[] added, int count) {
    builder.append(rows, added, 0, count);
    keys = builder.build();
    if (keptHashes != null) {
      keptHashes.append(new LongVector(hashes, null, rows.size()), added, 0, count);
    }
  }

  private void moveTo(long[] grown) {
    for (long slot : slots) {
      if (slot != 0) {
        place(slot, grown);
      }
    }
    slots = grown;
  }

  private static void place(long slot, long[] table) {
    int mask = table.length - 1;
    int position = (int) (slot >>> 32) & mask;
    while (table[position] != 0) {
      position = (position + 1) & mask;
    }
    table[position] = slot;
  }

  /** Returns false, with no key added, if the rows do not continue the order. */
  private boolean tryAppend(Batch rows, int[] ids) {
    int count = rows.size();
    if (count == 0 || hasNull(rows.column(0))) {
      return count == 0;
    }
    long[] values = ((LongVector) rows.column(0).flat()).values();
    int[] flatRows = rows.column(0).flatRows();
    int[] added = inserter.withRoomFor(count).added;
    int known = size();
    int fresh = known == 0 ? 1 : 0;
    added[0] = 0;
    long last =
        known == 0 ? values[flatRows[0]] : ((LongVector) keys.column(0)).values()[known - 1];
    for (int row = 0; row < count; row++) {
      long value = values[flatRows[row]];
      if (value < last) {
        return false;
      }
      long change = value ^ last;
      added[fresh] = row;
      fresh += (int) ((change | -change) >>> 63); // No branch: the runs' lengths defeat prediction.
      ids[row] = known + fresh - 1;
      last = value;
    }
    builder.append(rows, added, 0, fresh);
    keys = builder.build();
    return true;
  }

  private static boolean hasNull(Vector column) {
    boolean[] nulls = column.flat().nulls();
    int[] rows = column.flatRows();
    boolean found = false;
    for (int row = 0; nulls != null && row < column.size(); row++) {
      found |= nulls[rows[row]];
    }
    return found;
  }

  private void fillSlots() {
    if (!ascends) {
      return;
    }
    ascends = false;
    expect(Math.max(0, expected - size()));
    Hashes hasher = new Hashes();
    for (int from = 0; from < size(); from += Batch.MAX_ROWS) {
      int[] ids = Batch.range(from, Math.min(size(), from + Batch.MAX_ROWS));
      placeAll(hasher.of(keys.view(ids, ids.length)), ids);
    }
  }

  private void placeAll(long[] hashes, int[] ids) {
    for (int i = 0; i < ids.length; i++) {
      place((hashes[i] << 32) | (ids[i] + 1), slots);
    }
  }

  /** Looks rows up. It owns its buffers, so each thread has its own. */
  public final class Finder {
    private final boolean inserts;
    private final Hashes hasher = new Hashes();
    private final KeyEquality equality = new KeyEquality();
    private final KeyMemo byDictionary = new KeyMemo(types, false, this::findByValue);
    private final @Nullable KeyMemo byRange;
    private int[] positions = new int[0];
    private int[] candidates = new int[0];
    private int[] added = new int[0];
    private int fresh;

    @SuppressWarnings("UnusedVariable") // Written so that the JIT keeps the loads that feed it.
    private long prefetched;

    private Finder(boolean inserts) {
      this.inserts = inserts;
      boolean integers = true;
      for (DataType type : types) {
        integers &= type.layout() == Layout.LONG;
      }
      this.byRange = integers ? new KeyMemo(types, true, this::search) : null;
    }

    /** Writes the id of each row, or -1 if its key is absent. */
    public void find(Batch rows, int[] ids) {
      for (Vector column : rows.columns()) {
        if (column instanceof DictionaryVector) {
          byDictionary.find(rows, ids);
          return;
        }
      }
      findByValue(rows, ids);
    }

    private void findByValue(Batch rows, int[] ids) {
      if (byRange == null) {
        search(rows, ids);
      } else {
        byRange.find(rows, ids);
      }
    }

    private void forget() {
      byDictionary.forget();
      if (byRange != null) {
        byRange.forget();
      }
    }

    private long retainedBytes() {
      return byDictionary.retainedBytes() + (byRange == null ? 0 : byRange.retainedBytes());
    }

    private void search(Batch rows, int[] ids) {
      find(rows, hasher.of(rows), Batch.everyRow(rows.size()), 0, rows.size(), ids);
    }

    /** Writes the ids of only {@code picked[from..from + count)}, given every row's hash. */
    public void find(Batch rows, long[] hashes, int[] picked, int from, int count, int[] ids) {
      withRoomFor(rows.size());
      if (inserts) {
        expect(count);
      }
      System.arraycopy(picked, from, candidates, 0, count);
      startAtHomeSlots(hashes, count);
      while (count > 0) {
        count = matchHashes(hashes, count, ids);
        if (fresh > 0) {
          append(rows, hashes, added, fresh);
        }
        count = equality.keepDifferent(rows, candidates, count, keys, ids);
      }
    }

    private Finder withRoomFor(int rows) {
      if (positions.length < rows) {
        positions = new int[Batch.capacityFor(rows)];
        candidates = new int[positions.length];
        added = new int[positions.length];
      }
      return this;
    }

    private void startAtHomeSlots(long[] hashes, int count) {
      for (int i = 0; i < count; i++) {
        positions[candidates[i]] = (int) hashes[candidates[i]];
      }
    }

    /**
     * Java has no prefetch instruction, but a load that no branch depends on has the same effect.
     */
    private void prefetch(int from, int to) {
      long[] table = slots;
      long touched = 0;
      for (int i = from; i < to; i++) {
        touched += table[positions[candidates[i]] & (table.length - 1)];
      }
      prefetched = touched;
    }

    /** Moves each candidate to a free slot or one with its hash. The latter stay candidates. */
    private int matchHashes(long[] hashes, int count, int[] ids) {
      long[] table = slots;
      int mask = table.length - 1;
      int size = size();
      int matched = 0;
      int fresh = 0;
      for (int i = 0; i < count; i++) {
        if (i % PREFETCHED_ROWS == 0 && table.length > SLOTS_IN_CACHE) {
          prefetch(i, Math.min(count, i + PREFETCHED_ROWS));
        }
        int row = candidates[i];
        int hash = (int) hashes[row];
        int position = positions[row] & mask;
        long slot = table[position];
        while (slot != 0 && (int) (slot >>> 32) != hash) {
          position = (position + 1) & mask;
          slot = table[position];
        }
        if (slot != 0) {
          ids[row] = (int) slot - 1;
          positions[row] = position + 1;
          candidates[matched++] = row;
        } else if (inserts) {
          ids[row] = size + fresh;
          added[fresh++] = row;
          table[position] = ((long) hash << 32) | (size + fresh);
        } else {
          ids[row] = -1;
        }
      }
      this.fresh = fresh;
      return matched;
    }
  }
}
