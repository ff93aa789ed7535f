package dev.skipstone.io.storage;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.Grant;
import dev.skipstone.io.ErrorCode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends each path to the store of its scheme, after checking the connection's confinement. */
final class RoutingStorage implements Storage {
  private final Confinement confinement;
  private final Context context;
  private final LocalStorage local;

  /** By scheme, and by the settings that a grant replaces. */
  private final Map<Map.Entry<String, Map<String, String>>, Storage> remote =
      new ConcurrentHashMap<>();

  RoutingStorage(Context context) {
    this.confinement = new Confinement(context.settings(), this::resolved);
    this.context = context;
    this.local = new LocalStorage(context, confinement);
  }

  @Override
  public String normalize(String path) {
    return storeOf(path).normalize(path);
  }

  @Override
  public boolean isRemote(String path) {
    return storeOf(path).isRemote(path);
  }

  @Override
  public Object cacheScope(String path) {
    Object own = readable(path).cacheScope(path);
    return confinement.narrow(Objects.requireNonNullElse(context.grantFor(path), own));
  }

  @Override
  public @Nullable FileInfo find(String path) {
    return readable(path).find(path);
  }

  @Override
  public long directoryModified(String directory) {
    return readable(directory).directoryModified(directory);
  }

  @Override
  public List<FileInfo> list(String directory, String from) {
    return readable(directory).list(directory, from);
  }

  @Override
  public List<FileInfo> listNamed(String directory, Predicate<String> isWanted) {
    return readable(directory).listNamed(directory, isWanted);
  }

  @Override
  public List<FileInfo> walk(String directory) {
    return readable(directory).walk(directory);
  }

  @Override
  public InputFile open(FileInfo file) {
    return readable(file.path()).open(file);
  }

  @Override
  public byte @Nullable [] readAll(String path) {
    return readable(path).readAll(path);
  }

  @Override
  public byte @Nullable [] readPart(String path, ByteRange range) {
    return readable(path).readPart(path, range);
  }

  @Override
  public byte @Nullable [] readImmutable(String path, @Nullable ByteRange range) {
    return readable(path).readImmutable(path, range);
  }

  @Override
  public OutputFile create(String path, boolean overwrite) {
    return writable(path).create(path, overwrite);
  }

  @Override
  public void delete(String path) {
    writable(path).delete(path);
  }

  private Storage writable(String path) {
    confinement.checkWriting(path);
    Storage store = readable(path);
    if (!store.isRemote(path)) {
      // A write replaces a link rather than following it, and starts as a file beside its target.
      confinement.check(local.normalize(path) + "/..", path);
    }
    return store;
  }

  private Storage readable(String path) {
    confinement.check(path, path);
    return storeOf(path);
  }

  private @Nullable String resolved(String path) {
    return isRemote(path) ? normalize(path) : LocalStorage.realPath(path);
  }

  private Storage storeOf(String path) {
    int end = path.startsWith("/") ? -1 : path.indexOf("://");
    if (end < 0 || path.startsWith("file:")) {
      return local;
    }
    String scheme = path.substring(0, end).toLowerCase(Locale.ROOT);
    Grant grant = context.grantFor(path);
    return remote.computeIfAbsent(
        Map.entry(scheme, grant == null ? Map.of() : grant.settings(context)),
        key ->
            StorageProvider.installed().stream()
                .filter(provider -> provider.schemes().contains(scheme))
                .findFirst()
                .orElseThrow(
                    () ->
                        ErrorCode.UNSUPPORTED.error(
                            "Cannot open a %s:// path: no store on the class path serves that scheme. Check the spelling, or add the store's module.",
                            scheme))
                .open(grant == null ? context : context.with(key.getValue())));
  }
}
