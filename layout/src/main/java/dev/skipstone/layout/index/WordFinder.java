package dev.skipstone.layout.index;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.expr.function.search.SearchedValues;
import dev.skipstone.planner.index.SearchScopes;
import dev.skipstone.planner.index.keys.SearchKeys;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** Finds the keys of a search index in every part of its scope. */
final class WordFinder implements KeyFinder, SearchedValues.Visitor, SearchKeys.Sink {
  private static final int RECENT_BITS = 15;

  private final List<ColumnPath> parts;
  private final SearchKeys keys;
  private final SearchedValues values = new SearchedValues(this);

  /** Keys that this granule has had, each plus one. Most words recur, and need not be sorted. */
  private final long[] recent = new long[1 << RECENT_BITS];

  private LongConsumer found = key -> {};
  private int part;

  WordFinder(ColumnPath scope) {
    parts = SearchScopes.partsOf(scope);
    keys = new SearchKeys(parts.size());
  }

  @Override
  public List<ColumnPath> parts() {
    return parts;
  }

  @Override
  public void add(FlatVector rows, int row, LongConsumer found) {
    this.found = found;
    for (part = 0; part < parts.size(); part++) {
      values.walk(((StructVector) rows).fields().get(part), row, parts.get(part).type());
    }
  }

  /** A filter may compare such a value, cast to text, with a string. */
  @Override
  public boolean wantsBinaries() {
    return true;
  }

  @Override
  public boolean visit(byte[] text, int start, int end) {
    keys.find(text, start, end, part, this);
    return false;
  }

  @Override
  public void accept(long key, int rarity) {
    int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - RECENT_BITS));
    if (recent[slot] != key + 1) {
      recent[slot] = key + 1;
      found.accept(key);
    }
  }

  @Override
  public void flush(LongConsumer found) {
    Arrays.fill(recent, 0);
  }
}
