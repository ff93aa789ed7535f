package dev.skipstone.io.remote;

import org.jspecify.annotations.Nullable;

/** Throttling, a server's fault or a broken connection: the same request may yet succeed. */
public final class TransientFailure extends RuntimeException {
  public TransientFailure(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }
}
