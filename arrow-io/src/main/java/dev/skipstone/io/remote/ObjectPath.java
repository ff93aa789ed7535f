package dev.skipstone.io.remote;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.FileInfo;
import java.time.Instant;
import java.util.Locale;

/** Such as {@code s3://bucket/some/key}. */
public record ObjectPath(String scheme, String bucket, String key) {
  /** Refuses dot segments, which a server or proxy might resolve to outside an allowed root. */
  public static ObjectPath parse(String path) {
    int start = path.indexOf("://") + 3;
    int slash = path.indexOf('/', start);
    int end = path.length();
    while (end > start && path.charAt(end - 1) == '/') {
      end--;
    }
    String bucket = path.substring(start, slash < 0 ? end : slash);
    String key = slash < 0 || slash >= end ? "" : path.substring(slash + 1, end);
    if (bucket.isEmpty() || bucket.contains(":")) {
      // What precedes the key may be a password, so it is not repeated.
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A %sbucket/key path needs a bucket's name, and takes no credentials or port. Give those as settings.",
          path.substring(0, start));
    }
    if (("/" + key + "/").contains("/../") || ("/" + key + "/").contains("/./")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The path %s has . or .. in it, which object stores do not resolve. Spell it out.", path);
    }
    return new ObjectPath(path.substring(0, start - 3).toLowerCase(Locale.ROOT), bucket, key);
  }

  /** What the keys below this directory start with. */
  public String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  /** Describes an object of this bucket. Listings and headers agree on times only to the second. */
  public FileInfo describe(String objectKey, long size, Instant modified, String version) {
    return new FileInfo(
        new ObjectPath(scheme, bucket, objectKey).toString(),
        size,
        modified.getEpochSecond() * 1000,
        version);
  }

  public SkipstoneException changed() {
    return ErrorCode.CORRUPT_FILE.error(
        "Cannot read %s: the object was overwritten after it was listed or first read. Run the query again; if that fails too, restore it or query a table version that lacks it.",
        this);
  }

  public SkipstoneException exists() {
    return ErrorCode.ALREADY_EXISTS.error(
        "Cannot write %s: it already exists. Choose another path.", this);
  }

  @Override
  public String toString() {
    return scheme + "://" + bucket + (key.isEmpty() ? "" : "/" + key);
  }
}
