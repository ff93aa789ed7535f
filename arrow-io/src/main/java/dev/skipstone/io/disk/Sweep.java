package dev.skipstone.io.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Counts what the folder holds, and evicts from it. The caller holds the {@link Ledger}. */
final class Sweep {
  private static final long DISK_BLOCK = 4096;

  /** The salt, the ledger and the folders around the entries. */
  private static final long FIXED_BYTES = 8 * DISK_BLOCK;

  private static final Duration IN_USE = Duration.ofHours(1);
  private static final Duration ABANDONED = Duration.ofMinutes(10);

  /** An entry's folder, which goes with the last of its extents. */
  private static final class Folder {
    final Path path;
    long ownBytes = DISK_BLOCK;
    int extents;

    Folder(Path path) {
      this.path = path;
    }
  }

  private record Extent(Folder folder, Path path, long bytes, Instant used) {}

  private final List<Extent> extents = new ArrayList<>();
  private final Instant now = Instant.now();
  private long total;

  Sweep(Path incoming, Path objects) throws IOException {
    // In this order, a file that is published meanwhile is counted twice rather than missed.
    total = FIXED_BYTES + removeAbandoned(incoming);
    for (Path entry : PrivateFiles.list(objects)) {
      count(new Folder(entry));
    }
  }

  /** What a file of this length takes on a disk. */
  static long footprint(long length) {
    return (length + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
  }

  /** Removes the files that killed processes were writing, and gives the bytes of the others. */
  static long removeAbandoned(Path incoming) throws IOException {
    long bytes = 0;
    for (Path file : PrivateFiles.list(incoming)) {
      BasicFileAttributes found = PrivateFiles.attributes(file);
      if (found != null && !(isAbandoned(found) && PrivateFiles.remove(file))) {
        bytes += footprint(found.size());
      }
    }
    return bytes;
  }

  long total() {
    return total;
  }

  /**
   * Evicts down to {@code target}, least recently used first. So that a large scan pushes out
   * neither its own start nor what others use, it spares all that was used since the statement
   * {@code started}, and up to {@code reserve} bytes of what was used in the last hour.
   */
  void evict(long target, Instant started, long reserve) {
    extents.removeIf(extent -> !extent.used.isBefore(started));
    extents.sort(Comparator.comparing(Extent::used));
    long newer = extents.stream().mapToLong(Extent::bytes).sum();
    for (Extent extent : extents) {
      if (total <= target || (newer <= reserve && extent.used.isAfter(now.minus(IN_USE)))) {
        return;
      }
      newer -= extent.bytes;
      if (PrivateFiles.remove(extent.path)) {
        total -= extent.bytes;
        if (--extent.folder.extents == 0 && PrivateFiles.remove(extent.folder.path)) {
          total -= extent.folder.ownBytes;
        }
      }
    }
  }

  private void count(Folder folder) throws IOException {
    BasicFileAttributes own = PrivateFiles.attributes(folder.path);
    long bytes = 0;
    for (Path file : PrivateFiles.list(folder.path)) {
      BasicFileAttributes found = PrivateFiles.attributes(file);
      if (found != null && CacheEntry.isExtent(file)) {
        Instant used = found.lastModifiedTime().toInstant();
        // A time far ahead comes from a wrong clock, and must not keep a file for good.
        Extent extent =
            new Extent(
                folder,
                file,
                footprint(found.size()),
                used.isAfter(now.plus(IN_USE)) ? Instant.EPOCH : used);
        extents.add(extent);
        folder.extents++;
        bytes += extent.bytes;
      } else if (found != null) {
        folder.ownBytes += footprint(found.size());
      }
    }
    if (own != null
        && !(folder.extents == 0 && isAbandoned(own) && PrivateFiles.remove(folder.path))) {
      total += bytes + folder.ownBytes;
    }
  }

  private static boolean isAbandoned(BasicFileAttributes file) {
    return file.lastModifiedTime().toInstant().isBefore(Instant.now().minus(ABANDONED));
  }
}
