package dev.skipstone.io.remote;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.disk.CacheDirectory;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.storage.Storage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@link Storage} on any {@link ObjectStore}, for one statement. */
public final class RemoteStorage implements Storage {
  private static final Pattern UUID_IN_NAME = Pattern.compile("(?:-\\p{XDigit}{4}){3}-[^/]*$");

  /** Stands for the time of a file that is known by its unique name alone. */
  private static final long WRITTEN_ONCE = 1;

  private final Requests requests;
  private final @Nullable CacheDirectory disk;

  /** Handles on one object share what was fetched, so one thread can fetch ahead for another. */
  private final Map<String, RemoteObject> open = new ConcurrentHashMap<>();

  public RemoteStorage(ObjectStore store, Context context) {
    this.requests = new Requests(store, context);
    this.disk = CacheDirectory.open(context);
  }

  @Override
  public String normalize(String path) {
    return ObjectPath.parse(path).toString();
  }

  @Override
  public boolean isRemote(String path) {
    return true;
  }

  @Override
  public Object cacheScope(String path) {
    return requests.store().identity();
  }

  @Override
  public @Nullable FileInfo find(String path) {
    ObjectPath object = ObjectPath.parse(path);
    ObjectStore.Stored stored = object.key().isEmpty() ? null : requests.head(object);
    return stored == null ? null : stored.info();
  }

  @Override
  public List<FileInfo> list(String directory, String from) {
    return list(ObjectPath.parse(directory), from, false);
  }

  @Override
  public List<FileInfo> walk(String directory) {
    return list(ObjectPath.parse(directory), "", true);
  }

  @Override
  public InputFile open(FileInfo file) {
    RemoteObject object =
        open.compute(
            file.path(),
            (path, shared) ->
                shared != null && shared.share(file)
                    ? shared
                    : new RemoteObject(file, requests, disk));
    return new RemoteInputFile(object, () -> open.remove(file.path(), object));
  }

  @Override
  public byte @Nullable [] readAll(String path) {
    return read(path, null, null);
  }

  @Override
  public byte @Nullable [] readPart(String path, ByteRange range) {
    return read(path, range, null);
  }

  /** A name without a UUID may come again, in a table that is dropped and written anew. */
  @Override
  public byte @Nullable [] readImmutable(String path, @Nullable ByteRange range) {
    if (disk == null || !UUID_IN_NAME.matcher(path).find()) {
      return read(path, range, null);
    }
    DiskCopy copy = new DiskCopy(disk, ObjectPath.parse(path), requests);
    long size = copy.objectSize();
    long length = lengthWithin(size, range);
    try {
      DiskCopy.Hit hit =
          length <= 0
              ? null
              : copy.read(
                  new FileInfo(path, size, WRITTEN_ONCE, ""),
                  new ByteRange(startOf(range), Storage.arrayLength(path, length)));
      return hit != null ? hit.bytes() : read(path, range, copy);
    } catch (SkipstoneException e) {
      copy.failed(e);
      throw e;
    }
  }

  private static long startOf(@Nullable ByteRange range) {
    return range == null ? 0 : range.offset();
  }

  private static long lengthWithin(long size, @Nullable ByteRange range) {
    return range == null ? size : Math.max(0, Math.min(range.length(), size - range.offset()));
  }

  private byte @Nullable [] read(String path, @Nullable ByteRange range, @Nullable DiskCopy copy) {
    ObjectPath object = ObjectPath.parse(path);
    return requests
        .<Optional<byte[]>>send(
            "read",
            object,
            isRepeat -> {
              ObjectStore.Body body = requests.store().get(object, range, "");
              if (body == null) {
                return Optional.empty();
              }
              long length = lengthWithin(body.objectSize(), range);
              ByteBuffer bytes;
              try {
                bytes = ByteBuffer.allocate(Storage.arrayLength(path, length));
              } catch (SkipstoneException e) {
                body.abort().run();
                throw e;
              }
              requests.receive(body, bytes);
              if (copy != null) {
                copy.keep(
                    new FileInfo(path, body.objectSize(), WRITTEN_ONCE, body.version()),
                    startOf(range),
                    bytes.array());
              }
              return Optional.of(bytes.array());
            })
        .orElse(null);
  }

  @Override
  public OutputFile create(String path, boolean overwrite) {
    ObjectPath object = ObjectPath.parse(path);
    if (!overwrite) {
      ConditionProbe.require(object, requests);
    }
    removeFromDisk(object);
    return new RemoteOutputFile(
        new ObjectStore.Target(object, overwrite, UUID.randomUUID().toString()), requests);
  }

  @Override
  public void delete(String path) {
    ObjectPath object = ObjectPath.parse(path);
    requests.send(
        "delete",
        object,
        isRepeat -> {
          requests.store().delete(object);
          return true;
        });
    removeFromDisk(object);
  }

  private void removeFromDisk(ObjectPath object) {
    if (disk != null) {
      new DiskCopy(disk, object, requests).remove();
    }
  }

  private List<FileInfo> list(ObjectPath directory, String from, boolean recursive) {
    // Stores list from after a name, so ask from just before the first one wanted.
    String after =
        from.isEmpty() ? "" : from.substring(0, from.offsetByCodePoints(from.length(), -1));
    List<FileInfo> files = new ArrayList<>();
    String token = null;
    do {
      requests.context().checkCancelled();
      String current = token;
      ObjectStore.Page page =
          requests.send(
              "list",
              directory,
              isRepeat -> requests.store().list(directory, after, recursive, current));
      page.files().stream()
          .filter(file -> !file.name().isEmpty() && file.name().compareTo(from) >= 0)
          .forEach(files::add);
      token = page.next();
    } while (token != null);
    files.sort(Comparator.comparing(FileInfo::path));
    return files;
  }
}
