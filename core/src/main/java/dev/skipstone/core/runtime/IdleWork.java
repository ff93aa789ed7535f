package dev.skipstone.core.runtime;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * While this is open, the statements of the thread that opened it give way: they are cancelled as
 * soon as any other statement starts in the JVM.
 */
public final class IdleWork implements AutoCloseable {
  private static final Map<Thread, IdleWork> OPEN = new ConcurrentHashMap<>();

  private final Thread thread = Thread.currentThread();
  private volatile @Nullable Context latest;
  private volatile boolean stopped;

  private IdleWork() {}

  public static IdleWork open() {
    IdleWork work = new IdleWork();
    OPEN.put(work.thread, work);
    return work;
  }

  static void noteStart(Context statement) {
    if (OPEN.isEmpty()) {
      return;
    }
    IdleWork own = OPEN.get(Thread.currentThread());
    if (own == null) {
      OPEN.values().forEach(IdleWork::stop);
    } else {
      own.latest = statement;
      if (own.isStopped()) {
        own.stop();
      }
    }
  }

  public boolean isStopped() {
    return stopped || thread.isInterrupted();
  }

  private void stop() {
    stopped = true;
    Context running = latest;
    if (running != null) {
      running.cancel("Another statement has started.");
    }
  }

  @Override
  public void close() {
    OPEN.remove(thread);
  }
}
