package dev.skipstone.scan.pool;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The daemon threads that all statements share. They take turns in the order of asking. */
final class Pool {
  private static final int THREADS = Runtime.getRuntime().availableProcessors();
  private static final ThreadPoolExecutor EXECUTOR =
      new ThreadPoolExecutor(
          THREADS, THREADS, 60, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Pool::newThread);

  static {
    EXECUTOR.allowCoreThreadTimeOut(true);
  }

  private Pool() {}

  static void submit(Runnable turn) {
    EXECUTOR.execute(turn);
  }

  static boolean hasWaitingWork() {
    return !EXECUTOR.getQueue().isEmpty();
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "skipstone-worker");
    thread.setDaemon(true);
    thread.setContextClassLoader(Pool.class.getClassLoader());
    return thread;
  }
}
