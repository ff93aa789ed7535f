package dev.skipstone.io.remote;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.disk.CacheDirectory;
import dev.skipstone.io.disk.CacheEntry;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What {@code cache_directory} holds, as far as a connection may see. No object is requested. */
public final class DiskTier {
  private DiskTier() {}

  /** The bytes held of each object that the connection may read, by path. */
  public static Map<String, Long> usage(Context context) {
    Map<String, Long> bytes = new TreeMap<>();
    CacheDirectory directory = CacheDirectory.open(context);
    if (directory != null) {
      readable(directory, context)
          .forEach(entry -> bytes.put(entry.path(), entry.held().rowCount()));
    }
    bytes.values().removeIf(held -> held == 0);
    return bytes;
  }

  /** Removes what a confined connection may read, and for any other connection everything. */
  public static void clear(Context context) {
    CacheDirectory directory = CacheDirectory.open(context);
    if (directory == null) {
      return;
    }
    Settings settings = context.settings();
    if (settings.get(Settings.ALLOWED_ROOTS).isEmpty() && !settings.get(Settings.READ_ONLY)) {
      directory.clear();
    } else {
      readable(directory, context).forEach(CacheEntry::remove);
    }
  }

  private static List<CacheEntry> readable(CacheDirectory directory, Context context) {
    return directory.entries().stream().filter(entry -> mayRead(entry, context)).toList();
  }

  /** Opening makes no request, but checks the roots and picks the credentials for the path. */
  private static boolean mayRead(CacheEntry entry, Context context) {
    context.checkCancelled();
    try (InputFile input =
        Storage.of(context).open(new FileInfo(entry.path(), entry.size(), 0, entry.version()))) {
      return input instanceof RemoteInputFile remote
          && entry.isOf(remote.store().service())
          && entry.wasReadWith(remote.store().credentials());
    } catch (SkipstoneException e) {
      return false;
    }
  }
}
