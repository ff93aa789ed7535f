package dev.skipstone.cli.console;

import dev.skipstone.Skipstone;
import java.io.IOException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Warms a connection up while the command line waits for input. Any statement stops that. */
public final class IdleWarming {
  /** A program that feeds statements sends the next one sooner than this. */
  private static final long PATIENCE_MILLIS = 30;

  private final Skipstone connection;
  private @Nullable ScheduledThreadPoolExecutor thread;

  /** A read that may block. */
  public interface Input {
    @Nullable String read() throws IOException;
  }

  IdleWarming(Skipstone connection) {
    this.connection = connection;
  }

  public @Nullable String during(Input input) throws IOException {
    if (thread == null) {
      thread = new ScheduledThreadPoolExecutor(1, IdleWarming::daemon);
    }
    AtomicBoolean isWaiting = new AtomicBoolean(true);
    warmSoon(thread, isWaiting);
    try {
      return input.read();
    } finally {
      isWaiting.set(false);
    }
  }

  /** Completing a name at the prompt stops the warming too, so it is taken up again. */
  private void warmSoon(ScheduledThreadPoolExecutor on, AtomicBoolean isWaiting) {
    Runnable warm =
        () -> {
          if (isWaiting.get() && !connection.isClosed() && !connection.warmUp()) {
            warmSoon(on, isWaiting);
          }
        };
    var unused = on.schedule(warm, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "skipstone-warm-up");
    thread.setDaemon(true);
    return thread;
  }
}
