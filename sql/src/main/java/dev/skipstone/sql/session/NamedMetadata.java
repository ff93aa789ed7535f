package dev.skipstone.sql.session;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.parquet.metadata.FileSource;
import dev.skipstone.io.parquet.metadata.StoredBloom;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.table.FileIndex;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.sql.bind.Binder;
import dev.skipstone.sql.bind.Names;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Loads the logs, footers and bloom filters of a connection's named tables before a query asks for
 * them.
 */
public final class NamedMetadata {
  /** A catalog file may name hundreds of tables, of which a session uses few. */
  private static final int MOST_NAMES = 32;

  private static final int MOST_FOOTERS = 2_000;

  /** What may never be needed takes no more than this of the cache. */
  private static final long MOST_CACHED_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  private final Catalog catalog;
  private final Set<Object> tried = new HashSet<>();

  NamedMetadata(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Loads what one name needs, and returns false if none was left. */
  public synchronized boolean loadNext(Context context) {
    for (CatalogEntry entry : entries(context)) {
      Object definition = entry.isView() ? entry.sql() : entry.table();
      if (tried.size() < MOST_NAMES && !tried.contains(definition)) {
        try {
          load(entry.relation(), context);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError | LinkageError e) {
          context
              .checkCancelled(); // Any other fault is for the query that uses the name to report.
        }
        tried.add(definition);
        return true;
      }
    }
    return false;
  }

  /** None if the catalog file cannot be read, which the next query will say. */
  private Collection<CatalogEntry> entries(Context context) {
    try {
      return catalog.all().values();
    } catch (SkipstoneException e) {
      context.checkCancelled();
      return List.of();
    }
  }

  private void load(Names.Relation relation, Context context) {
    if (relation instanceof Names.View view) {
      loadScans(new Binder(catalog, List.of(), context).bind(view.query()), context);
    } else if (relation instanceof Names.Table table) {
      loadFooters(table.ref().open(context), context);
    }
  }

  private static void loadScans(Plan plan, Context context) {
    if (plan instanceof Plan.Scan scan) {
      loadFooters(scan.table(), context);
    }
    plan.inputs().forEach(input -> loadScans(input, context));
  }

  /** From the newest file back. A remote store charges for each request, so it gets none. */
  private static void loadFooters(Snapshot table, Context context) {
    if (Storage.of(context).isRemote(table.location())) {
      return;
    }
    FileIndex files = table.files();
    BooleanSupplier hasRoom = () -> context.cache().retainedBytes() < MOST_CACHED_BYTES;
    for (boolean withBlooms : new boolean[] {false, true}) {
      for (int i = files.count() - 1;
          i >= Math.max(0, files.count() - MOST_FOOTERS) && hasRoom.getAsBoolean();
          i--) {
        context.checkCancelled();
        try (FileSource file = new FileSource(files.file(i).info(), context)) {
          if (withBlooms) {
            StoredBloom.loadAll(file, hasRoom);
          }
        }
      }
    }
  }
}
