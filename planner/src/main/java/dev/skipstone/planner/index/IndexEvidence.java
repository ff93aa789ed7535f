package dev.skipstone.planner.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.Predicate.ColumnTest;
import dev.skipstone.planner.predicate.Predicate.Leaf;
import dev.skipstone.planner.predicate.RowSlices;
import dev.skipstone.planner.table.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's indexes as evidence: first about its files, then about the rows within each. */
public final class IndexEvidence implements Evidence {
  private final Snapshot table;
  private final Context context;
  private final IdentityHashMap<Leaf, List<IndexLookup>> lookups = new IdentityHashMap<>();
  private final Map<String, ColumnIndex> opened = new HashMap<>();
  private final Map<ColumnPath, List<ColumnPath>> parts = new HashMap<>();
  private @Nullable IndexFolder folder;
  private @Nullable ColumnPath wholeRow;

  public IndexEvidence(Snapshot table, Context context) {
    this.table = table;
    this.context = context;
  }

  @Override
  public @Nullable ZoneTest about(Leaf leaf, BitSet asked) {
    List<IndexLookup> found = lookUpInLatest(leaf, asked);
    if (found.isEmpty()) {
      return null;
    }
    return new ZoneTest() {
      @Override
      public Match judge(int file) {
        for (int i = 0; i < found.size(); i++) {
          if (found.get(i).rulesOut(file)) {
            return Match.NONE;
          }
        }
        return Match.SOME;
      }

      @Override
      public void judgeInBulk(BitSet open, BitSet none, BitSet all) {
        BitSet ruledOut = new BitSet();
        if (found.stream().allMatch(lookup -> lookup.ruleOutInBulk(ruledOut))) {
          ruledOut.and(open);
          none.or(ruledOut);
          open.clear();
        }
      }
    };
  }

  /** The rows of a file that the indexes do not rule out. */
  public RowRanges rows(int file, Predicate residual) {
    if (lookups.isEmpty()) {
      return RowRanges.ALL;
    }

    List<long[]> cuts = new ArrayList<>();
    residual.forEachLeaf(
        leaf ->
            lookups
                .getOrDefault(leaf, List.of())
                .forEach(lookup -> cuts.add(lookup.firstRows(file))));
    if (cuts.isEmpty()) {
      return RowRanges.ALL;
    }
    long end = cuts.stream().mapToLong(rows -> rows[rows.length - 1]).max().orElseThrow();
    RowSlices slices = new RowSlices(residual, 0, end, cuts);
    for (int kind = 0; kind < IndexKind.values().length; kind++) {
      int position = kind;
      slices
          .judgement()
          .refine(
              (leaf, open) -> {
                List<IndexLookup> found = lookups.getOrDefault(leaf, List.of());
                return position < found.size() ? found.get(position).within(file, slices) : null;
              });
    }
    return end == 0 ? RowRanges.ALL : slices.rows();
  }

  /** The index of this kind on a column, or null if none is defined. */
  public @Nullable ColumnIndex find(IndexKind kind, ColumnPath column) {
    IndexFolder listed = folder();
    String id = listed.files().isEmpty() ? null : kind.idOf(table, column);
    if (id == null || listed.file(id + IndexFolder.DEFINITION) == null) {
      return null;
    }
    return opened.computeIfAbsent(id, key -> ColumnIndex.open(table, column, listed, id, context));
  }

  private List<IndexLookup> lookUpInLatest(Leaf leaf, BitSet asked) {
    List<IndexLookup> found = lookUp(leaf, asked);
    if (folder == null || opened.values().stream().noneMatch(ColumnIndex::isOutdated)) {
      return found;
    }
    folder.forget(context);
    folder = null;
    opened.clear();
    return lookUp(leaf, asked);
  }

  private List<IndexLookup> lookUp(Leaf leaf, BitSet asked) {
    List<IndexLookup> found = new ArrayList<>();
    if (leaf instanceof ColumnTest written) {
      for (IndexKind kind : IndexKind.values()) {
        ColumnTest test = IndexedViews.implied(written, kind);
        ColumnIndex index =
            test != null && kind != IndexKind.SEARCH && kind.accepts(test.column().type())
                ? find(kind, test.column())
                : null;
        IndexProbe probe = test == null || index == null ? null : IndexProbe.of(kind, test);
        if (index != null && probe != null) {
          found.add(new IndexLookup(index, probe, asked, table.files(), context));
        }
      }
      Stream.ofNullable(lookUpWords(written, asked)).forEach(found::add);
    }
    if (!found.isEmpty()) {
      lookups.put(leaf, found);
    }
    return found;
  }

  private @Nullable IndexLookup lookUpWords(ColumnTest test, BitSet asked) {
    ColumnPath scope = searchScopeOf(test.column());
    List<Bytes> terms = scope == null ? null : SearchProbe.termsOf(test);
    if (scope == null || terms == null) {
      return null;
    }
    List<ColumnPath> all = parts.computeIfAbsent(scope, SearchScopes::partsOf);
    int part = all.indexOf(SearchScopes.partAround(test.column()));
    ColumnIndex index = find(IndexKind.SEARCH, scope);
    return part < 0 || index == null
        ? null
        : new IndexLookup(
            index, new SearchProbe(terms, part, all.size()), asked, table.files(), context);
  }

  /** The widest scope around a column that has a search index, or null. */
  public @Nullable ColumnPath searchScopeOf(ColumnPath column) {
    if (!folder().hasAny(IndexKind.SEARCH)) {
      return null;
    }
    if (wholeRow == null) {
      wholeRow = SearchScopes.wholeRow(table);
    }
    List<StoredField> fields = SearchScopes.partAround(column).fields();
    for (int depth = 0; depth <= fields.size(); depth++) {
      ColumnPath scope = depth == 0 ? wholeRow : new ColumnPath(fields.subList(0, depth));
      if (find(IndexKind.SEARCH, scope) != null) {
        return scope;
      }
    }
    return null;
  }

  private IndexFolder folder() {
    if (folder == null) {
      folder = IndexFolder.forQuery(table, context);
    }
    return folder;
  }
}
