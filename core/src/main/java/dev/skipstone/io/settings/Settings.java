package dev.skipstone.io.settings;

import dev.skipstone.core.text.Spelling;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.settings.Setting.Access;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** An immutable set of setting values. */
public final class Settings {
  public static final Setting<Integer> THREADS =
      new Setting<>(
          "threads",
          "auto",
          SettingParsers::threads,
          Access.OPEN,
          "The most threads that one statement computes on; auto is one per core.");
  public static final Setting<Long> MEMORY_LIMIT =
      new Setting<>(
          "memory_limit",
          "auto",
          text -> text.equalsIgnoreCase("auto") ? Long.MAX_VALUE : SettingParsers.size(text),
          Access.OPEN,
          "The most memory that one statement retains; never more than half of the JVM's heap.");
  public static final Setting<Long> CACHE_SIZE =
      new Setting<>(
          "cache_size",
          "auto",
          SettingParsers::cacheSize,
          Access.OPEN,
          "The most memory that the runtime's cache of columns takes; 0 for no cache.");
  public static final Setting<String> CACHE_DIRECTORY =
      Setting.text(
          "cache_directory",
          Access.GUARDED,
          "A local directory that keeps what was fetched from object stores; if empty, none.");
  public static final Setting<Long> CACHE_DIRECTORY_SIZE =
      new Setting<>(
          "cache_directory_size",
          "10GB",
          SettingParsers::size,
          Access.GUARDED,
          "The most that cache_directory holds.");
  public static final Setting<ZoneId> TIME_ZONE =
      new Setting<>(
          "time_zone",
          "UTC",
          SettingParsers::zone,
          Access.OPEN,
          "The zone in which timestamps with a time zone are read and shown.");
  public static final Setting<Set<SkippingStage>> SKIPPING =
      new Setting<>(
          "skipping",
          "all",
          SettingParsers::stages,
          Access.OPEN,
          "The skipping stages to use: all, none or a list.");
  public static final Setting<String> INDEX_ROOT =
      new Setting<>(
          "index_root",
          "",
          text -> text,
          Access.OPEN,
          "Where indexes live; if empty, in _skipstone/ at each table's root.");
  public static final Setting<Long> TARGET_FILE_SIZE =
      new Setting<>(
          "target_file_size",
          "256MB",
          SettingParsers::size,
          Access.OPEN,
          "The size of the data files that writes and OPTIMIZE aim for.");
  public static final Setting<List<String>> ALLOWED_ROOTS =
      new Setting<>(
          "allowed_roots",
          "",
          SettingParsers::list,
          Access.GUARDED,
          "The only directories and URLs that statements may touch; if empty, any.");
  public static final Setting<Boolean> READ_ONLY =
      new Setting<>(
          "read_only",
          "false",
          SettingParsers::flag,
          Access.GUARDED,
          "Refuses every statement that writes a file.");

  public static final Setting<String> CATALOG =
      new Setting<>(
          "catalog",
          "",
          text -> text,
          Access.GUARDED,
          "The file in which named tables and views persist; only given when connecting.");
  public static final Setting<Boolean> ESCAPE_FORMULAS =
      new Setting<>(
          "escape_formulas",
          "true",
          SettingParsers::flag,
          Access.OPEN,
          "Whether CSV output puts an apostrophe before text that starts like a formula.");
  public static final Setting<Boolean> S3_SOLE_WRITER =
      new Setting<>(
          "s3_sole_writer",
          "false",
          SettingParsers::flag,
          Access.GUARDED,
          "Promises that no engine which commits without a condition, such as Spark, writes to a table at the same time.");

  private static final List<Setting<?>> CORE =
      List.of(
          THREADS,
          MEMORY_LIMIT,
          CACHE_SIZE,
          CACHE_DIRECTORY,
          CACHE_DIRECTORY_SIZE,
          TIME_ZONE,
          SKIPPING,
          INDEX_ROOT,
          TARGET_FILE_SIZE,
          ALLOWED_ROOTS,
          READ_ONLY,
          CATALOG,
          ESCAPE_FORMULAS,
          S3_SOLE_WRITER);
  private static final Settings DEFAULTS = new Settings(Map.of());

  private final Map<String, String> texts;
  private final Map<String, Object> parsed = new ConcurrentHashMap<>();

  private Settings(Map<String, String> texts) {
    this.texts = texts;
  }

  public static Settings defaults() {
    return DEFAULTS;
  }

  /** Every setting, including those of the stores on the class path. */
  public static List<Setting<?>> all() {
    final class Holder {
      static final List<SettingProvider> PROVIDERS =
          ServiceLoader.load(SettingProvider.class, SettingProvider.class.getClassLoader()).stream()
              .map(ServiceLoader.Provider::get)
              .toList();
    }
    return Stream.concat(
            CORE.stream(),
            Holder.PROVIDERS.stream().flatMap(provider -> provider.settings().stream()))
        .toList();
  }

  public static Setting<?> named(String name) {
    return find(CORE, name)
        .or(() -> find(all(), name))
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "There is no setting named %s.%s SHOW SETTINGS lists them.",
                    name, Spelling.suggest(name, all().stream().map(Setting::name).toList())));
  }

  private static Optional<Setting<?>> find(List<Setting<?>> settings, String name) {
    return settings.stream().filter(setting -> setting.name().equalsIgnoreCase(name)).findFirst();
  }

  /** A copy with one setting changed. Whether the caller may change it is not checked here. */
  public Settings with(String name, String text) {
    Setting<?> setting = named(name);
    Map<String, String> changed = new HashMap<>(texts);
    changed.put(setting.name(), text.strip());
    Settings result = new Settings(changed);
    try {
      result.get(setting);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot set %s to '%s': expected %s.",
          setting.name(), result.display(setting), e.getMessage());
    }
    return result;
  }

  public Settings with(Map<String, String> changes) {
    Settings changed = this;
    for (Map.Entry<String, String> change : changes.entrySet()) {
      changed = changed.with(change.getKey(), change.getValue());
    }
    return changed;
  }

  /** A copy in which one setting is as in {@code other}. */
  public Settings withValueOf(Setting<?> setting, Settings other) {
    return with(setting.name(), other.texts.getOrDefault(setting.name(), setting.defaultText()));
  }

  @SuppressWarnings("unchecked") // Each name's value came from that setting's own parser.
  public <T> T get(Setting<T> setting) {
    return (T)
        parsed.computeIfAbsent(
            setting.name(),
            name -> setting.parser().apply(texts.getOrDefault(name, setting.defaultText())));
  }

  /** The value as it may be shown. */
  public String display(Setting<?> setting) {
    String text = texts.getOrDefault(setting.name(), setting.defaultText());
    return setting.access() == Access.SECRET && !text.isEmpty() ? "(hidden)" : text;
  }

  public boolean skips(SkippingStage stage) {
    return get(SKIPPING).contains(stage);
  }
}
