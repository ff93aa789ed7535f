package dev.skipstone.planner.prune;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.parquet.ParquetColumn.Pages;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.predicate.BoundsEvidence;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.predicate.Judgement;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.Predicate.ColumnTest;
import dev.skipstone.planner.predicate.Predicate.Within;
import dev.skipstone.planner.predicate.RowSlices;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Rules out row groups and pages of one open file from its footer, blooms and page index. */
public final class ParquetPruner {
  private final ParquetFile file;
  private final List<StoredField> partitionColumns;
  private final Settings settings;
  private final Map<ColumnPath, ParquetColumn> columns = new HashMap<>();

  public ParquetPruner(ParquetFile file, List<StoredField> partitionColumns, Settings settings) {
    this.file = file;
    this.partitionColumns = partitionColumns;
    this.settings = settings;
  }

  /** Narrows a file's rows by all of its own metadata, without decoding any. */
  public static PlannedFile narrow(
      PlannedFile planned, List<StoredField> partitionColumns, Context context) {
    if (planned.residual().isAlways()) {
      return planned;
    }
    try (ReadBuffers buffers = new ReadBuffers();
        ParquetFile file = planned.file().open(context, buffers)) {
      ParquetPruner pruner = new ParquetPruner(file, partitionColumns, context.settings());
      RowRanges rows = RowRanges.NONE;
      for (RowGroup group :
          pruner.rowGroups(planned.residual(), planned.rows(), (stage, index) -> {})) {
        rows =
            rows.union(
                group.rows().intersect(pruner.pages(group.index(), group.residual()).rows()));
      }
      return new PlannedFile(planned.file(), planned.residual(), rows);
    }
  }

  /** A column of the file, or null for a partition column, whose values come from the table. */
  public @Nullable ParquetColumn column(ColumnPath path) {
    ParquetColumn column = columns.get(path);
    if (column == null && !partitionColumns.contains(path.root())) {
      column = file.column(path);
      columns.put(path, column);
    }
    return column;
  }

  public RowRanges rowsOf(int rowGroup) {
    return RowRanges.of(file.firstRow(rowGroup), file.firstRow(rowGroup + 1));
  }

  /**
   * The row groups that may hold a match.
   *
   * @param onRuledOut hears of each of the others, with the stage that removed it
   */
  public List<RowGroup> rowGroups(
      Predicate predicate, RowRanges rows, ObjIntConsumer<SkippingStage> onRuledOut) {
    BitSet open = new BitSet();
    for (int group = 0; group < file.rowGroupCount(); group++) {
      long start = file.firstRow(group);
      long end = file.firstRow(group + 1);
      if (start < end && rows.overlaps(start, end)) {
        open.set(group);
      } else {
        onRuledOut.accept(start < end ? SkippingStage.INDEXES : SkippingStage.ROW_GROUPS, group);
      }
    }
    Judgement judgement = new Judgement(predicate, file.rowGroupCount());
    for (SkippingStage stage : List.of(SkippingStage.ROW_GROUPS, SkippingStage.BLOOMS)) {
      if (settings.skips(stage)) {
        BitSet ruledOut =
            judgement.refine(
                stage == SkippingStage.BLOOMS
                    ? this::blooms
                    : new BoundsEvidence(this::rowGroupBounds),
                open);
        for (int group = ruledOut.nextSetBit(0);
            group >= 0;
            group = ruledOut.nextSetBit(group + 1)) {
          onRuledOut.accept(stage, group);
        }
        open.andNot(ruledOut);
      }
    }
    List<RowGroup> survivors = new ArrayList<>();
    for (int group = open.nextSetBit(0); group >= 0; group = open.nextSetBit(group + 1)) {
      survivors.add(new RowGroup(group, judgement.residual(group), rows.intersect(rowsOf(group))));
    }
    return survivors;
  }

  /** A row group's rows, cut at the pages of the predicate's columns and judged by their bounds. */
  public RowSlices pages(int rowGroup, Predicate predicate) {
    return pages(rowGroup, predicate, List.of());
  }

  /** The same, cut at more rows, for evidence that is still to come. */
  public RowSlices pages(int rowGroup, Predicate predicate, List<long[]> moreCuts) {
    Map<ColumnPath, Pages> indexes = new HashMap<>();
    if (settings.skips(SkippingStage.PAGES)) {
      predicate.forEachLeaf(
          leaf -> {
            if (leaf instanceof ColumnTest test && BoundsEvidence.reads(test)) {
              ParquetColumn column = column(test.column());
              indexes.computeIfAbsent(
                  test.column(), path -> column == null ? null : column.pages(rowGroup));
            }
          });
    }
    List<long[]> firstRows = new ArrayList<>(moreCuts);
    indexes.values().forEach(pages -> firstRows.add(pages.firstRows()));
    RowSlices slices =
        new RowSlices(predicate, file.firstRow(rowGroup), file.firstRow(rowGroup + 1), firstRows);
    slices
        .judgement()
        .refine(
            (leaf, asked) -> {
              Pages pages =
                  leaf instanceof ColumnTest test && BoundsEvidence.reads(test)
                      ? indexes.get(test.column())
                      : null;
              return pages == null
                  ? null
                  : slices.bySlice(pages.firstRows(), BoundsEvidence.test(leaf, pages.bounds()));
            });
    return slices;
  }

  private @Nullable Bounds rowGroupBounds(ColumnPath path) {
    ParquetColumn column = column(path);
    return column == null ? null : column.rowGroupBounds();
  }

  private Evidence.@Nullable ZoneTest blooms(Predicate.Leaf leaf, BitSet asked) {
    if (!(leaf instanceof Within within)) {
      return null;
    }
    List<Object> points = within.points();
    ParquetColumn column = points == null ? null : column(within.column());
    if (points == null || column == null) {
      return null;
    }
    column.prefetchBlooms(asked);
    return group ->
        column.hasBloom(group) && !column.mayContainAny(group, points) ? Match.NONE : Match.SOME;
  }

  /** A row group that must be looked into, with what is left to test on which of its rows. */
  public record RowGroup(int index, Predicate residual, RowRanges rows) {}
}
