package dev.skipstone.io.parquet.decode;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that break the format. Whoever knows the file and the place turns it into the user's error.
 */
public final class Malformed extends RuntimeException {
  public Malformed(String format, @Nullable Object... arguments) {
    super(String.format(Locale.ROOT, format, arguments));
  }
}
