package dev.skipstone.io.remote;

import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A vendor's store, one request per call. It neither retries nor counts: it throws {@link
 * TransientFailure} where trying again may help, and otherwise a {@link SkipstoneException} that
 * names the bucket, key and cause.
 */
public interface ObjectStore {
  /** Equal for two stores only if they reach the same service with the same credentials. */
  Object identity();

  /** Names the service in any process: under one name, a path always means the same object. */
  String service();

  /**
   * Equal in two processes only if the service cannot tell their requests apart. It holds the
   * secrets themselves, so only a salted digest of it may be kept, and it is never shown.
   */
  String credentials();

  /** Whether conditional writes are sure to be honoured, as by the vendor's own service. */
  boolean isKnownToHonourConditions();

  /** Null if there is no such object. */
  @Nullable Stored head(ObjectPath path);

  /**
   * Starts reading an object, or a range of it; null if there is no such object.
   *
   * @param version if not empty, any other version is a {@link ObjectPath#changed} error
   */
  @Nullable Body get(ObjectPath path, @Nullable ByteRange range, String version);

  /**
   * One page of the objects below a directory, or only of those directly in it.
   *
   * @param after a hint that names up to this one are not wanted
   */
  Page list(ObjectPath directory, String after, boolean recursive, @Nullable String token);

  /** Gives the new version. Losing to an existing object is {@code ALREADY_EXISTS}. */
  String put(Target target, byte[] bytes, int length);

  Upload startUpload(Target target);

  void delete(ObjectPath path);

  /** An object to write. The store keeps {@code writeId} with it. */
  record Target(ObjectPath path, boolean overwrite, String writeId) {}

  /** An object, with its {@link Target#writeId} if we wrote it. */
  record Stored(FileInfo info, @Nullable String writeId) {}

  /** Files, and the token of the next page if there is one. */
  record Page(List<FileInfo> files, @Nullable String next) {}

  /**
   * A response on its way in.
   *
   * @param abort drops the connection without reading the rest
   */
  record Body(InputStream bytes, long objectSize, String version, Runnable abort) {}

  /** A large object, written in parts that may be sent side by side. */
  interface Upload {
    /** Parts count from 1. Gives what {@link #complete} needs to know of the part. */
    String send(int number, byte[] bytes, int length);

    /** As {@link ObjectStore#put}. */
    String complete(List<String> parts);

    void abort();

    /** Whether {@link #complete} may throw {@link UploadLost}. */
    default boolean mayBeLost() {
      return false;
    }
  }
}
