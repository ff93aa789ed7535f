package dev.skipstone.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.planner.commit.Transaction;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The source files that a table has loaded, as markers in its log. In format 1 a marker is {@code
 * skipstone.loaded.1.} and then, in URL-safe Base64, 18 bytes for each file: the first 12 of the
 * SHA-256 of its path, and the first 6 of that of its state.
 */
final class LoadedFiles {
  private static final String KIND = Transaction.OWN + "loaded.";
  private static final String PREFIX = KIND + "1.";
  private static final int PATH_BYTES = 12;
  private static final int STATE_BYTES = 6;
  private static final int PATH_CHARACTERS = PATH_BYTES / 3 * 4;
  private static final int ENTRY_CHARACTERS = (PATH_BYTES + STATE_BYTES) / 3 * 4;
  private static final int FILES_PER_MARKER = 2000;

  /** What a table knows of a source file. */
  enum Status {
    NEW,
    LOADED,
    CHANGED
  }

  /** A source file with its digests. */
  record Entry(FileInfo file, String path, String state) {
    /** A store's tag follows the content. Locally the size and time do, and also survive a copy. */
    static Entry of(FileInfo file, boolean isRemote) {
      String state =
          file.size()
              + " "
              + (isRemote && !file.version().isEmpty() ? file.version() : file.modified());
      return new Entry(file, digest(file.path(), PATH_BYTES), digest(state, STATE_BYTES));
    }
  }

  private final Map<String, String> states = new HashMap<>();

  LoadedFiles(Collection<String> markers, String table) {
    for (String marker : markers) {
      if (marker.startsWith(KIND) && !marker.startsWith(PREFIX)) {
        throw ErrorCode.UNSUPPORTED.error(
            "A newer Skipstone has loaded files into %s, and this one cannot tell which. Upgrade to load more.",
            table);
      }
      for (int at = PREFIX.length();
          marker.startsWith(PREFIX) && at + ENTRY_CHARACTERS <= marker.length();
          at += ENTRY_CHARACTERS) {
        states.put(
            marker.substring(at, at + PATH_CHARACTERS),
            marker.substring(at + PATH_CHARACTERS, at + ENTRY_CHARACTERS));
      }
    }
  }

  Status statusOf(Entry entry) {
    String state = states.get(entry.path);
    return state == null ? Status.NEW : state.equals(entry.state) ? Status.LOADED : Status.CHANGED;
  }

  static Map<String, Long> markersOf(List<Entry> entries) {
    Map<String, Long> markers = new LinkedHashMap<>();
    for (int from = 0; from < entries.size(); from += FILES_PER_MARKER) {
      markers.put(
          entries.subList(from, Math.min(entries.size(), from + FILES_PER_MARKER)).stream()
              .map(entry -> entry.path + entry.state)
              .collect(Collectors.joining("", PREFIX, "")),
          1L);
    }
    return markers;
  }

  private static String digest(String text, int bytes) {
    try {
      return Base64.getUrlEncoder()
          .encodeToString(
              Arrays.copyOf(
                  MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e); // Every JVM has it.
    }
  }
}
