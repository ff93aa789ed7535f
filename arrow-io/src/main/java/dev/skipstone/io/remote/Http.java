package dev.skipstone.io.remote;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.ByteRange;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the stores' HTTP protocols have in common. */
public final class Http {
  private static final Pattern CONTENT_RANGE =
      Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

  private Http() {}

  /**
   * Checks a setting's URL, which is not repeated as it may hold a password. Drops a last slash.
   */
  public static String endpoint(String setting, String url) {
    if (!url.matches("https?://[\\w.\\[\\]:-]+(/[\\w./-]*)?")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s is not a URL. Give one such as https://storage.example:9000, without credentials.",
          setting);
    }
    return url.endsWith("/") ? url.substring(0, url.length() - 1) : url;
  }

  /** The value of a Range header. */
  public static String range(ByteRange range) {
    return "bytes=" + range.offset() + "-" + (range.end() - 1);
  }

  /** Whether a status means throttling or a passing fault. */
  public static boolean isTransient(int status) {
    return (status >= 500 && status != 501) || status == 429 || status == 408;
  }

  /**
   * The size of a whole object, from a response that must start where it was asked to.
   *
   * @param contentLength negative if the response has none
   * @param abort is run if the response is of no use
   */
  public static long objectSize(
      ObjectPath path,
      @Nullable ByteRange asked,
      @Nullable String contentRange,
      long contentLength,
      Runnable abort) {
    Matcher served = CONTENT_RANGE.matcher(Objects.requireNonNullElse(contentRange, ""));
    boolean isPart = served.matches();
    if ((isPart ? Long.parseLong(served.group(1)) : 0) != (asked == null ? 0 : asked.offset())) {
      abort.run();
      throw ErrorCode.IO.error(
          "Cannot read %s: the store ignored the range asked for. Use a store that serves ranges.",
          path);
    }
    if (!isPart && contentLength < 0) {
      abort.run();
      throw new TransientFailure("the response gave no size", null);
    }
    return isPart ? Long.parseLong(served.group(2)) : contentLength;
  }
}
