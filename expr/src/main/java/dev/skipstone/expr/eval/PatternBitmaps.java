package dev.skipstone.expr.eval;

import dev.skipstone.core.memory.MetadataCache;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.function.kernel.Buffers;
import dev.skipstone.expr.function.kernel.Flattener;
import dev.skipstone.expr.function.text.CaseMapper;
import dev.skipstone.expr.function.text.LikePattern;
import dev.skipstone.expr.function.text.PatternSet;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that match each of the patterns asked of one text in lower case, or of any text in a
 * list. A batch is searched once for all of them, and a dictionary's entry only the first time that
 * it is in use.
 */
final class PatternBitmaps {
  private final ExprNode text;
  private final MetadataCache cache;
  private final List<LikePattern> patterns = new ArrayList<>();
  private final CaseMapper lowering = new CaseMapper(false);
  private final Flattener flattener = new Flattener(DataType.Primitive.VARCHAR);
  private @Nullable PatternSet set;

  /** An entry's state starts a list in {@link #memo}: a link, behind its pattern; 0 ends one. */
  private final EntryStates entries;

  private final MemoBudget.Claim claim;

  private int[] memo = new int[1024];
  private int memoSize;
  private long[] rowsAt = new long[0];
  private final int[] heads = new int[Long.SIZE];
  private int[] starts = new int[0];
  private int[] ends = new int[0];

  private long[][] bitmaps = new long[0][];

  /** For each pattern, the last batch in which a row matched it. */
  private long[] matchedIn = new long[0];

  /** Only the patterns that match in one batch need a bitmap at a time. */
  private final List<long[]> pool = new ArrayList<>();

  private int bitmapsInUse;
  private long batches;
  private int words;
  private final Flattener listFlattener =
      new Flattener(new DataType.ListOf(DataType.Primitive.VARCHAR));

  /** The row of each text, or -1; in use only where lists have other lengths than one. */
  private int[] owners = new int[0];

  private boolean hasOwners;

  PatternBitmaps(ExprNode text, MemoBudget memos, MetadataCache cache) {
    this.cache = cache;
    this.entries = new EntryStates(memos);
    this.claim = memos.claim();
    this.text = text;
  }

  /** Numbers a pattern. All are added before the first search. */
  int add(LikePattern pattern) {
    patterns.add(pattern);
    return patterns.size() - 1;
  }

  /** A bit for each of the rows last searched, or null if none of them matched. */
  long @Nullable [] rowsMatching(int pattern) {
    return matchedIn[pattern] == batches ? bitmaps[pattern] : null;
  }

  void search(Batch batch, int[] rows, int count) {
    batches++;
    bitmapsInUse = 0;
    words = BitmapFilter.words(count);
    if (matchedIn.length == 0) {
      bitmaps = new long[patterns.size()][];
      matchedIn = new long[patterns.size()];
    }
    Vector values = text.evaluate(batch, rows, count);
    if (values.flat().size() == 1 && values.flat().isNull(0)) {
      return;
    }
    if (values.flat() instanceof ListVector) {
      ListVector lists = (ListVector) listFlattener.flatten(values);
      findOwners(lists, count);
      search(lists.elements(), lists.offsets()[count]);
    } else {
      search(values, count);
    }
  }

  private void findOwners(ListVector lists, int count) {
    int[] offsets = lists.offsets();
    hasOwners =
        lists.mayHaveNulls()
            || !Arrays.equals(offsets, 0, count + 1, Batch.everyRow(count + 1), 0, count + 1);
    if (hasOwners) {
      owners = Buffers.atLeast(owners, offsets[count]);
      Arrays.fill(owners, 0, offsets[0], -1);
      for (int row = 0; row < count; row++) {
        Arrays.fill(owners, offsets[row], offsets[row + 1], lists.isNull(row) ? -1 : row);
      }
    }
  }

  private void search(Vector values, int count) {
    if (set == null) {
      set = new PatternSet(patterns, cache);
    }
    if (values instanceof DictionaryVector encoded) {
      if (!claim.allows(4L * Integer.BYTES * memoSize)) {
        entries.forget();
      }
      memoSize = entries.switchTo(encoded.flat(), count) ? 0 : memoSize;
      if (entries.isTracking()) {
        learn(
            set,
            (BytesVector) encoded.flat(),
            entries.findUnknown(encoded.ids(), Batch.everyRow(count), count));
        recall(encoded.ids(), count);
        return;
      }
    }
    BytesVector lower = lowering.map((BytesVector) flattener.flatten(values), count);
    for (int word = 0; word * Long.SIZE < count; word++) {
      int from = word * Long.SIZE;
      PatternSet.Marks found = set.match(lower, from, Math.min(count, from + Long.SIZE));
      for (int i = 0; i < found.count(); i++) {
        mark(found.number(i), word, found.strings(i));
      }
    }
  }

  private void learn(PatternSet search, BytesVector dictionary, int count) {
    int[] unknown = entries.unknown;
    starts = Buffers.atLeast(starts, count);
    ends = Buffers.atLeast(ends, count);
    for (int i = 0; i < count; i++) {
      starts[i] = dictionary.starts()[unknown[i]];
      ends[i] = dictionary.ends()[unknown[i]];
    }
    BytesVector lower =
        lowering.map(new BytesVector(dictionary.data(), starts, ends, null, count), count);
    for (int from = 0; from < count; from += Long.SIZE) {
      PatternSet.Marks found = search.match(lower, from, Math.min(count, from + Long.SIZE));
      for (int i = 0; i < found.count(); i++) {
        for (long left = found.strings(i); left != 0; left &= left - 1) {
          int entry = unknown[from + Long.numberOfTrailingZeros(left)];
          if (!dictionary.isNull(entry)) {
            remember(entry, found.number(i));
          }
        }
      }
    }
  }

  private void remember(int entry, int pattern) {
    memo = memoSize + 2 < memo.length ? memo : Arrays.copyOf(memo, 2 * memo.length);
    memo[++memoSize] = pattern;
    memo[++memoSize] = entries.states[entry];
    entries.states[entry] = memoSize;
  }

  /** Rows of one word that have the same entry are gathered first, and marked together. */
  private void recall(int[] ids, int count) {
    rowsAt = rowsAt.length < memo.length / 2 ? new long[memo.length / 2] : rowsAt;
    for (int word = 0; word * Long.SIZE < count; word++) {
      int distinct = 0;
      for (int row = word * Long.SIZE; row < Math.min(count, (word + 1) * Long.SIZE); row++) {
        int head = entries.states[ids[row]];
        long before = rowsAt[head / 2];
        heads[distinct] = head;
        distinct += before == 0 ? 1 : 0;
        rowsAt[head / 2] = before | 1L << row;
      }
      for (int i = 0; i < distinct; i++) {
        for (int at = heads[i]; at != 0; at = memo[at]) {
          mark(memo[at - 1], word, rowsAt[heads[i] / 2]);
        }
        rowsAt[heads[i] / 2] = 0;
      }
    }
  }

  private void mark(int pattern, int word, long texts) {
    if (!hasOwners) {
      markRows(pattern, word, texts);
      return;
    }
    for (long left = texts; left != 0; left &= left - 1) {
      int row = owners[word * Long.SIZE + Long.numberOfTrailingZeros(left)];
      if (row >= 0) {
        markRows(pattern, row / Long.SIZE, 1L << row);
      }
    }
  }

  private void markRows(int pattern, int word, long rows) {
    if (matchedIn[pattern] != batches) {
      matchedIn[pattern] = batches;
      if (bitmapsInUse == pool.size()) {
        pool.add(new long[words]);
      } else if (pool.get(bitmapsInUse).length < words) {
        pool.set(bitmapsInUse, new long[words]);
      }
      bitmaps[pattern] = pool.get(bitmapsInUse++);
      Arrays.fill(bitmaps[pattern], 0, words, 0);
    }
    bitmaps[pattern][word] |= rows;
  }
}
