package dev.skipstone.sigma.mapping;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.sigma.rule.Condition;
import dev.skipstone.sigma.rule.Searches;
import dev.skipstone.sigma.yaml.RuleException;
import dev.skipstone.sigma.yaml.SourceLine;
import dev.skipstone.sigma.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How rules apply to one kind of table.
 *
 * @param isStrict whether a column that the table lacks makes a rule unevaluable, and is not null
 * @param time the columns that may hold an event's time, in order of preference
 * @param timeUnit what a time that is a number counts since 1970
 * @param signature a search of its fields that holds for events of its kind, and for no others
 */
public record Mapping(
    String name,
    boolean isStrict,
    List<String> time,
    @Nullable String timeUnit,
    Condition signature,
    FieldSources fields,
    List<LogSource> logSources,
    Map<String, LogSource> products,
    Map<String, List<String>> placeholders) {
  public static final String OCSF = "ocsf";

  /** Those for logs as their sources write them. Each tells its own events from all others. */
  public static final List<String> RAW =
      List.of("windows", "cloudtrail", "zeek", "okta", "entra", "auditd");

  public static final List<String> RECOGNISED =
      Stream.concat(Stream.of(OCSF), RAW.stream()).toList();

  public static final List<String> BUILT_IN =
      Stream.concat(RECOGNISED.stream(), Stream.of("none")).toList();

  private static final Map<String, Mapping> READ = new ConcurrentHashMap<>();

  /**
   * For a table in which these signatures were met. If one is of raw logs it is all of {@link
   * #RAW}, since the table may hold the others too.
   */
  public static @Nullable Mapping recognised(List<String> names) {
    List<Mapping> seen = names.stream().filter(RAW::contains).map(Mapping::builtIn).toList();
    if (seen.isEmpty()) {
      return names.isEmpty() ? null : builtIn(OCSF);
    }
    Mapping first = seen.get(0);
    return new Mapping(
        String.join(", ", seen.stream().map(Mapping::name).toList()),
        false,
        seen.stream().flatMap(each -> each.time.stream()).distinct().toList(),
        first.timeUnit,
        first.signature,
        FieldSources.NONE,
        RAW.stream().flatMap(name -> builtIn(name).logSources.stream()).toList(),
        Map.of(),
        Map.of());
  }

  /** A built-in mapping by name, or a YAML file. */
  public static Mapping load(String nameOrPath, Context context) {
    try {
      if (BUILT_IN.contains(nameOrPath)) {
        return builtIn(nameOrPath);
      }
      String path = Storage.of(context).normalize(nameOrPath);
      FileInfo file = Storage.of(context).find(path);
      if (file != null) {
        Yaml.checkSize(file);
      }
      byte[] content = file == null ? null : Storage.of(context).readAll(path);
      if (content == null) {
        throw ErrorCode.NOT_FOUND.error(
            "There is no mapping at %s. Give auto, %s or the path of a YAML file.",
            path, String.join(", ", BUILT_IN));
      }
      return read(path, content);
    } catch (RuleException refusal) {
      throw ErrorCode.INVALID_ARGUMENT
          .error("Cannot read the mapping %s", refusal.getMessage())
          .causedBy(refusal);
    }
  }

  /** The same with another time column or unit, where one is given. */
  public Mapping withTime(@Nullable String column, @Nullable String unit) {
    return new Mapping(
        name,
        isStrict,
        column == null ? time : List.of(column),
        unit == null ? timeUnit : unit,
        signature,
        fields,
        logSources,
        products,
        placeholders);
  }

  /** The entry that gives a rule its fields, and then any that only narrows its events. */
  public List<LogSource> sourcesOf(
      Map<String, String> logSource, Condition condition, SourceLine place) {
    List<LogSource> candidates =
        logSources.stream().filter(source -> source.isFor(logSource)).toList();
    if (candidates.isEmpty()) {
      throw place.refuse("The mapping %s has no log source %s.", name, logSource);
    }
    LogSource source =
        candidates.stream()
            .filter(candidate -> candidate.covers(condition))
            .findFirst()
            .orElseThrow(
                () ->
                    place.refuse(
                        "The mapping %s has the log source %s only for %s.",
                        name, logSource, candidates.get(0).only()));
    String product = logSource.get("product");
    if (product == null || products.isEmpty() || source.match().containsKey("product")) {
      return List.of(source);
    }
    LogSource narrower = products.get(product);
    if (narrower == null) {
      throw place.refuse(
          "The mapping %s cannot tell the events of the product %s from others.", name, product);
    }
    return List.of(source, narrower);
  }

  /** One of {@link #BUILT_IN}. */
  public static Mapping builtIn(String name) {
    return READ.computeIfAbsent(name, Mapping::readBuiltIn);
  }

  private static Mapping readBuiltIn(String name) {
    try (InputStream in =
        Objects.requireNonNull(Mapping.class.getResourceAsStream(name + ".yml"))) {
      return read(name, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Mapping read(String name, byte[] content) {
    List<Yaml> documents = new ArrayList<>();
    Yaml.read(name, content, documents::add);
    if (documents.size() != 1) {
      throw new SourceLine(name, 1)
          .refuse("A mapping is one YAML document, but this file has %d.", documents.size());
    }
    Yaml root = documents.get(0);
    root.allowOnly(
        "extends",
        "strict",
        "time",
        "time_unit",
        "signature",
        "fields",
        "logsources",
        "products",
        "placeholders");
    Mapping base =
        root.find("extends")
            .map(Mapping::base)
            .orElse(
                new Mapping(
                    name,
                    true,
                    List.of("time"),
                    null,
                    Condition.any(List.of()),
                    FieldSources.NONE,
                    List.of(),
                    Map.of(),
                    Map.of()));
    FieldSources own = FieldSources.read(root);
    FieldSources common = base.fields.under(own);
    List<LogSource> sources = new ArrayList<>();
    root.items("logsources").forEach(entry -> sources.add(LogSource.read(entry).within(common)));
    // What a file says of a field overrides all that it inherits.
    base.logSources.stream()
        .filter(source -> !source.match().isEmpty())
        .forEach(source -> sources.add(source.overriddenBy(own)));
    if (sources.isEmpty()) {
      sources.add(LogSource.EVERYTHING.within(common));
    }
    Map<String, LogSource> products = new HashMap<>(base.products);
    root.entries("products")
        .forEach(
            (product, entry) -> {
              entry.allowOnly("where", "otherwise");
              products.put(product.toLowerCase(Locale.ROOT), LogSource.read(entry));
            });
    Map<String, List<String>> placeholders = new HashMap<>();
    root.entries("placeholders").forEach((key, values) -> placeholders.put(key, values.texts()));
    return new Mapping(
        name,
        root.find("strict").map(Yaml::truth).orElse(base.isStrict),
        root.find("time").map(Yaml::texts).orElse(base.time),
        root.find("time_unit").map(Yaml::text).orElse(base.timeUnit),
        root.find("signature").map(Searches::read).orElse(base.signature),
        common,
        sources,
        products,
        placeholders);
  }

  private static Mapping base(Yaml name) {
    if (!BUILT_IN.contains(name.text())) {
      throw name.place()
          .refuse("A mapping can extend %s, but not %s.", String.join(", ", BUILT_IN), name.text());
    }
    return builtIn(name.text());
  }
}
