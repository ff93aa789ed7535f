package dev.skipstone.io.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skipstone.core.zone.RowRanges;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the disk holds of one version of an object, and who has been shown to read it. Thread-safe.
 * TAG is a digest of the folder's name, the size and the version, so files of two versions never
 * mix, however processes race.
 *
 * <pre>
 * object              the size, the version and the path, a line each
 * TAG.OFFSET.LENGTH   an extent: a run of the object's bytes. Extents may overlap.
 * READER_MODIFIED     an empty receipt. READER is a salted digest of TAG and of credentials that
 *                     read this version, when a log or listing gave it the time MODIFIED.
 * </pre>
 */
public final class CacheEntry {
  /** After this long, the store is asked again: it may have withdrawn the access. */
  private static final Duration RECEIPT_LIFE = Duration.ofDays(1);

  private static final String HEADER = "object";
  private static final Pattern DESCRIPTION = Pattern.compile("(?s)(\\d{1,18})\n([^\n]+)\n(.+)");
  private static final Pattern EXTENT = Pattern.compile("(\\w{32})\\.(\\d{1,18})\\.(\\d{1,10})");

  private record Extent(Path file, long offset, long end) {}

  private final CacheDirectory directory;
  private final Path folder;
  private final String path;
  private final long size;
  private final String version;
  private final String tag;
  private final List<Extent> extents = new CopyOnWriteArrayList<>();
  private final Set<Path> receipts = ConcurrentHashMap.newKeySet();

  private CacheEntry(
      CacheDirectory directory, Path folder, String path, long size, String version) {
    this.directory = directory;
    this.folder = folder;
    this.path = path;
    this.size = size;
    this.version = version;
    this.tag = Digests.of(nameOf(folder), Long.toString(size), version);
  }

  static @Nullable CacheEntry load(CacheDirectory directory, Path folder) {
    byte[] header = PrivateFiles.isFolder(folder) ? Blocks.readSmall(folder.resolve(HEADER)) : null;
    Matcher lines = DESCRIPTION.matcher(header == null ? "" : new String(header, UTF_8));
    if (!lines.matches()) {
      return null;
    }
    CacheEntry entry =
        new CacheEntry(
            directory, folder, lines.group(3), Long.parseLong(lines.group(1)), lines.group(2));
    try {
      PrivateFiles.list(folder).forEach(entry::note);
      return entry;
    } catch (IOException e) {
      return null;
    }
  }

  static @Nullable CacheEntry create(
      CacheDirectory directory, Path folder, String path, long size, String version) {
    CacheEntry known = load(directory, folder);
    if (known != null && known.is(size, version)) {
      return known;
    }
    if (known != null) {
      known.remove();
    }
    byte[] header = (size + "\n" + version + "\n" + path).getBytes(UTF_8);
    return directory.publish(folder.resolve(HEADER), header, Sweep.footprint(1))
        ? new CacheEntry(directory, folder, path, size, version)
        : null;
  }

  static boolean isExtent(Path file) {
    return EXTENT.matcher(nameOf(file)).matches();
  }

  public String path() {
    return path;
  }

  public long size() {
    return size;
  }

  public String version() {
    return version;
  }

  /** Two services may both have a bucket and key of this name. */
  public boolean isOf(String service) {
    return nameOf(folder).equals(Digests.of(service, path));
  }

  public boolean is(long otherSize, String otherVersion) {
    return size == otherSize && version.equals(otherVersion);
  }

  /** The positions of the bytes that were on disk when the entry was found, or that it added. */
  public RowRanges held() {
    RowRanges.Builder held = new RowRanges.Builder();
    extents.stream()
        .sorted(Comparator.comparingLong(Extent::offset))
        .forEach(extent -> held.add(extent.offset, extent.end));
    return held.build();
  }

  /** Null if any of the bytes is missing or damaged. */
  public byte @Nullable [] read(long offset, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.position() < length) {
      long position = offset + bytes.position();
      Extent extent =
          extents.stream()
              .filter(held -> held.offset <= position && position < held.end)
              .max(Comparator.comparingLong(Extent::end))
              .orElse(null);
      if (extent == null) {
        return null;
      }
      bytes.limit((int) Math.min(length, extent.end - offset));
      try (FileChannel file = PrivateFiles.open(extent.file, READ)) {
        Blocks.read(file, extent.file, extent.end - extent.offset, position - extent.offset, bytes);
      } catch (IOException e) {
        extents.remove(extent);
        if (!Thread.currentThread().isInterrupted()) {
          PrivateFiles.remove(extent.file);
        }
        return null;
      }
      PrivateFiles.touch(extent.file);
    }
    return bytes.array();
  }

  public void write(long offset, byte[] bytes) {
    Path file = folder.resolve(tag + "." + offset + "." + bytes.length);
    if (bytes.length > 0 && directory.publish(file, bytes, 0)) {
      note(file);
    }
  }

  /** Whether these credentials have ever been shown to read this version. */
  public boolean wasReadWith(String credentials) {
    return !receiptsOf(credentials).isEmpty();
  }

  /**
   * Whether these credentials have lately been shown to read this version.
   *
   * @param modified unless null, it must then have been asked for with this time
   */
  public boolean hasReceipt(String credentials, @Nullable Long modified) {
    return receiptsOf(credentials).stream()
        .anyMatch(
            receipt ->
                (modified == null || nameOf(receipt).endsWith("_" + modified)) && isFresh(receipt));
  }

  /** Records that the store has just given this version to these credentials. */
  public void addReceipt(String credentials, long modified) {
    Path receipt = folder.resolve(reader(credentials) + modified);
    // Rotating credentials would otherwise pile up receipts.
    receipts.removeIf(other -> !isFresh(other) && PrivateFiles.remove(other));
    try {
      PrivateFiles.open(receipt, CREATE, WRITE).close();
      PrivateFiles.touch(receipt);
      receipts.add(receipt);
    } catch (IOException e) {
      // The next statement asks the store again.
    }
  }

  public void removeReceipts(String credentials) {
    for (Path receipt : receiptsOf(credentials)) {
      receipts.remove(receipt);
      PrivateFiles.remove(receipt);
    }
  }

  public void remove() {
    extents.clear();
    receipts.clear();
    PrivateFiles.remove(folder);
  }

  private void note(Path file) {
    Matcher name = EXTENT.matcher(nameOf(file));
    if (name.matches() && name.group(1).equals(tag)) {
      long offset = Long.parseLong(name.group(2));
      extents.add(new Extent(file, offset, offset + Long.parseLong(name.group(3))));
    } else if (nameOf(file).contains("_")) {
      receipts.add(file);
    }
  }

  private List<Path> receiptsOf(String credentials) {
    String reader = reader(credentials);
    return receipts.stream().filter(receipt -> nameOf(receipt).startsWith(reader)).toList();
  }

  private String reader(String credentials) {
    return directory.saltedDigest(tag, credentials) + "_";
  }

  private static boolean isFresh(Path receipt) {
    try {
      BasicFileAttributes found = PrivateFiles.attributes(receipt);
      return found != null
          && Duration.between(found.lastModifiedTime().toInstant(), Instant.now())
                  .abs()
                  .compareTo(RECEIPT_LIFE)
              < 0;
    } catch (IOException e) {
      return false;
    }
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
