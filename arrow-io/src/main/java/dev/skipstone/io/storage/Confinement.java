package dev.skipstone.io.storage;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.disk.CacheDirectory;
import dev.skipstone.io.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Enforces the settings {@code allowed_roots} and {@code read_only}. */
final class Confinement {
  private final List<String> roots;
  private final boolean isReadOnly;
  private final Function<String, @Nullable String> resolver;

  /** The resolved roots, each with a last slash. */
  private volatile @Nullable List<String> prefixes;

  /** {@code resolver} gives a path's one true spelling, or null if a link in it leads nowhere. */
  Confinement(Settings settings, Function<String, @Nullable String> resolver) {
    this.roots = settings.get(Settings.ALLOWED_ROOTS);
    this.isReadOnly = settings.get(Settings.READ_ONLY);
    this.resolver = resolver;
  }

  /** An entry of the cache may draw on more files than one, as a snapshot does on sidecars. */
  Object narrow(Object cacheScope) {
    return roots.isEmpty() ? cacheScope : List.of(cacheScope, prefixes());
  }

  void checkWriting(String path) {
    if (isReadOnly) {
      throw ErrorCode.READ_ONLY.error(
          "Cannot write %s: this connection is read-only. Open one without read_only.", path);
    }
  }

  /** The error names {@code what}, which must reveal nothing outside the allowed roots. */
  void check(String path, String what) {
    if (roots.isEmpty()) {
      return;
    }
    String real = resolver.apply(path);
    if (real == null || prefixes().stream().noneMatch((real + "/")::startsWith)) {
      throw ErrorCode.ACCESS_DENIED.error(
          "Cannot use %s: it is outside this connection's allowed_roots (%s).",
          what, String.join(", ", roots));
    }
    // A cache directory within a root has copies of objects from outside it.
    if (real.toLowerCase(Locale.ROOT).contains("/" + CacheDirectory.FOLDER_PREFIX)) {
      throw ErrorCode.ACCESS_DENIED.error(
          "Cannot use %s: the files of a cache_directory are closed to a connection with allowed_roots. Name a path outside it.",
          what);
    }
  }

  private List<String> prefixes() {
    List<String> known = prefixes;
    if (known == null) {
      known =
          roots.stream()
              .map(resolver)
              .filter(Objects::nonNull)
              .map(root -> root.endsWith("/") ? root : root + "/")
              .toList();
      prefixes = known;
    }
    return known;
  }
}
