package dev.skipstone.io.parquet.decode;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that break the format. Whoever knows the file and the place turns it into the user's error.
 */
public final class Malformed extends RuntimeException {
  private boolean pastLimit;

  /** Bytes that may be sound, but ask for more than a stated limit allows. */
  public static Malformed pastLimit(String format, @Nullable Object... arguments) {
    Malformed refusal = new Malformed(format, arguments);
    refusal.pastLimit = true;
    return refusal;
  }

  public boolean isPastLimit() {
    return pastLimit;
  }

  public Malformed(String format, @Nullable Object... arguments) {
    super(String.format(Locale.ROOT, format, arguments));
  }
}
