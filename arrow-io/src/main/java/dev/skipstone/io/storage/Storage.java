package dev.skipstone.io.storage;

import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A store of files. Failures are {@link SkipstoneException}s that name the full path; an absent
 * file is {@code NOT_FOUND}, and a denied one never is.
 */
public interface Storage {
  long MOST_ARRAY_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);

  /** Every installed store, chosen by a path's scheme and confined as the settings say. */
  static Storage of(Context context) {
    return context.attachment(Storage.class, RoutingStorage::new);
  }

  /**
   * Metadata derived from the file or table at {@code path}, from the cache.
   *
   * @param key must change whenever the value would
   */
  static <T extends Cacheable> T cached(
      Context context, String path, Object key, Class<T> type, Supplier<T> load) {
    return context.cache().get(of(context).cacheScope(path), key, type, load);
  }

  /**
   * The length of an array for so many bytes of a file, or an error if that is more than can be
   * held.
   */
  static int arrayLength(String path, long bytes) {
    if (bytes > MOST_ARRAY_BYTES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "Cannot read %s: it would take %d MB in one piece, and the limit with this heap is %d MB. Check that it is the right file, or raise the JVM's -Xmx.",
          path, bytes >> 20, MOST_ARRAY_BYTES >> 20);
    }
    Heap.requireRoom(bytes, path);
    return (int) bytes;
  }

  /** The absolute form of what a user typed or a log holds, with no trailing slash. */
  String normalize(String path);

  /** Whether each request costs a round trip, so that readers should batch and overlap them. */
  boolean isRemote(String path);

  /** Equal for two connections only if both may read {@code path} with the same credentials. */
  Object cacheScope(String path);

  /** The file at {@code path}, or null if there is none or it is a directory. */
  @Nullable FileInfo find(String path);

  /**
   * When a directory last gained or lost an entry, in milliseconds since the epoch; -1 if it is
   * absent, the store cannot tell, or that was so recent that the next change may get the same
   * time.
   */
  default long directoryModified(String directory) {
    return -1;
  }

  /** The files directly in a directory whose names are at or after {@code from}, sorted. */
  List<FileInfo> list(String directory, String from);

  /** The files directly in a directory whose names pass a test, sorted. */
  default List<FileInfo> listNamed(String directory, Predicate<String> isWanted) {
    return list(directory, "").stream().filter(file -> isWanted.test(file.name())).toList();
  }

  /** All files below a directory, sorted. Like {@link #list}, empty if it does not exist. */
  List<FileInfo> walk(String directory);

  /** Makes no request: a missing file may be reported only by the first read. */
  InputFile open(FileInfo file);

  /** A whole small file of unknown size, or null if there is none. */
  byte @Nullable [] readAll(String path);

  /** Part of a file of unknown size: less if the file ends sooner, and null if there is none. */
  default byte @Nullable [] readPart(String path, ByteRange range) {
    FileInfo file = find(path);
    if (file == null) {
      return null;
    }
    try (InputFile input = open(file)) {
      long start = Math.min(range.offset(), file.size());
      return input.read(start, arrayLength(path, Math.min(range.length(), file.size() - start)));
    }
  }

  /**
   * As {@link #readPart}, or {@link #readAll} without a range, for a file that its table's format
   * never changes, so that a cache may answer.
   */
  default byte @Nullable [] readImmutable(String path, @Nullable ByteRange range) {
    return range == null ? readAll(path) : readPart(path, range);
  }

  /** Starts a file, and its directories. Nothing shows at {@code path} until it is committed. */
  OutputFile create(String path, boolean overwrite);

  /** Does nothing if the file is absent. */
  void delete(String path);
}
