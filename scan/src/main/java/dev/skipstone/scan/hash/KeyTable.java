package dev.skipstone.scan.hash;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.memory.Heap;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchBuilder;
import dev.skipstone.io.vector.DictionaryVector;
import dev.skipstone.io.vector.Vector;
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
  private final Finder inserter;
  private Batch keys;
  private long[] slots = new long[16];

  public KeyTable(List<DataType> types) {
    this.types = types;
    this.builder = new BatchBuilder(types);
    this.keys = builder.build();
    this.inserter = new Finder(true);
  }

  public int size() {
    return keys.size();
  }

  /** The key of each id. */
  public Batch keys() {
    return keys;
  }

  /** Writes the id of each row, adding the keys that are new. */
  public void insert(Batch rows, int[] ids) {
    inserter.find(rows, ids);
  }

  /** For one thread's lookups, once all keys are in. */
  public Finder newFinder() {
    return new Finder(false);
  }

  public long retainedBytes() {
    return 8L * slots.length + builder.retainedBytes() + inserter.retainedBytes();
  }

  /** Makes room for this many more keys, with half of the slots left free. */
  public void expect(int more) {
    long needed = (long) size() + more;
    if (2 * needed <= slots.length) {
      return;
    }
    if (needed > MOST_KEYS) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A hash table would pass %d keys. Narrow the query.", MOST_KEYS);
    }
    int length = Integer.highestOneBit((int) (2 * needed - 1)) << 1;
    Heap.requireRoom((long) Long.BYTES * length, "a hash table");
    long[] grown = new long[length];
    int mask = grown.length - 1;
    for (long slot : slots) {
      if (slot != 0) {
        int position = (int) (slot >>> 32) & mask;
        while (grown[position] != 0) {
          position = (position + 1) & mask;
        }
        grown[position] = slot;
      }
    }
    slots = grown;
  }

  /** Looks rows up. It owns its buffers, so each thread has its own. */
  public final class Finder {
    private final boolean inserts;
    private final Hashes hasher = new Hashes();
    private final KeyMemo byDictionary = new KeyMemo(types, false, this::findByValue);
    private final @Nullable KeyMemo byRange;
    private int[] positions = new int[0];
    private int[] candidates = new int[0];
    private int[] added = new int[0];
    private boolean[] differs = new boolean[0];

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

    private long retainedBytes() {
      return byDictionary.retainedBytes() + (byRange == null ? 0 : byRange.retainedBytes());
    }

    private void search(Batch rows, int[] ids) {
      int count = rows.size();
      if (positions.length < count) {
        positions = new int[Batch.capacityFor(count)];
        candidates = new int[positions.length];
        added = new int[positions.length];
        differs = new boolean[positions.length];
      }
      if (inserts) {
        expect(count);
      }
      long[] hashes = hasher.of(rows);
      startAtHomeSlots(hashes, count);
      while (count > 0) {
        count = matchHashes(rows, hashes, count, ids);
        count = keepMismatches(rows, count, ids);
      }
    }

    private void startAtHomeSlots(long[] hashes, int count) {
      for (int row = 0; row < count; row++) {
        positions[row] = (int) hashes[row];
        candidates[row] = row;
      }
    }

    /** Java has no prefetch, but loads that no branch waits for do as well. */
    private void prefetch(int from, int to) {
      long[] table = slots;
      long touched = 0;
      for (int i = from; i < to; i++) {
        touched += table[positions[candidates[i]] & (table.length - 1)];
      }
      prefetched = touched;
    }

    /** Moves each candidate to a free slot or one with its hash. The latter stay candidates. */
    private int matchHashes(Batch rows, long[] hashes, int count, int[] ids) {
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
      if (fresh > 0) {
        builder.append(rows, added, 0, fresh);
        keys = builder.build();
      }
      return matched;
    }

    private int keepMismatches(Batch rows, int count, int[] ids) {
      Arrays.fill(differs, 0, count, false);
      for (int column = 0; column < types.size(); column++) {
        KeyEquality.markDifferent(
            rows.column(column), candidates, count, keys.column(column).flat(), ids, differs);
      }
      int left = 0;
      for (int i = 0; i < count; i++) {
        if (differs[i]) {
          candidates[left++] = candidates[i];
        }
      }
      return left;
    }
  }
}
