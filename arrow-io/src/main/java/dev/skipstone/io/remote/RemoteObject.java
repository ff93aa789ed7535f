package dev.skipstone.io.remote;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.IoTasks;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.disk.CacheDirectory;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads of one object, planned for latency: near ranges are merged, huge ones split, and all are
 * fetched side by side as far as memory allows. Every request is pinned to one version.
 */
final class RemoteObject {
  /** Fetching this much more takes less time than a round trip. */
  private static final long LARGEST_GAP = 192 << 10;

  private static final long LARGEST_REQUEST = 4 << 20;
  private static final int FEW_REQUESTS = 4;

  private final ObjectPath path;
  private final Requests requests;
  private final @Nullable DiskCopy copy;
  private final Reservation memory;
  private final TreeMap<Long, Piece> pieces = new TreeMap<>();
  private volatile FileInfo info;
  private long heldBytes;
  private int handles = 1;

  /** A planned request. One that memory had no room for starts only when it is read. */
  private static final class Piece {
    final ByteRange range;
    @Nullable CompletableFuture<byte[]> bytes;
    boolean isHeld;

    Piece(ByteRange range) {
      this.range = range;
    }
  }

  RemoteObject(FileInfo info, Requests requests, @Nullable CacheDirectory disk) {
    this.info = info;
    this.path = ObjectPath.parse(info.path());
    this.requests = requests;
    this.copy = disk == null ? null : new DiskCopy(disk, path, requests);
    this.memory = new Reservation(requests.context().memory(), "reading ahead");
  }

  ObjectStore store() {
    return requests.store();
  }

  /** After the first read, it has the version that was read. */
  FileInfo info() {
    return info;
  }

  /** Adds a handle, unless the last one has closed or the caller means another version. */
  synchronized boolean share(FileInfo wanted) {
    if (info.version().isEmpty() && wanted.size() == info.size()) {
      info = new FileInfo(info.path(), info.size(), info.modified(), wanted.version());
    }
    boolean isSame = handles > 0 && wanted.admits(info);
    handles += isSame ? 1 : 0;
    return isSame;
  }

  /** Takes a handle away; true if it was the last. */
  synchronized boolean release() {
    if (--handles > 0) {
      return false;
    }
    pieces.values().stream()
        .map(piece -> piece.bytes)
        .filter(Objects::nonNull)
        .forEach(bytes -> bytes.cancel(false));
    pieces.clear();
    memory.close();
    return true;
  }

  synchronized InputFile.Prefetch prefetch(List<ByteRange> ranges) {
    List<Piece> added = plan(ranges);
    for (Piece piece : added) {
      if (memory.tryResize(heldBytes + piece.range.length())) {
        heldBytes += piece.range.length();
        piece.isHeld = true;
        start(piece);
      }
    }
    List<CompletableFuture<byte[]>> started =
        added.stream().map(piece -> piece.bytes).filter(Objects::nonNull).toList();
    return new InputFile.Prefetch() {
      @Override
      public void await() {
        started.forEach(bytes -> IoTasks.await(bytes, requests.context()));
      }

      @Override
      public void drop() {
        forget(added);
      }
    };
  }

  /** The pieces stay planned, so a late reader of one merely fetches it again. */
  private synchronized void forget(List<Piece> dropped) {
    for (Piece piece : dropped) {
      heldBytes -= piece.isHeld ? piece.range.length() : 0;
      piece.isHeld = false;
      piece.bytes = null;
    }
    memory.resize(handles == 0 ? 0 : heldBytes);
  }

  void read(long offset, ByteBuffer into) {
    if (offset < 0 || offset + into.remaining() > info.size()) {
      throw path.changed();
    }
    synchronized (this) {
      plan(List.of(new ByteRange(offset, into.remaining()))).forEach(this::start);
    }
    for (long position = offset; into.hasRemaining(); ) {
      Piece piece;
      Future<byte[]> bytes;
      synchronized (this) {
        piece = requireNonNull(pieces.floorEntry(position)).getValue();
        start(piece);
        bytes = requireNonNull(piece.bytes);
        // A piece that is outside the memory budget is freed once it has been read.
        if (!piece.isHeld
            && position + into.remaining() >= piece.range.end()
            && info.size() > LARGEST_GAP) {
          piece.bytes = null;
        }
      }
      int length = (int) Math.min(into.remaining(), piece.range.end() - position);
      into.put(
          IoTasks.await(bytes, requests.context()),
          (int) (position - piece.range.offset()),
          length);
      position += length;
    }
  }

  /**
   * Adds pieces for whatever of the ranges no piece has yet. A small object is one piece. What the
   * disk holds gets pieces of its own, so that only the rest is merged into requests.
   */
  private List<Piece> plan(List<ByteRange> ranges) {
    RowRanges.Builder builder = new RowRanges.Builder();
    for (ByteRange range :
        info.size() <= LARGEST_GAP
            ? List.of(new ByteRange(0, info.size()))
            : ranges.stream().sorted(Comparator.comparingLong(ByteRange::offset)).toList()) {
      builder.add(Math.max(0, range.offset()), Math.min(info.size(), range.end()));
    }
    RowRanges wanted = builder.build();
    List<Piece> added = new ArrayList<>();
    if (copy == null) {
      cover(withoutSmallGaps(wanted), added);
    } else {
      cover(withoutSmallGaps(wanted.intersect(copy.held(info).complement())), added);
      cover(wanted, added);
    }
    return added;
  }

  private static RowRanges withoutSmallGaps(RowRanges ranges) {
    long widest = widestGapToFetch(ranges);
    RowRanges.Builder merged = new RowRanges.Builder();
    for (int i = 0; i < ranges.rangeCount(); i++) {
      boolean isNear = i > 0 && ranges.start(i) - ranges.end(i - 1) <= widest;
      merged.add(isNear ? ranges.end(i - 1) : ranges.start(i), ranges.end(i));
    }
    return merged.build();
  }

  /** More than usual if that leaves few requests for few more bytes, as in a wide row's pages. */
  private static long widestGapToFetch(RowRanges ranges) {
    long[] gaps =
        IntStream.range(1, ranges.rangeCount())
            .mapToLong(i -> ranges.start(i) - ranges.end(i - 1))
            .filter(gap -> gap > LARGEST_GAP)
            .sorted()
            .toArray();
    int surplus = gaps.length + 1 - FEW_REQUESTS;
    if (surplus <= 0) {
      return LARGEST_GAP;
    }
    long usual = ranges.end(ranges.rangeCount() - 1) - ranges.start(0) - Arrays.stream(gaps).sum();
    long more = Arrays.stream(gaps, 0, surplus).sum();
    return more <= Math.min(usual, LARGEST_REQUEST) ? gaps[surplus - 1] : LARGEST_GAP;
  }

  private void cover(RowRanges merged, List<Piece> added) {
    for (int i = 0; i < merged.rangeCount(); i++) {
      for (long position = merged.start(i); position < merged.end(i); ) {
        Map.Entry<Long, Piece> before = pieces.floorEntry(position);
        if (before != null && before.getValue().range.end() > position) {
          position = before.getValue().range.end();
          continue;
        }
        long end =
            Math.min(
                merged.end(i),
                Objects.requireNonNullElse(pieces.higherKey(position), Long.MAX_VALUE));
        long parts = (end - position + LARGEST_REQUEST - 1) / LARGEST_REQUEST;
        Piece piece = new Piece(new ByteRange(position, (end - position) / parts));
        pieces.put(position, piece);
        added.add(piece);
      }
    }
  }

  private void start(Piece piece) {
    if (piece.bytes == null) {
      piece.bytes =
          CompletableFuture.supplyAsync(
              () -> load(piece.range), requests.context().threads().requests());
    }
  }

  /** Bytes are on disk before anybody reads them, so a process may exit right after its query. */
  private byte[] load(ByteRange range) {
    if (copy == null) {
      return download(range);
    }
    try {
      DiskCopy.Hit hit = copy.read(info, range);
      if (hit != null && pin(hit.objectSize(), hit.version())) {
        return hit.bytes();
      }
      byte[] bytes = download(range);
      copy.keep(info, range.offset(), bytes);
      return bytes;
    } catch (SkipstoneException e) {
      copy.failed(e);
      throw e;
    }
  }

  private byte[] download(ByteRange range) {
    ByteBuffer bytes = ByteBuffer.allocate((int) range.length());
    return requests.send(
        "read",
        path,
        isRepeat -> {
          ObjectStore.Body body =
              requests
                  .store()
                  .get(
                      path,
                      new ByteRange(range.offset() + bytes.position(), bytes.remaining()),
                      info.version());
          if (body == null) {
            throw ErrorCode.NOT_FOUND.error(
                "Cannot read %s: there is no such object. Check the path; if a table lists the file, it was deleted, perhaps by VACUUM.",
                path);
          }
          if (!pin(body.objectSize(), body.version())) {
            body.abort().run();
            throw path.changed();
          }
          requests.receive(body, bytes);
          return bytes.array();
        });
  }

  /** A log gives no version, so the first response decides which one all others must have. */
  private synchronized boolean pin(long size, String version) {
    if (info.version().isEmpty()) {
      info = new FileInfo(info.path(), info.size(), info.modified(), version);
    }
    return size == info.size() && version.equals(info.version());
  }
}
