package dev.skipstone.io.remote;

import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.disk.CacheDirectory;
import dev.skipstone.io.disk.CacheEntry;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One object in the disk tier, as one statement may use it. Bytes are served only to credentials
 * that the store has given that very version to.
 */
final class DiskCopy {
  /** Bytes from the disk, and the version that they are of. */
  record Hit(byte[] bytes, long objectSize, String version) {}

  private final CacheDirectory directory;
  private final ObjectPath path;
  private final Requests requests;
  private volatile @Nullable CacheEntry entry;

  /** The entry that this statement is known to be allowed to read. */
  private volatile @Nullable CacheEntry admitted;

  DiskCopy(CacheDirectory directory, ObjectPath path, Requests requests) {
    this.directory = directory;
    this.path = path;
    this.requests = requests;
    this.entry = directory.find(requests.store().service(), path.toString());
  }

  /** The size of the version on disk, or -1 if there is none. */
  long objectSize() {
    CacheEntry known = entry;
    return known == null ? -1 : known.size();
  }

  /** The bytes that {@link #read} is likely to give. */
  RowRanges held(FileInfo wanted) {
    CacheEntry known = entryFor(wanted);
    return known == null ? RowRanges.NONE : known.held();
  }

  /** Null unless the disk has the whole range. It may take one request to prove access. */
  @Nullable Hit read(FileInfo wanted, ByteRange range) {
    CacheEntry known = entryFor(wanted);
    if (known == null
        || known.held().complement().overlaps(range.offset(), range.end())
        || !admit(known, wanted)) {
      return null;
    }
    byte[] bytes = known.read(range.offset(), (int) range.length());
    if (bytes == null) {
      return null;
    }
    requests.context().io().countBytesFromCache(bytes.length);
    return new Hit(bytes, known.size(), known.version());
  }

  /** Keeps what the store has just sent. Without a version, a later change could not be seen. */
  void keep(FileInfo fetched, long offset, byte[] bytes) {
    CacheEntry target = fetched.version().isEmpty() ? null : admitFetched(fetched);
    if (target != null) {
      target.write(offset, bytes);
    }
  }

  /** Learns from a failed request, so that the next statement is not served what this one lost. */
  void failed(SkipstoneException failure) {
    CacheEntry known = entry;
    if (known == null) {
      return;
    }
    if (failure.code() == ErrorCode.ACCESS_DENIED) {
      admitted = null;
      known.removeReceipts(requests.store().credentials());
    } else if (failure.code() == ErrorCode.CORRUPT_FILE || failure.code() == ErrorCode.NOT_FOUND) {
      remove();
    }
  }

  void remove() {
    CacheEntry known = entry;
    entry = null;
    if (known != null) {
      known.remove();
    }
  }

  private @Nullable CacheEntry entryFor(FileInfo wanted) {
    CacheEntry known = entry;
    return known != null
            && known.is(
                wanted.size(), wanted.version().isEmpty() ? known.version() : wanted.version())
        ? known
        : null;
  }

  private synchronized @Nullable CacheEntry admitFetched(FileInfo fetched) {
    CacheEntry target = entryFor(fetched);
    if (target == null) {
      target =
          directory.add(
              requests.store().service(), path.toString(), fetched.size(), fetched.version());
      entry = target;
    }
    if (target != null && target != admitted) {
      target.addReceipt(requests.store().credentials(), fetched.modified());
      admitted = target;
    }
    return target;
  }

  private synchronized boolean admit(CacheEntry known, FileInfo wanted) {
    if (known == admitted || known != entry) {
      return known == entry;
    }
    String credentials = requests.store().credentials();
    // A log gives no version. Only its time tells the file from a later one of the same size.
    boolean isKnown =
        wanted.version().isEmpty()
            ? wanted.modified() > 0 && known.hasReceipt(credentials, wanted.modified())
            : known.hasReceipt(credentials, null);
    if (!isKnown) {
      if (!isCurrent(known)) {
        remove();
        return false;
      }
      known.addReceipt(credentials, wanted.modified());
    }
    admitted = known;
    return true;
  }

  /** Reads one byte. A HEAD would prove less: it succeeds without the right to decrypt. */
  private boolean isCurrent(CacheEntry known) {
    return requests.send(
        "read",
        path,
        isRepeat -> {
          ObjectStore.Body body = requests.store().get(path, new ByteRange(0, 1), "");
          if (body == null) {
            return false;
          }
          requests.receive(body, ByteBuffer.allocate((int) Math.min(1, body.objectSize())));
          return known.is(body.objectSize(), body.version());
        });
  }
}
