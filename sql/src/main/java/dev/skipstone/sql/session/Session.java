package dev.skipstone.sql.session;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.settings.Setting;
import dev.skipstone.io.settings.Setting.Access;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.Storage;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One connection's state. Thread-safe. */
public final class Session {
  private final Settings initial;
  private final Catalog catalog;
  private final NamedMetadata metadata;
  private final boolean isFork;
  private volatile Settings settings;

  public Session(Settings settings) {
    this(settings, new Catalog(settings, isConfined(settings)), false);
  }

  private Session(Settings settings, Catalog catalog, boolean isFork) {
    this.initial = settings;
    this.settings = settings;
    this.catalog = catalog;
    this.metadata = new NamedMetadata(catalog);
    this.isFork = isFork;
  }

  /** A copy that may use no more memory or threads than this one does now. */
  public Session fork() {
    return new Session(settings.with(Settings.CATALOG.name(), ""), new Catalog(catalog), true);
  }

  public Settings settings() {
    return settings;
  }

  public Catalog catalog() {
    return catalog;
  }

  public NamedMetadata metadata() {
    return metadata;
  }

  /** Whether it may empty what other connections of its runtime have cached. */
  public boolean speaksForRuntime() {
    return !isFork && !isConfined(settings);
  }

  /** Changes a setting as SQL may; without a value, to what the connection was opened with. */
  public synchronized void assign(String name, @Nullable String value) {
    Setting<?> setting = Settings.named(name);
    if (setting.equals(Settings.CATALOG)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot change catalog on an open connection. Give it when you connect, or as --catalog.");
    }
    Settings changed =
        value == null ? settings.withValueOf(setting, initial) : settings.with(name, value);
    if (isConfined(settings) && setting.access() != Access.OPEN && !tightens(setting, changed)) {
      throw ErrorCode.ACCESS_DENIED.error(
          "Cannot change %s: this connection is confined by allowed_roots or read_only, which can only be tightened. Open another connection.",
          setting.name());
    }
    if (exceedsAllowance(Settings.MEMORY_LIMIT, changed)
        || exceedsAllowance(Settings.CACHE_SIZE, changed)
        || exceedsAllowance(Settings.THREADS, changed)) {
      throw ErrorCode.ACCESS_DENIED.error(
          "Cannot raise %s above %s, which this connection was given. Ask whoever runs it for more.",
          setting.name(), initial.display(setting));
    }
    settings = changed;
  }

  /**
   * A fork is held to what it got, and a connection that was opened confined to what it was told.
   */
  private <T extends Comparable<T>> boolean exceedsAllowance(
      Setting<T> resource, Settings changed) {
    boolean isHeld =
        isFork
            || (isConfined(initial) && !initial.display(resource).equals(resource.defaultText()));
    return isHeld && changed.get(resource).compareTo(initial.get(resource)) > 0;
  }

  private static boolean isConfined(Settings settings) {
    return settings.get(Settings.READ_ONLY) || !settings.get(Settings.ALLOWED_ROOTS).isEmpty();
  }

  private boolean tightens(Setting<?> setting, Settings changed) {
    if (Objects.equals(changed.get(setting), settings.get(setting))) {
      return setting.access() != Access.SECRET; // Or success would confirm a guess.
    }
    if (setting.equals(Settings.ALLOWED_ROOTS)) {
      List<String> roots = changed.get(Settings.ALLOWED_ROOTS);
      roots.forEach(Storage.of(new Context(settings))::cacheScope); // Refuses what lies outside.
      return !roots.isEmpty();
    }
    return setting.equals(Settings.READ_ONLY) && changed.get(Settings.READ_ONLY);
  }
}
