package dev.skipstone.scan.pool;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.type.DataType;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Runs work on the calling thread and on as many pool threads as {@code threads} allows. When a
 * method returns or throws, no worker is still running.
 */
public final class Workers {
  private static final int MOST_STEPS_ALONE = 8;

  private Workers() {}

  /** The most threads that the statement computes on. */
  public static int threads(Context context) {
    return context.settings().get(Settings.THREADS);
  }

  /**
   * Reads all of a source, each worker into a sink of its own. The source stays open.
   *
   * @param newSink called by each worker, side by side, and by the calling thread first
   * @return the sinks: at least one, and just one if the source keeps an order
   */
  public static <S extends Sink> List<S> drain(
      BatchSource source, Context context, Supplier<S> newSink) {
    List<S> sinks = new CopyOnWriteArrayList<>();
    run(
        source.parallelism(),
        context,
        () -> {
          S sink = newSink.get();
          sinks.add(sink);
          return new Pump(source.newReader(), sink);
        });
    return sinks;
  }

  /** Runs the action for each index below {@code count}. */
  public static void forEach(int count, Context context, IntConsumer action) {
    AtomicInteger claimed = new AtomicInteger();
    WorkerTask task =
        () -> {
          int index = claimed.getAndIncrement();
          if (index >= count) {
            return WorkerTask.Next.DONE;
          }
          action.accept(index);
          return WorkerTask.Next.CONTINUE;
        };
    run(count, context, () -> task);
  }

  /**
   * All of a source for one consumer, who must close the reader. Workers read a bounded way ahead.
   * It never returns an empty batch.
   */
  public static BatchReader stream(BatchSource source, Context context, List<DataType> types) {
    return new ReadAhead(source, context, types);
  }

  private static void run(int parallelism, Context context, Supplier<WorkerTask> newTask) {
    try (WorkerTask own = newTask.get();
        WorkerGroup group = new WorkerGroup(context, newTask)) {
      int helpers = Math.min(parallelism, threads(context)) - 1;
      int steps = 0;
      do {
        if (helpers > 0 && (steps++ == MOST_STEPS_ALONE || !own.wantsHeadStart())) {
          group.start(helpers);
          helpers = 0;
        }
        group.check();
      } while (own.step() != WorkerTask.Next.DONE);
      while (group.help(() -> false)) {
        group.check();
      }
    }
  }

  private record Pump(BatchReader reader, Sink sink) implements WorkerTask {
    @Override
    public Next step() {
      Batch batch = reader.next();
      if (batch == null) {
        sink.finish();
        return Next.DONE;
      }
      if (batch.size() > 0) {
        sink.accept(batch);
      }
      return Next.CONTINUE;
    }

    @Override
    public boolean wantsHeadStart() {
      return sink.wantsHeadStart();
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
