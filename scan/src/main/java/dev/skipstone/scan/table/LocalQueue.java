package dev.skipstone.scan.table;

import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.planner.prune.PlannedFile;
import dev.skipstone.scan.table.FileWork.Morsel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where reads are quick, the workers open the files. One claims a file, keeps its first surviving
 * row group and offers the rest to all. The lock is held only to take or offer, never while
 * reading.
 */
final class LocalQueue implements RowGroupQueue {
  /** A file that is ruled out takes microseconds, so a worker tries several before yielding. */
  private static final int FILES_PER_TURN = 32;

  private final FileQueue files;
  private final Deque<Morsel> offered = new ArrayDeque<>();
  private int filesOpening;

  LocalQueue(FileQueue files) {
    this.files = files;
  }

  @Override
  public @Nullable Task take(Function<PlannedFile, List<Morsel>> opener)
      throws InterruptedException {
    for (int tried = 0; tried < FILES_PER_TURN; tried++) {
      Supplier<PlannedFile> file;
      synchronized (this) {
        while (offered.isEmpty() && files.size() == 0 && filesOpening > 0) {
          wait(); // Only for as long as another worker takes to read a footer.
        }
        if (!offered.isEmpty()) {
          return whole(offered.remove());
        }
        file = files.poll();
        if (file == null) {
          return null;
        }
        filesOpening++;
      }
      List<Morsel> found = List.of();
      try {
        found = opener.apply(file.get());
      } finally {
        offer(found.isEmpty() ? found : found.subList(1, found.size()));
      }
      if (!found.isEmpty()) {
        return whole(found.get(0));
      }
    }
    return null;
  }

  @Override
  public synchronized boolean isFinished() {
    return offered.isEmpty() && files.size() == 0 && filesOpening == 0;
  }

  @Override
  public synchronized void countInto(ScanCounts sum) {
    sum.countUnread(files, offered.size());
  }

  @Override
  public void close() {}

  private synchronized void offer(List<Morsel> others) {
    offered.addAll(others);
    filesOpening--;
    if (!others.isEmpty() || filesOpening == 0) {
      notifyAll();
    }
  }

  private static Task whole(Morsel morsel) {
    return new Task(morsel, RowRanges.ALL, () -> {});
  }
}
