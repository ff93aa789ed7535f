package dev.skipstone.planner.prune;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.index.IndexEvidence;
import dev.skipstone.planner.predicate.BoundsEvidence;
import dev.skipstone.planner.predicate.CoarseBounds;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.predicate.Judgement;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.table.ColumnarFileIndex;
import dev.skipstone.planner.table.FileIndex;
import dev.skipstone.planner.table.Snapshot;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The files of a snapshot that may match a predicate, judged without opening any of them. */
public final class FileSelection {
  private final Snapshot table;
  private final Judgement judgement;
  private final IndexEvidence indexes;
  private final Funnel funnel = new Funnel();
  private long bytesLeft;

  /**
   * Prunes by partition values and then by file statistics.
   *
   * @param partitionExpressions decides opaque tests of partition columns, which takes an evaluator
   */
  public FileSelection(
      Snapshot table, Predicate predicate, Evidence partitionExpressions, Context context) {
    Settings settings = context.settings();
    this.indexes = new IndexEvidence(table, context);
    this.table = table;
    this.judgement = new Judgement(predicate, table.files().count());
    this.bytesLeft = predicate.isNever() ? 0 : table.files().totalBytes();
    if (predicate.isNever()) {
      FileIndex files = table.files();
      funnel.remove(SkippingStage.PARTITIONS, new Amount(files.count(), 0, 0, files.totalBytes()));
    }
    if (settings.skips(SkippingStage.PARTITIONS)) {
      prune(SkippingStage.PARTITIONS, statistics(true));

      prune(SkippingStage.PARTITIONS, table.hiddenPartitions());
      prune(SkippingStage.PARTITIONS, partitionExpressions);
    }
    if (settings.skips(SkippingStage.FILE_STATISTICS)) {
      prune(SkippingStage.FILE_STATISTICS, statistics(false));
    }
  }

  /** Goes on to prune by the table's indexes, which takes reads of its own. */
  public void consultIndexes() {
    prune(SkippingStage.INDEXES, indexes);
  }

  public IndexEvidence indexes() {
    return indexes;
  }

  /** Positions in the snapshot's {@link FileIndex}. */
  public BitSet files() {
    return judgement.possible();
  }

  public Match match(int file) {
    return judgement.match(file);
  }

  public Predicate residual(int file) {
    return judgement.residual(file);
  }

  public PlannedFile plan(int file) {
    Predicate residual = residual(file);
    return new PlannedFile(table.files().file(file), residual, indexes.rows(file, residual));
  }

  public Funnel funnel() {
    return funnel;
  }

  /** The number and size of some of a snapshot's files. */
  public static Amount amountOf(BitSet files, FileIndex index) {
    return new Amount(files.cardinality(), 0, 0, index.sizeOf(files));
  }

  private Evidence statistics(boolean ofPartitions) {
    return new BoundsEvidence(
        new BoundsEvidence.Source() {
          @Override
          public @Nullable Bounds of(ColumnPath column) {
            return table.partitionColumns().contains(column.root()) == ofPartitions
                ? table.files().bounds(column)
                : null;
          }

          @Override
          public @Nullable CoarseBounds coarse(ColumnPath column) {
            return table.files() instanceof ColumnarFileIndex files
                ? files.coarseBounds(column)
                : null;
          }
        });
  }

  private void prune(SkippingStage stage, Evidence evidence) {
    BitSet ruledOut = judgement.refine(evidence);
    if (ruledOut.isEmpty()) {
      funnel.remove(stage, new Amount(0, 0, 0, 0));
      return;
    }
    BitSet left = files();
    // Most of a large table is ruled out at once, so it is quicker to add up the files that stay.
    long bytes =
        ruledOut.cardinality() <= left.cardinality()
            ? amountOf(ruledOut, table.files()).bytes()
            : bytesLeft - amountOf(left, table.files()).bytes();
    bytesLeft -= bytes;
    funnel.remove(stage, new Amount(ruledOut.cardinality(), 0, 0, bytes));
  }
}
