package dev.skipstone.scan.pool;

import dev.skipstone.core.runtime.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that help one calling thread. They borrow pool threads a turn at a time and never block
 * them. The caller can run any waiting task, so a busy pool cannot stall it.
 */
final class WorkerGroup implements AutoCloseable {
  private static final long TURN_NANOS = 2_000_000;

  private final Context context;
  private final Supplier<? extends WorkerTask> newTask;
  private final Deque<WorkerTask> runnable = new ArrayDeque<>();
  private final List<WorkerTask> parked = new ArrayList<>();
  private int unopened;
  private int running;
  private long resumptions;
  private volatile boolean stopped;
  private volatile @Nullable Throwable failure;

  WorkerGroup(Context context, Supplier<? extends WorkerTask> newTask) {
    this.context = context;
    this.newTask = newTask;
  }

  /** A task is created only once a thread is free for it. */
  void start(int tasks) {
    synchronized (this) {
      unopened = tasks;
    }
    askForThreads(tasks);
  }

  /** Throws a task's failure, or the statement's cancellation. */
  void check() {
    Throwable thrown = failure;
    if (thrown instanceof Error error) {
      throw error;
    }
    if (thrown instanceof RuntimeException exception) {
      throw exception;
    }
    if (thrown != null) {
      throw new IllegalStateException(thrown);
    }
    context.checkCancelled();
  }

  void resume() {
    int resumed;
    synchronized (this) {
      resumptions++;
      resumed = parked.size();
      runnable.addAll(parked);
      parked.clear();
    }
    askForThreads(resumed);
  }

  /** Wakes the caller from {@link #help}, to look at its condition again. */
  synchronized void signal() {
    notifyAll();
  }

  /**
   * Lets an idle caller run a step of a waiting task, or wait until there is one or {@code
   * satisfied} holds. Returns false once every task is done.
   */
  boolean help(BooleanSupplier satisfied) {
    WorkerTask task;
    long resumed;
    synchronized (this) {
      unopened = 0; // No work is left to claim.
      while (runnable.isEmpty() && running > 0 && failure == null && !satisfied.getAsBoolean()) {
        if (awaitChange()) {
          context.cancel("The query's thread was interrupted.");
          Thread.currentThread().interrupt();
          break;
        }
      }
      check();
      task = runnable.poll();
      if (task == null) {
        return running > 0 || !parked.isEmpty();
      }
      running++;
      resumed = resumptions;
    }
    run(task, resumed, 0);
    return true;
  }

  /** Stops the tasks, waits for the steps under way, and closes the tasks. */
  @Override
  public void close() {
    List<WorkerTask> unfinished;
    synchronized (this) {
      stopped = true;
      boolean interrupted = false;
      while (running > 0) {
        interrupted |= awaitChange();
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      unfinished = new ArrayList<>(runnable);
      unfinished.addAll(parked);
      runnable.clear();
      parked.clear();
    }
    unfinished.forEach(WorkerTask::close);
  }

  private void takeTurn() {
    WorkerTask task;
    long resumed;
    synchronized (this) {
      if (stopped || (runnable.isEmpty() && unopened == 0)) {
        return;
      }
      task = runnable.poll();
      unopened -= task == null ? 1 : 0;
      running++;
      resumed = resumptions;
    }
    run(task, resumed, TURN_NANOS);
  }

  /** Runs a task (a new one if null) for a turn, and longer while no other wants the thread. */
  private void run(@Nullable WorkerTask task, long resumed, long turnNanos) {
    WorkerTask.Next next = WorkerTask.Next.CONTINUE;
    try {
      task = task == null ? newTask.get() : task;
      long start = System.nanoTime();
      do {
        context.checkCancelled();
        next = task.step();
      } while (next == WorkerTask.Next.CONTINUE
          && !stopped
          && turnNanos > 0
          && !(context.threads().hasWaitingWork() && System.nanoTime() - start > turnNanos));
      if (next == WorkerTask.Next.DONE) {
        task.close();
      }
    } catch (Throwable thrown) {
      fail(thrown);
    } finally {
      askForThreads(endTurn(next == WorkerTask.Next.DONE ? null : task, next, resumed) ? 1 : 0);
    }
  }

  private synchronized void fail(Throwable thrown) {
    if (failure == null) {
      failure = thrown;
    }
    stopped = true;
  }

  /** Returns whether the task needs another turn. */
  private synchronized boolean endTurn(
      @Nullable WorkerTask unfinished, WorkerTask.Next next, long resumed) {
    running--;
    notifyAll();
    if (unfinished == null) {
      return false;
    }
    // A resume during this turn may have come after the task decided to park.
    boolean parks = next == WorkerTask.Next.PARK && resumed == resumptions;
    (parks ? parked : runnable).add(unfinished);
    return !parks;
  }

  /** Never under the monitor: the pool has a lock of its own, and may have to start a thread. */
  private void askForThreads(int count) {
    for (int i = 0; i < count && !stopped; i++) {
      context.threads().workers().execute(this::takeTurn);
    }
  }

  /** Returns whether the thread was interrupted. */
  @SuppressWarnings("WaitNotInLoop") // The callers loop.
  private synchronized boolean awaitChange() {
    try {
      wait();
      return false;
    } catch (InterruptedException e) {
      return true;
    }
  }
}
