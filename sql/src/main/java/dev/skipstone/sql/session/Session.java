package dev.skipstone.sql.session;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.settings.Setting;
import dev.skipstone.io.settings.Setting.Access;
import dev.skipstone.io.settings.Settings;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One connection's state. Thread-safe. */
public final class Session {
  private final Settings initial;
  private final Catalog catalog;
  private volatile Settings settings;

  public Session(Settings settings) {
    this.initial = settings;
    this.settings = settings;
    this.catalog = new Catalog(settings);
  }

  public Settings settings() {
    return settings;
  }

  public Catalog catalog() {
    return catalog;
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
    if (isConfined() && setting.access() != Access.OPEN && !tightens(setting, changed)) {
      throw ErrorCode.ACCESS_DENIED.error(
          "Cannot change %s: this connection is confined by allowed_roots or read_only, which can only be tightened. Open another connection.",
          setting.name());
    }
    settings = changed;
  }

  private boolean isConfined() {
    return settings.get(Settings.READ_ONLY) || !settings.get(Settings.ALLOWED_ROOTS).isEmpty();
  }

  private boolean tightens(Setting<?> setting, Settings changed) {
    if (Objects.equals(changed.get(setting), settings.get(setting))) {
      return setting.access() != Access.SECRET; // Or success would confirm a guess.
    }
    if (setting.equals(Settings.ALLOWED_ROOTS)) {
      List<String> roots = changed.get(Settings.ALLOWED_ROOTS);
      roots.forEach(new Context(settings).storage()::cacheScope); // Refuses what lies outside.
      return !roots.isEmpty();
    }
    return setting.equals(Settings.READ_ONLY) && changed.get(Settings.READ_ONLY);
  }
}
