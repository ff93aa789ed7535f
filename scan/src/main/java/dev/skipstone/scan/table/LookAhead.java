package dev.skipstone.scan.table;

import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.remote.IoThreads;
import dev.skipstone.io.zone.RowRanges;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a remote scan's workers from waiting on round trips. I/O threads open files and fetch row
 * groups, many at once, and a worker is given a row group only when its bytes are in memory.
 *
 * <p>It starts small and widens as row groups are used, so a LIMIT or a top-k wastes little.
 */
final class LookAhead implements AutoCloseable {
  private static final int MOST_TASKS = 64;
  private static final long FIRST_BYTES = 48 << 20;
  private static final long MOST_BYTES = 192 << 20;
  private static final int PATIENCE_MILLIS = 10;

  private final ScanSpec spec;
  private final FileQueue files;
  private final Deque<Morsel> found;
  private final Tally tally;
  private final RowGroupFetcher fetcher;
  private final Deque<Fetched> ready = new ArrayDeque<>();
  private @Nullable RuntimeException failure;
  private int tasks;
  private int inHand;
  private long bytesAhead;
  private long width;
  private long budget = FIRST_BYTES;
  private boolean isClosed;

  /** A row group with the bytes that it holds until {@link #finish}. */
  record Fetched(Morsel morsel, RowRanges rows, Runnable release) {}

  LookAhead(ScanSpec spec, FileQueue files, Deque<Morsel> found, Tally tally) {
    this.spec = spec;
    this.files = files;
    this.found = found;
    this.tally = tally;
    this.fetcher = new RowGroupFetcher(spec);
    this.width = spec.order() == null ? Integer.MAX_VALUE : 2;
  }

  /** A row group, or null if none arrives soon enough or {@link #isFinished}. */
  @SuppressWarnings("WaitNotInLoop") // The worker yields its thread, and comes back.
  synchronized @Nullable Fetched take() throws InterruptedException {
    launch();
    if (ready.isEmpty() && failure == null && !isFinished()) {
      wait(PATIENCE_MILLIS);
    }
    if (failure != null) {
      throw failure;
    }
    return ready.poll();
  }

  synchronized boolean isFinished() {
    return failure == null && tasks == 0 && ready.isEmpty() && found.isEmpty() && files.size() == 0;
  }

  synchronized void finish(Fetched fetched) {
    fetched.release().run();
    settle(fetched.morsel());
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    ready.forEach(fetched -> fetched.release().run());
    ready.clear();
  }

  private void settle(Morsel morsel) {
    inHand--;
    bytesAhead -= morsel.bytesInUse();
    budget = Math.min(MOST_BYTES, budget + morsel.bytesInUse());
    width++;
  }

  /** A file that cannot be planned fails the scan, whichever thread happened to take it. */
  private void launch() {
    try {
      startTasks();
    } catch (RuntimeException | OutOfMemoryError e) {
      failure = e instanceof RuntimeException known ? known : new IllegalStateException(e);
    }
  }

  private void startTasks() {
    long room = Math.min(budget, spec.context().memory().limit() / 4);
    while (!isClosed
        && failure == null
        && tasks < MOST_TASKS
        && inHand < width
        && (inHand == 0 || bytesAhead < room)) {
      Morsel morsel = found.poll();
      PlannedFile file = morsel == null ? files.poll() : null;
      if (morsel != null) {
        bytesAhead += morsel.bytesInUse();
        start(counts -> fetch(morsel, counts));
      } else if (file != null) {
        start(counts -> open(file, counts));
      } else {
        return;
      }
    }
  }

  private void start(Consumer<Tally> task) {
    tasks++;
    inHand++;
    IoThreads.TASKS.execute(
        () -> {
          Tally counts = new Tally();
          RuntimeException thrown = new IllegalStateException("A look-ahead task ended abruptly.");
          try {
            task.accept(counts);
            thrown = null;
          } catch (RuntimeException e) {
            thrown = e;
          } finally {
            end(counts, thrown);
          }
        });
  }

  private synchronized void end(Tally counts, @Nullable RuntimeException thrown) {
    tasks--;
    tally.add(counts);
    failure = failure == null ? thrown : failure;
    launch();
    notifyAll();
  }

  /** A small file arrives whole with its footer, so its one row group is taken on at once. */
  private void open(PlannedFile planned, Tally counts) {
    try (ReadBuffers buffers = new ReadBuffers();
        OpenFile file = OpenFile.of(planned.file(), spec, buffers)) {
      List<Morsel> morsels = file.morsels(planned, spec, counts);
      if (morsels.size() == 1 && planned.file().info().size() < (1 << 20)) {
        synchronized (this) {
          bytesAhead += morsels.get(0).bytesInUse();
        }
        fetch(morsels.get(0), counts);
        return;
      }
      synchronized (this) {
        found.addAll(morsels);
        inHand--;
      }
    }
  }

  private void fetch(Morsel morsel, Tally counts) {
    Fetched fetched = fetcher.fetch(morsel, counts);
    synchronized (this) {
      if (fetched == null) {
        settle(morsel);
      } else if (isClosed) {
        fetched.release().run();
      } else {
        ready.add(fetched);
      }
    }
  }
}
