package dev.skipstone.sql.session;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.Grant;
import dev.skipstone.core.text.Spelling;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.planner.catalog.ExternalCatalog;
import dev.skipstone.sql.bind.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalogs that a connection has attached, by alias. Thread-safe. */
public final class Attachments {
  /** Completion and JDBC tools ask for the names many times in a row. */
  private static final long LISTING_NANOS = TimeUnit.SECONDS.toNanos(60);

  private record Listing(List<CatalogEntry> entries, List<String> warnings, long nanos) {}

  private static final class Attached {
    final ExternalCatalog catalog;
    final Map<String, Grant> lent = new ConcurrentHashMap<>();
    volatile @Nullable Listing listing;

    Attached(ExternalCatalog catalog) {
      this.catalog = catalog;
    }
  }

  private final Map<String, Attached> byAlias =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

  public void attach(String alias, ExternalCatalog catalog) {
    if (byAlias.putIfAbsent(alias, new Attached(catalog)) != null) {
      throw ErrorCode.ALREADY_EXISTS.error(
          "A catalog is already attached as %s. DETACH it first, or choose another name.", alias);
    }
  }

  void copyFrom(Attachments original) {
    byAlias.putAll(original.byAlias);
  }

  public void detach(String alias) {
    if (byAlias.remove(alias) == null) {
      throw ErrorCode.NOT_FOUND.error(
          "No catalog is attached as %s.%s SHOW DATABASES lists what is.",
          alias, Spelling.suggest(alias, byAlias.keySet()));
    }
  }

  /** The access that the catalogs have lent so far, by location. */
  public Map<String, Grant> grants() {
    Map<String, Grant> all = new HashMap<>();
    byAlias.values().forEach(attached -> all.putAll(attached.lent));
    return all;
  }

  /** Whether the name starts with an alias. */
  boolean covers(List<String> name) {
    return name.size() > 1 && byAlias.containsKey(name.get(0));
  }

  Names.@Nullable Relation find(List<String> name, Context context) {
    Attached attached = name.size() > 1 ? byAlias.get(name.get(0)) : null;
    ExternalCatalog.Found found =
        attached == null ? null : attached.catalog.find(name.subList(1, name.size()), context);
    if (attached != null) {
      attached.lent.putAll(context.grants());
    }
    if (found instanceof ExternalCatalog.Pointer pointer) {
      return new Names.Table(pointer.table());
    }
    return found instanceof ExternalCatalog.Managed managed
        ? new Names.Opened(managed.table())
        : null;
  }

  /**
   * The tables, as listed within the last minute unless they must be {@code fresh}. The context is
   * warned of what a listing leaves out, also of a remembered one.
   */
  List<CatalogEntry> entries(boolean fresh, Context context) {
    List<CatalogEntry> all = new ArrayList<>();
    byAlias.forEach(
        (alias, attached) -> {
          Listing listing = attached.listing;
          if (fresh || listing == null || System.nanoTime() - listing.nanos() > LISTING_NANOS) {
            int earlier = context.warnings().size();
            listing =
                new Listing(
                    attached.catalog.tables(context).stream()
                        .map(
                            table ->
                                CatalogEntry.of(
                                    Stream.concat(Stream.of(alias), table.name().stream()).toList(),
                                    new Names.Table(table.place())))
                        .sorted(Comparator.comparing(entry -> CatalogEntry.key(entry.name())))
                        .toList(),
                    context.warnings().stream().skip(earlier).toList(),
                    System.nanoTime());
            attached.listing = listing;
          }
          listing.warnings().forEach(context::warn);
          all.addAll(listing.entries());
        });
    return all;
  }

  /** The names from the last listings, without a request. */
  Stream<CatalogEntry> remembered() {
    return byAlias.values().stream()
        .map(attached -> attached.listing)
        .filter(Objects::nonNull)
        .flatMap(listing -> listing.entries().stream());
  }
}
