package dev.skipstone.engine.join;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.expr.Expr;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's search for the partners of probe batches. It goes in rounds, each of which gives
 * every probe row its next candidates. Without keys that makes it a nested loop, in which a whole
 * probe batch meets one build row at a time and nothing is copied.
 */
final class JoinProbe {
  /** With more rows than this, a round takes one candidate each. */
  private static final int MANY_ROWS = Batch.MAX_ROWS / 8;

  /** The pairs of the last round. */
  final RowPairs pairs = new RowPairs();

  private final RowChains chains;

  private final Context context;
  private final KeyIndex.Finder finder;
  private final int[] keyPositions;
  private final int[] nullPositions;
  private final @Nullable JoinFilter residual;

  /** The probe rows with candidates left, and the next candidate of each. */
  private int[] waiting = new int[Batch.MAX_ROWS];

  private int[] candidates = new int[Batch.MAX_ROWS];
  private int waitingCount;

  /** Where each probe row stops, if that can be before the end of its chain. */
  private final int @Nullable [] lasts;

  private Batch probe = Batch.EMPTY;

  JoinProbe(JoinShape shape, RowChains chains, Batch build, Context context) {
    Expr condition = chains.search.residual();

    this.chains = chains;

    this.context = context;
    this.finder = chains.index.newFinder();
    this.keyPositions = Columns.positions(chains.search.probeKeys(), shape.probeColumns);
    this.nullPositions = Columns.positions(chains.search.probeNulls(), shape.probeColumns);
    this.residual =
        condition.equals(Expr.Literal.TRUE)
            ? null
            : new JoinFilter(condition, shape, build, context);
    this.lasts = chains.bands == null ? null : new int[Batch.MAX_ROWS];
  }

  void start(Batch batch) {
    probe = batch;
    waitingCount = 0;
    if (chains.heads.length == 0) {
      return;
    }
    if (keyPositions.length == 0) {
      waitingCount = batch.size();
      System.arraycopy(Batch.everyRow(waitingCount), 0, waiting, 0, waitingCount);
      Arrays.fill(candidates, 0, waitingCount, 0);
    } else {
      waitingCount = finder.find(batch.select(keyPositions), waiting, candidates);
    }
    waitingCount =
        RowChains.keepNulls(batch.select(nullPositions), waiting, candidates, waitingCount);
    if (chains.bands != null && lasts != null) {
      waitingCount = chains.bands.narrow(batch, waiting, candidates, waitingCount, lasts);
      return;
    }
    Gather.pick(chains.heads, candidates, waitingCount, candidates);
  }

  /** Fills {@link #pairs}, perhaps with none. Returns false once the batch is done. */
  boolean nextRound() {
    return nextRound(null, null);
  }

  /** Sets the flag of each row of the batch that has a partner. */
  void markProbe(Batch batch, boolean[] found) {
    start(batch);
    for (int i = 0; residual == null && i < waitingCount; i++) {
      found[waiting[i]] = true;
    }
    while (residual != null && nextRound(found, null)) {
      pairs.markProbe(found);
    }
  }

  /** Sets the flag of each build row that has a partner in the batch. Threads share the flags. */
  void markBuild(Batch batch, boolean[] found) {
    start(batch);
    for (int i = 0; residual == null && i < waitingCount; i++) {
      // The thread that marked a chain's head marks the rest.
      if (!found[candidates[i]]) {
        for (int row = candidates[i]; row != RowChains.END; row = chains.after(row)) {
          found[row] = true;
        }
      }
    }
    while (residual != null && nextRound(null, found)) {
      pairs.markBuild(found);
    }
  }

  /** Rows whose flag is set already are left out. */
  private boolean nextRound(boolean @Nullable [] settledProbe, boolean @Nullable [] settledBuild) {
    if (waitingCount == 0) {
      return false;
    }
    context.checkCancelled();
    int quota = chains.isUnique() || waitingCount > MANY_ROWS ? 1 : Batch.MAX_ROWS / waitingCount;
    pairs.probeRowsAscend = quota == 1;
    pairs.hasOneBuildRow = quota == 1 && keyPositions.length == 0 && lasts == null;
    if (chains.isUnique()) {
      takeOnlyCandidates();
    } else {
      takeCandidates(quota, settledProbe, settledBuild);
    }
    if (residual != null && pairs.count > 0) {
      residual.filter(probe, pairs);
    }
    return true;
  }

  private void takeOnlyCandidates() {
    int[] spareProbeRows = pairs.probeRows;
    int[] spareBuildRows = pairs.buildRows;
    pairs.probeRows = waiting;
    pairs.buildRows = candidates;
    pairs.count = waitingCount;
    waiting = spareProbeRows;
    candidates = spareBuildRows;
    waitingCount = 0;
  }

  private void takeCandidates(
      int quota, boolean @Nullable [] settledProbe, boolean @Nullable [] settledBuild) {
    int[] next = chains.next;
    int[] probeRows = pairs.probeRows;
    int[] buildRows = pairs.buildRows;
    int count = 0;
    int stillWaiting = 0;
    for (int i = 0; i < waitingCount; i++) {
      int row = waiting[i];
      int candidate = settledProbe != null && settledProbe[row] ? RowChains.END : candidates[i];
      for (int taken = 0; taken < quota && candidate != RowChains.END; taken++) {
        probeRows[count] = row;
        buildRows[count] = candidate;
        count += settledBuild != null && settledBuild[candidate] ? 0 : 1;
        candidate = lasts != null && candidate == lasts[row] ? RowChains.END : next[candidate];
      }
      waiting[stillWaiting] = row;
      candidates[stillWaiting] = candidate;
      stillWaiting += ~candidate >>> 31;
    }
    pairs.count = count;
    waitingCount = stillWaiting;
  }
}
