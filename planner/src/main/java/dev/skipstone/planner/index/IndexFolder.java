package dev.skipstone.planner.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.table.Snapshot;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one flat directory that holds a table's indexes, as listed at some moment.
 *
 * <pre>
 * ID.index               the definition
 * ID.UNIQUE.seg          an immutable segment
 * ID.UNIQUE.seg.retired  marks a segment as replaced; its age times the grace period
 * </pre>
 */
public final class IndexFolder implements Cacheable {
  public static final String DEFINITION = ".index";
  public static final String SEGMENT = ".seg";
  public static final String RETIRED = ".retired";

  /** How long queries reuse a listing that is costly to repeat. A stale one only skips less. */
  private static final long LISTING_NANOS = TimeUnit.SECONDS.toNanos(60);

  private static final int CHEAP_LISTING_FILES = 64;
  private static final Pattern SEGMENT_NAME =
      Pattern.compile("[^.]+\\.(\\p{XDigit}{12})\\p{XDigit}+\\.seg");

  private final String path;
  private final NavigableMap<String, FileInfo> files = new TreeMap<>();
  private final long listedNanos = System.nanoTime();

  private IndexFolder(String path, List<FileInfo> listed) {
    this.path = path;
    listed.forEach(file -> files.put(file.name(), file));
  }

  public String path() {
    return path;
  }

  public Collection<FileInfo> files() {
    return files.values();
  }

  public static String pathOf(Snapshot table, Context context) {
    String root = context.settings().get(Settings.INDEX_ROOT);
    String location = table.location();
    if (root.isEmpty()) {
      return location + "/_skipstone";
    }
    String name = location.substring(location.lastIndexOf('/') + 1).replaceAll("[^\\w-]", "_");
    return Storage.of(context).normalize(root)
        + "/"
        + name.substring(0, Math.min(64, name.length()))
        + "-"
        + digest(location);
  }

  /** Lists the folder now, which queries in this process then see. */
  public static IndexFolder list(Snapshot table, Context context) {
    String path = pathOf(table, context);
    return remember(new IndexFolder(path, Storage.of(context).list(path, "")), context);
  }

  /** The folder for a query. Indexes are optional, so one that cannot be listed counts as empty. */
  static IndexFolder forQuery(Snapshot table, Context context) {
    String path = table.location();
    try {
      path = pathOf(table, context);
      IndexFolder known =
          context.cache().find(Storage.of(context).cacheScope(path), path, IndexFolder.class);
      if (known != null
          && System.nanoTime() - known.listedNanos < LISTING_NANOS
          && (known.files.size() > CHEAP_LISTING_FILES || Storage.of(context).isRemote(path))) {
        return known;
      }
      return remember(new IndexFolder(path, listOrNothing(path, context)), context);
    } catch (SkipstoneException e) {
      context.checkCancelled();
      return new IndexFolder(path, List.of());
    }
  }

  /** Has the next query list the folder again. */
  void forget(Context context) {
    context.cache().remove(Storage.of(context).cacheScope(path), path, IndexFolder.class);
  }

  /** The segments of an index that are in use, oldest first. */
  public List<FileInfo> segments(String id) {
    if (file(id + DEFINITION) == null) {
      return List.of();
    }
    return filesOf(id).stream()
        .filter(file -> file.path().endsWith(SEGMENT) && file(file.name() + RETIRED) == null)
        .toList();
  }

  boolean hasAny(IndexKind kind) {
    String next = files.ceilingKey(kind.prefix());
    return next != null && next.startsWith(kind.prefix());
  }

  /** Every file of an index. */
  public Collection<FileInfo> filesOf(String id) {
    return files.subMap(id + '.', id + (char) ('.' + 1)).values();
  }

  public @Nullable FileInfo file(String name) {
    return files.get(name);
  }

  /** A path for a new segment, which sorts after those before it. */
  public static String newSegment(String path, String id) {
    return path
        + "/"
        + id
        + "."
        + HexFormat.of().toHexDigits(System.currentTimeMillis()).substring(4)
        + digest(UUID.randomUUID().toString())
        + SEGMENT;
  }

  /** When a segment was written, in milliseconds. A copy keeps its name, but not its time. */
  static long writtenAt(FileInfo segment) {
    Matcher name = SEGMENT_NAME.matcher(segment.name());
    return name.matches() ? Math.min(segment.modified(), Long.parseLong(name.group(1), 16)) : 0;
  }

  @Override
  public long retainedBytes() {
    return 200 + 300L * files.size();
  }

  static String digest(String text) {
    return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToLong(text.getBytes(UTF_8)));
  }

  private static List<FileInfo> listOrNothing(String path, Context context) {
    try {
      return Storage.of(context).list(path, "");
    } catch (SkipstoneException e) {
      if (e.code() != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      return List.of();
    }
  }

  private static IndexFolder remember(IndexFolder folder, Context context) {
    context
        .cache()
        .put(Storage.of(context).cacheScope(folder.path), folder.path, IndexFolder.class, folder);
    return folder;
  }
}
