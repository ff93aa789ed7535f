package dev.skipstone;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns whatever goes wrong in a statement into one {@link SkipstoneException}. */
final class Failures {
  private Failures() {}

  static <T extends @Nullable Object> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException
        | StackOverflowError
        | OutOfMemoryError
        | AssertionError
        | LinkageError e) {
      throw explain(e);
    }
  }

  private static SkipstoneException explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SkipstoneException known) {
        return known;
      }
      if (cause instanceof StackOverflowError) {
        return ErrorCode.LIMIT_EXCEEDED.error(
            "The statement is nested too deeply. Flatten it, for instance with IN or a view.");
      }
      if (cause instanceof OutOfMemoryError) {
        return ErrorCode.OUT_OF_MEMORY
            .error("The JVM ran out of memory. Raise its -Xmx, lower threads, or narrow the query.")
            .causedBy(cause);
      }
    }
    return ErrorCode.INTERNAL
        .error(
            "Skipstone failed unexpectedly: %s. Please report this, with the statement.", failure)
        .causedBy(failure);
  }
}
