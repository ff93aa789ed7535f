package dev.skipstone.scan.table;

import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.ScanOrder;
import dev.skipstone.planner.predicate.BoundsEvidence;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.predicate.Judgement;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.prune.FileSelection;
import dev.skipstone.planner.prune.Funnel;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.planner.table.FileIndex;
import java.util.BitSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's surviving files, best first for a top-k, less those that its threshold rules out.
 */
final class SelectedFiles implements FileQueue {
  private final FileIndex index;
  private final FileSelection selection;
  private final BitSet remaining;
  private final ScanSpec spec;
  private final Funnel funnel;
  private final @Nullable Queue<Integer> bestFirst;
  private int size;
  private int cursor;

  SelectedFiles(
      FileIndex index, FileSelection selection, BitSet files, ScanSpec spec, Funnel funnel) {
    this.index = index;
    this.selection = selection;
    this.remaining = files;
    this.size = files.cardinality();
    this.spec = spec;
    this.funnel = funnel;
    ScanOrder order = spec.order();
    Bounds bounds = order == null ? null : index.bounds(order.column());
    if (order == null || bounds == null) {
      bestFirst = null;
    } else {
      bestFirst = new PriorityQueue<>(size + 1, order.zones(bounds));
      files.stream().forEach(bestFirst::add);
    }
  }

  @Override
  public @Nullable Supplier<PlannedFile> poll() {
    while (size > 0) {
      int file = bestFirst == null ? remaining.nextSetBit(cursor) : bestFirst.remove();
      cursor = file;
      if (remaining.get(file) && !dropsRestricted(file)) {
        remaining.clear(file);
        size--;
        return () -> selection.plan(file);
      }
    }
    return null;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public long bytes() {
    return FileSelection.amountOf(remaining, index).bytes();
  }

  /**
   * If the dynamic filter rules out this file, it likely rules out many: drops them all at once.
   */
  private boolean dropsRestricted(int file) {
    Predicate restriction = spec.dynamicFilter().current();
    if (restriction.isAlways() || !spec.skips(SkippingStage.FILE_STATISTICS)) {
      return false;
    }
    Evidence statistics = new BoundsEvidence(index::bounds);
    Judgement one = new Judgement(restriction, 1);
    one.refine(
        (leaf, asked) -> {
          Evidence.ZoneTest test = statistics.about(leaf, remaining);
          return test == null ? null : zone -> test.judge(file);
        });
    if (one.match(0) != Match.NONE) {
      return false;
    }
    Judgement every = new Judgement(restriction, index.count());
    every.refine(statistics, remaining);
    BitSet dropped = (BitSet) remaining.clone();
    dropped.andNot(every.possible());
    funnel.remove(Funnel.EARLY_STOP, FileSelection.amountOf(dropped, index));
    remaining.andNot(dropped);
    size = remaining.cardinality();
    return true;
  }
}
