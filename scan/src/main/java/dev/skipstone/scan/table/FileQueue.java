package dev.skipstone.scan.table;

import dev.skipstone.planner.prune.PlannedFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The files that a scan has yet to open. Callers must synchronise. */
interface FileQueue {
  /** Takes the next file. Planning it costs far more, and needs no lock. */
  @Nullable Supplier<PlannedFile> poll();

  int size();

  long bytes();

  static FileQueue of(List<PlannedFile> files) {
    Deque<PlannedFile> queue = new ArrayDeque<>(files);
    return new FileQueue() {
      @Override
      public @Nullable Supplier<PlannedFile> poll() {
        PlannedFile next = queue.poll();
        return next == null ? null : () -> next;
      }

      @Override
      public int size() {
        return queue.size();
      }

      @Override
      public long bytes() {
        return queue.stream().mapToLong(planned -> planned.file().info().size()).sum();
      }
    };
  }
}
