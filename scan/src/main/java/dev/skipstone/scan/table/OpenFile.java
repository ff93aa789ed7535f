package dev.skipstone.scan.table;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.planner.ScanOrder;
import dev.skipstone.planner.filter.SearchedParts;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.RowSlices;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.ParquetPruner;
import dev.skipstone.planner.prune.ParquetPruner.RowGroup;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.scan.cache.BlockEvidence;
import dev.skipstone.scan.cache.CachedColumn;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A data file as one thread has it open. */
final class OpenFile implements AutoCloseable {
  private final DataFile file;
  private final ScanSpec spec;
  private final ScanBuffers buffers;
  private final ParquetFile parquet;
  private final ParquetPruner pruner;

  /** The columns of one row group that have been looked up in the cache. */
  private final Map<ColumnPath, CachedColumn> cached = new HashMap<>();

  private int cachedGroup;

  OpenFile(DataFile file, ScanSpec spec, ScanBuffers buffers) {
    this.file = file;
    this.spec = spec;
    this.buffers = buffers;
    this.parquet = file.open(spec.context(), buffers.pages());
    this.pruner = new ParquetPruner(parquet, spec.partitionColumns(), spec.context().settings());
  }

  DataFile file() {
    return file;
  }

  ParquetPruner pruner() {
    return pruner;
  }

  /** A column as the cache has it; null if the cache is off, or the file stores nothing for it. */
  @Nullable CachedColumn cached(ColumnPath path, int rowGroup) {
    if (rowGroup != cachedGroup) {
      cached.clear();
      cachedGroup = rowGroup;
    }
    CachedColumn known = cached.get(path);
    ParquetColumn column = known == null && spec.usesCache() ? pruner.column(path) : null;
    if (column != null && column.storedBytes(rowGroup) > 0) {
      known =
          new CachedColumn(
              spec.table(), parquet, path, column, rowGroup, buffers.blocks(), spec.context());
      cached.put(path, known);
    }
    return known;
  }

  /** What cached blocks can say of a predicate in a row group. */
  BlockEvidence blocks(Predicate predicate, int rowGroup) {
    return new BlockEvidence(
        spec.skips(SkippingStage.CACHE) ? predicate : Predicate.always(),
        path -> cached(path, rowGroup));
  }

  /** Judges a row group's slices by all that the cache knows: blocks, and then dictionaries. */
  void refine(RowSlices slices, BlockEvidence blocks, int rowGroup, Conjuncts conjuncts) {
    blocks.refine(slices);
    if (spec.usesCache()
        && spec.skips(SkippingStage.CACHE)
        && DictionaryEvidence.paysFor(slices.rows(), pruner.rowsOf(rowGroup))) {
      slices
          .judgement()
          .refine(
              new DictionaryEvidence(
                  path -> {
                    CachedColumn column = cached(path, rowGroup);
                    return column == null ? null : column.dictionary();
                  },
                  conjuncts));
    }
  }

  static Set<ColumnPath> columnsInUse(List<ColumnPath> outputs, Predicate predicate) {
    Set<ColumnPath> columns = new LinkedHashSet<>();
    predicate.forEachLeaf(leaf -> columns.addAll(leaf.columns()));
    columns.addAll(outputs);
    return columns;
  }

  /** The row groups that statistics and blooms leave, best first for a top-k. */
  List<Morsel> morsels(PlannedFile planned, ScanCounts tally) {
    int groupCount = parquet.rowGroupCount();
    FileWork work = new FileWork(planned, groupCount);
    Set<ColumnPath> used = columnsInUse(spec.outputs(), planned.residual());
    tally.rowGroupsSeen += groupCount;
    List<RowGroup> groups =
        pruner.rowGroups(
            planned.residual(),
            planned.rows(),
            (stage, group) ->
                tally.removed.remove(
                    stage,
                    new Amount(work.ruleOutRowGroup() ? 1 : 0, 1, 0, storedBytes(used, group))));
    ScanOrder order = spec.order();
    ParquetColumn key = order == null || groups.size() < 2 ? null : pruner.column(order.column());
    if (order != null && key != null) {
      groups.sort(Comparator.comparing(RowGroup::index, order.zones(key.rowGroupBounds())));
    }
    long size = file.info().size();
    long share = size / Math.max(1, groupCount);
    spec.context().finishWork(size - share * groups.size());
    List<Morsel> morsels = new ArrayList<>(groups.size());
    for (RowGroup group : groups) {
      int index = group.index();
      Predicate residual =
          SearchedParts.split(
              group.residual(),
              (path, withNumbers) -> parquet.searchedParts(path, withNumbers, index),
              spec.context());
      morsels.add(
          new Morsel(
              work, new RowGroup(index, residual, group.rows()), share, storedBytes(used, index)));
    }
    return morsels;
  }

  /**
   * The rows of a row group that may pass a dynamic filter, by statistics, pages and cached blocks.
   */
  RowRanges allowedBy(Predicate restriction, int rowGroup) {
    if (restriction.isAlways()) {
      return RowRanges.ALL;
    }
    boolean isRuledOut =
        pruner.rowGroups(restriction, pruner.rowsOf(rowGroup), (stage, other) -> {}).isEmpty();
    if (isRuledOut) {
      return RowRanges.NONE;
    }
    BlockEvidence blocks = blocks(restriction, rowGroup);
    RowSlices slices = pruner.pages(rowGroup, restriction, blocks.firstRows());
    blocks.refine(slices);
    return slices.rows();
  }

  long storedBytes(Collection<ColumnPath> columns, int rowGroup) {
    long bytes = 0;
    for (ColumnPath path : columns) {
      ParquetColumn column = pruner.column(path);
      bytes += column == null ? 0 : column.storedBytes(rowGroup);
    }
    return bytes;
  }

  /** The bytes that decoding these rows of the columns may take. */
  List<ByteRange> ranges(Collection<ColumnPath> columns, int rowGroup, RowRanges rows) {
    List<ByteRange> ranges = new ArrayList<>();
    for (ColumnPath path : rows.isEmpty() ? List.<ColumnPath>of() : columns) {
      ParquetColumn column = pruner.column(path);
      CachedColumn held = cached(path, rowGroup);
      if (column != null) {
        ranges.addAll(column.ranges(rowGroup, held == null ? rows : held.missing(rows)));
      }
    }
    return ranges;
  }

  /** The file's value of a partition column, as a vector of one row. */
  FlatVector partitionValue(ColumnPath column) {
    Object value = file.partitionValues().get(spec.partitionColumns().indexOf(column.root()));
    return Vector.of(column.type(), Collections.singletonList(value));
  }

  @Override
  public void close() {
    parquet.close();
  }
}
