package dev.skipstone.io.parquet.metadata;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.schema.LeafColumn;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.parquet.format.FileMetaData;
import org.jspecify.annotations.Nullable;

/** A file's bytes together with the footer that describes them. It is opened by its first read. */
public final class FileSource implements AutoCloseable {
  /** A parsed footer takes several times its stored size, so a small heap lowers the limit. */
  private static final long MAX_FOOTER_BYTES =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);

  private static final int MAGIC = 0x31524150; // "PAR1"
  private static final int ENCRYPTED_MAGIC = 0x45524150; // "PARE"
  private static final int TRAILER_BYTES = 8;
  private static final int LOCAL_TAIL_BYTES = 8 << 10;
  private static final int REMOTE_TAIL_BYTES = 128 << 10;

  private static final int MAX_JOINT_INDEX_BYTES = 2 << 20;

  /** All of a remote file's page indexes, as they are stored. */
  private record PageIndexes(byte[] bytes) implements Cacheable {
    @Override
    public long retainedBytes() {
      return bytes.length;
    }
  }

  private record Key(@Nullable FileInfo file, long footerChecksum, Object part) {}

  private final FileInfo info;
  private final Context context;
  private final Object cacheScope;
  private final boolean isRemote;
  private final Footer footer;
  private @Nullable InputFile input;

  /** What to open: for a remote file with a cached footer, the version that had it. */
  private FileInfo version;

  /** Whether the open file is known to be the one that the footer describes. */
  private boolean confirmed;

  /** The end of the file, if the footer was read from it. It holds all of a small file. */
  private byte[] tail = new byte[0];

  public FileSource(FileInfo info, Context context) {
    this.info = info;
    this.context = context;
    this.cacheScope = Storage.of(context).cacheScope(info.path());
    this.isRemote = Storage.of(context).isRemote(info.path());
    Footer known = context.cache().find(cacheScope, info, Footer.class);
    FileInfo seen = known == null ? null : known.seen;
    this.version = seen != null && isRemote() ? seen : info;
    try {
      this.footer = known != null ? known : loadFooter();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public String path() {
    return info.path();
  }

  public long size() {
    return info.size();
  }

  public Context context() {
    return context;
  }

  public Footer footer() {
    return footer;
  }

  public boolean isRemote() {
    return isRemote;
  }

  public Object cacheScope() {
    return cacheScope;
  }

  /**
   * The file as it is now, for whoever would use what was read of it earlier in place of reading
   * it. A local one is looked at, since a table's log does not show an overwrite.
   */
  public FileInfo current() {
    FileInfo seen = requireNonNull(footer.seen);
    FileInfo found = isRemote || tail.length > 0 ? seen : Storage.of(context).find(info.path());
    if (!seen.equals(found)) {
      confirm();
    }
    return found == null ? seen : found;
  }

  /** Metadata of this file, as it is now, from the cache. The key tells what within the file. */
  public <T extends Cacheable> T cached(Object key, Class<T> type, Supplier<T> load) {
    return cached(footer, key, type, load);
  }

  private <T extends Cacheable> T cached(Footer of, Object key, Class<T> type, Supplier<T> load) {
    return context.cache().get(cacheScope, new Key(of.seen, of.checksum, key), type, load);
  }

  public void prefetch(List<ByteRange> ranges) {
    if (tail.length < info.size()) {
      input().prefetch(ranges);
    }
  }

  public void read(long offset, byte[] into, int at, int length) {
    checkRange(offset, length);
    read(offset, ByteBuffer.wrap(into, at, length));
  }

  /** Fills the rest of a buffer. */
  public void read(long offset, ByteBuffer into) {
    checkRange(offset, into.remaining());
    long inTail = offset - (info.size() - tail.length);
    if (inTail >= 0) {
      into.put(tail, (int) inTail, into.remaining());
      return;
    }
    try {
      input().read(offset, into);
    } catch (SkipstoneException e) {
      if (e.code() == ErrorCode.CORRUPT_FILE) {
        context.cache().remove(cacheScope, info, Footer.class); // The file has changed.
      }
      throw e;
    }
    if (!confirmed) {
      confirm(); // After the read, which has pinned the file that the path stands for.
    }
  }

  /** Reads a structure whose place and size the file itself gave. */
  byte[] read(long offset, int length) {
    checkRange(offset, length);
    if (length > MAX_FOOTER_BYTES) {
      throw MalformedException.pastLimit(
          "it has %d MB of metadata in one piece, and the limit with this heap is %d MB",
          length >> 20, MAX_FOOTER_BYTES >> 20);
    }
    byte[] bytes = new byte[length];
    read(offset, bytes, 0, length);
    return bytes;
  }

  /** Reads a page index. For a remote file, one request brings those of all chunks. */
  byte[] readIndex(long offset, int length) {
    checkRange(offset, length);
    if (!isRemote() || !hasJointIndexes(footer)) {
      return read(offset, length);
    }
    int from = (int) (offset - footer.pageIndexes().offset());
    return Arrays.copyOfRange(pageIndexes(footer), from, from + length);
  }

  private boolean hasJointIndexes(Footer described) {
    ByteRange span = described.pageIndexes();
    return span.length() > 0 && span.length() <= MAX_JOINT_INDEX_BYTES && span.end() <= info.size();
  }

  private byte[] pageIndexes(Footer described) {
    ByteRange span = described.pageIndexes();
    return cached(
            described,
            PageIndexes.class,
            PageIndexes.class,
            () -> new PageIndexes(read(span.offset(), (int) span.length())))
        .bytes();
  }

  private void checkRange(long offset, int length) {
    if (offset < 0 || length < 0 || offset > info.size() - length) {
      throw new MalformedException(
          "it refers to %d bytes at byte %d, but the file has %d", length, offset, info.size());
    }
  }

  /** The error for damage in a leaf, at a place such as "page at byte 4". */
  public SkipstoneException damaged(LeafColumn leaf, String place, Exception cause) {
    return damaged("column '" + leaf.path() + "' of " + info.path() + " (" + place + ")", cause);
  }

  static SkipstoneException damaged(String what, Exception cause) {
    if (cause instanceof MalformedException refusal && refusal.isPastLimit()) {
      return ErrorCode.LIMIT_EXCEEDED.error(
          "Cannot read %s: %s. Leave it out of the query, or rewrite the file within the limit.",
          what, cause.getMessage());
    }
    return ErrorCode.CORRUPT_FILE
        .error(
            "Cannot read %s: %s. The file is damaged: restore it, or query a table version that lacks it.",
            what, cause.getMessage())
        .causedBy(cause);
  }

  private InputFile input() {
    if (input == null) {
      input = Storage.of(context).open(version);
    }
    return input;
  }

  /** Checks that the file still has this footer: a table's log does not show an overwrite. */
  private void confirm() {
    confirmed = true;
    FileInfo seen = footer.seen;
    if (seen != null && !isRemote() && !seen.equals(Storage.of(context).find(info.path()))) {
      Footer current = loadFooter();
      if (current.checksum != footer.checksum) {
        throw info.changed();
      }
    }
  }

  private Footer loadFooter() {
    confirmed = true;
    boolean remote = isRemote();
    FileInfo seen = remote ? null : Storage.of(context).find(info.path());
    if (seen != null && !info.admits(seen)) {
      throw info.changed();
    }
    try {
      tail = input().read(Math.max(0, info.size() - tailBytes(remote)), tailBytes(remote));
      Footer loaded = parseFooter();
      loaded.seen = remote ? input().info() : seen;
      if (remote
          && hasJointIndexes(loaded)
          && loaded.pageIndexes().offset() >= info.size() - tail.length) {
        pageIndexes(loaded); // They are at hand now, and would cost a later statement a request.
      }
      context.cache().put(cacheScope, info, Footer.class, loaded);
      return loaded;
    } catch (MalformedException e) {
      throw damaged(info.path() + " (footer)", e);
    }
  }

  private int tailBytes(boolean remote) {
    return (int) Math.max(0, Math.min(info.size(), remote ? REMOTE_TAIL_BYTES : LOCAL_TAIL_BYTES));
  }

  private Footer parseFooter() {
    int magic =
        tail.length < Integer.BYTES + TRAILER_BYTES
            ? 0
            : LittleEndian.getInt(tail, tail.length - Integer.BYTES);
    if (magic == ENCRYPTED_MAGIC) {
      throw encrypted();
    }
    if (magic != MAGIC) {
      throw new MalformedException("it does not end with PAR1, so it was cut or is not Parquet");
    }
    int length = LittleEndian.getInt(tail, tail.length - TRAILER_BYTES);
    byte[] bytes = read(info.size() - TRAILER_BYTES - length, length);
    FileMetaData stored = new FileMetaData();
    List<int[]> chunkStarts = Thrift.readFooter(stored, bytes);
    if (stored.isSetEncryption_algorithm()) {
      throw encrypted();
    }
    return new Footer(info.path(), bytes, stored, chunkStarts);
  }

  private SkipstoneException encrypted() {
    return ErrorCode.UNSUPPORTED.error(
        "Cannot read %s: Parquet encryption is not supported. Rewrite the file without it.",
        info.path());
  }

  @Override
  public void close() {
    if (input != null) {
      input.close();
      input = null;
    }
  }
}
