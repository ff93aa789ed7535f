package dev.skipstone.scan.table;

import dev.skipstone.io.settings.Settings;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a remote scan's workers from waiting on round trips. I/O threads open files and fetch row
 * groups, many at once, and a worker is given a row group only when its bytes are in memory.
 *
 * <p>It starts small and widens as row groups are used, so a LIMIT or a top-k wastes little.
 *
 * <p>Each piece of work has a <i>place</i>: its file's number in the high half, and its row group's
 * in the low. A scan on one thread gets row groups by place, as a local one does, so that running
 * it again repeats its rows in order. Spark relies on that when it retries a task.
 */
final class PrefetchQueue implements RowGroupQueue {
  private static final int MOST_TASKS = 64;
  private static final long FIRST_BYTES = 48 << 20;
  private static final long MOST_BYTES = 192 << 20;
  private static final long SMALL_FILE = 1 << 20;
  private static final int PATIENCE_MILLIS = 10;

  private final ScanSpec spec;
  private final FileQueue files;
  private final RowGroupFetcher fetcher;
  private final boolean keepsOrder;
  private final ScanCounts tally = new ScanCounts();
  private final NavigableMap<Long, Morsel> found = new TreeMap<>();
  private final NavigableSet<Long> inFlight = new TreeSet<>();
  private final NavigableMap<Long, Task> ready = new TreeMap<>();
  private @Nullable RuntimeException failure;
  private long filesTaken;

  /**
   * Files being opened, and row groups from the start of their fetch until a worker is done with
   * them.
   */
  private int inHand;

  private long bytesAhead;
  private long width;
  private long budget = FIRST_BYTES;
  private boolean isClosed;

  PrefetchQueue(ScanSpec spec, FileQueue files) {
    this.spec = spec;
    this.files = files;
    this.fetcher = new RowGroupFetcher(spec);
    this.keepsOrder = spec.context().settings().get(Settings.THREADS) == 1;
    this.width = spec.order() == null ? Integer.MAX_VALUE : 2;
  }

  @Override
  @SuppressWarnings("WaitNotInLoop") // The worker yields its thread, and comes back.
  public synchronized @Nullable Task take(Function<PlannedFile, List<Morsel>> opener)
      throws InterruptedException {
    launch();
    if (!hasReady() && failure == null && !isFinished()) {
      wait(PATIENCE_MILLIS);
    }
    if (failure != null) {
      throw failure;
    }
    if (!hasReady()) {
      return null;
    }
    Task fetched = ready.pollFirstEntry().getValue();
    return new Task(fetched.morsel(), fetched.rows(), () -> finish(fetched));
  }

  @Override
  public synchronized boolean isFinished() {
    return failure == null
        && inFlight.isEmpty()
        && ready.isEmpty()
        && found.isEmpty()
        && files.size() == 0;
  }

  @Override
  public synchronized void countInto(ScanCounts sum) {
    sum.add(tally);
    sum.countUnread(files, found.size());
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    ready.values().forEach(fetched -> fetched.done().run());
    ready.clear();
  }

  private boolean hasReady() {
    return !ready.isEmpty() && (!keepsOrder || isFirst(ready.firstKey()));
  }

  private boolean isFirst(Long place) {
    return found.lowerKey(place) == null
        && inFlight.lower(place) == null
        && ready.lowerKey(place) == null;
  }

  private synchronized void finish(Task fetched) {
    fetched.done().run();
    settle(fetched.morsel());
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
      while (!isClosed && failure == null && mayStart()) {
        Map.Entry<Long, Morsel> next = found.pollFirstEntry();
        Supplier<PlannedFile> file = next == null ? files.poll() : null;
        if (next != null) {
          bytesAhead += next.getValue().bytesInUse();
          start(next.getKey(), counts -> fetch(next.getKey(), next.getValue(), counts));
        } else if (file != null) {
          long place = filesTaken++ << Integer.SIZE;
          start(place, counts -> open(place, file.get(), counts));
        } else {
          return;
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(e);
    }
  }

  /** The work that everything else waits for may start even past the limits. */
  private boolean mayStart() {
    long room = Math.min(budget, spec.context().memory().limit() / 4);
    return inHand == 0
        || (inFlight.size() < MOST_TASKS && inHand < width && bytesAhead < room)
        || (keepsOrder && !found.isEmpty() && isFirst(found.firstKey()));
  }

  private void start(long place, Consumer<ScanCounts> task) {
    inFlight.add(place);
    inHand++;
    spec.context()
        .threads()
        .tasks()
        .execute(
            () -> {
              ScanCounts counts = new ScanCounts();
              try {
                task.accept(counts);
              } catch (RuntimeException | Error e) {
                fail(e);
              } finally {
                end(place, counts);
              }
            });
  }

  /** The first failure is the scan's, and a worker throws it. */
  private synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause instanceof RuntimeException known ? known : new IllegalStateException(cause);
    }
  }

  private synchronized void end(long place, ScanCounts counts) {
    inFlight.remove(place);
    tally.add(counts);
    launch();
    notifyAll();
  }

  /** A small file arrives whole with its footer, so its one row group is taken on at once. */
  private void open(long place, PlannedFile planned, ScanCounts counts) {
    try (ScanBuffers buffers = new ScanBuffers();
        OpenFile file = new OpenFile(planned.file(), spec, buffers)) {
      List<Morsel> morsels = file.morsels(planned, counts);
      if (morsels.size() == 1 && planned.file().info().size() < SMALL_FILE) {
        synchronized (this) {
          bytesAhead += morsels.get(0).bytesInUse();
        }
        fetch(place, morsels.get(0), counts);
        return;
      }
      synchronized (this) {
        for (int i = 0; i < morsels.size(); i++) {
          found.put(place + 1 + i, morsels.get(i));
        }
        inHand--;
      }
    }
  }

  private void fetch(long place, Morsel morsel, ScanCounts counts) {
    Task fetched = fetcher.fetch(morsel, counts);
    synchronized (this) {
      if (fetched == null) {
        settle(morsel);
      } else if (isClosed) {
        fetched.done().run();
      } else {
        ready.put(place, fetched);
      }
    }
  }
}
