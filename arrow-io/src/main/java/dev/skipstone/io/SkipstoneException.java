package dev.skipstone.io;

/** Any failure that a user can act on. Its message is complete without a stack trace. */
public final class SkipstoneException extends RuntimeException {
  private final ErrorCode code;

  SkipstoneException(ErrorCode code, String message) {
    super(message);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }

  public SkipstoneException causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }
}
