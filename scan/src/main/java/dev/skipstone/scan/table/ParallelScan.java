package dev.skipstone.scan.table;

import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.vector.BatchSource;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.Funnel;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shares a scan's work. A worker claims a file, opens it and offers its surviving row groups to
 * all; the lock is held only to take or offer, never while reading.
 */
final class ParallelScan implements BatchSource {
  private final ScanSpec spec;
  private final FileQueue files;
  private final Deque<Morsel> morsels = new ArrayDeque<>();
  private final List<Tally> tallies = new ArrayList<>();
  private final @Nullable LookAhead lookAhead;
  private int filesOpening;

  ParallelScan(ScanSpec spec, FileQueue files, boolean isRemote) {
    this.spec = spec;
    this.files = files;
    tallies.add(new Tally());
    this.lookAhead = isRemote ? new LookAhead(spec, files, morsels, tallies.get(0)) : null;
    spec.context().planWork(files.bytes());
  }

  /** On a remote store, this takes the place of {@link #claim} and {@link #offer}. */
  @Nullable LookAhead lookAhead() {
    return lookAhead;
  }

  @Override
  public void close() {
    if (lookAhead != null) {
      lookAhead.close();
    }
  }

  @Override
  public int parallelism() {
    return spec.context().settings().get(Settings.THREADS);
  }

  @Override
  public synchronized BatchReader newReader() {
    Tally tally = new Tally();
    tallies.add(tally);
    return new ScanWorker(this, spec, tally);
  }

  /**
   * A {@link Morsel} to read, a {@link PlannedFile} to open and then {@link #offer}, or null if
   * nothing is left.
   */
  synchronized @Nullable Object claim() throws InterruptedException {
    while (true) {
      Morsel morsel = morsels.poll();
      if (morsel != null) {
        return morsel;
      }
      PlannedFile file = files.poll();
      if (file != null) {
        filesOpening++;
        return file;
      }
      if (filesOpening == 0) {
        return null;
      }
      wait(); // Only for as long as another worker takes to read a footer.
    }
  }

  /** Ends the opening of a claimed file, whether or not it succeeded. */
  synchronized void offer(List<Morsel> found) {
    morsels.addAll(found);
    filesOpening--;
    notifyAll();
  }

  synchronized Tally tally() {
    Tally sum = new Tally();
    synchronized (lookAhead == null ? this : lookAhead) {
      tallies.forEach(sum::add);
      sum.removed.remove(
          Funnel.EARLY_STOP, new Amount(files.size(), morsels.size(), 0, files.bytes()));
    }
    return sum;
  }
}
