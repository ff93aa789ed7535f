package dev.skipstone.sql.session;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.sql.bind.Names;
import dev.skipstone.sql.parse.SqlStatement.IfExists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A connection's named tables and views. If the settings give a file, they are kept in it, except
 * for temporary views, which hide any stored name.
 */
public final class Catalog implements Names {
  /**
   * What a guest may hold in memory beyond the names it was given, in characters of names and SQL.
   */
  private static final int MOST_ADDED_TEXT = 8 << 20;

  private final @Nullable CatalogFile file;
  private final long mostText;
  private final Attachments attachments = new Attachments();
  private volatile Map<String, CatalogEntry> own = Map.of();

  Catalog(Settings settings, boolean isGuest) {
    String path = settings.get(Settings.CATALOG);
    file = path.isEmpty() ? null : new CatalogFile(path, settings);
    mostText = isGuest ? MOST_ADDED_TEXT : Long.MAX_VALUE;
    stored(); // A faulty file fails now rather than in some later query.
  }

  /** A guest's copy in memory. */
  Catalog(Catalog original) {
    file = null;
    own = original.all();
    mostText = textOf(own) + MOST_ADDED_TEXT;
    attachments.copyFrom(original.attachments);
  }

  private static long textOf(Map<String, CatalogEntry> entries) {
    return entries.values().stream()
        .mapToLong(
            entry ->
                256
                    + entry.dottedName().length()
                    + String.valueOf(entry.isView() ? entry.sql() : entry.table()).length())
        .sum();
  }

  private Map<String, CatalogEntry> stored() {
    return file == null ? Map.of() : file.read();
  }

  Map<String, CatalogEntry> all() {
    Map<String, CatalogEntry> all = new TreeMap<>(stored());
    all.putAll(own);
    return all;
  }

  @Override
  public @Nullable Relation find(List<String> name, Context context) {
    String key = CatalogEntry.key(name);
    CatalogEntry inMemory = own.get(key);
    CatalogEntry entry = inMemory == null ? stored().get(key) : inMemory;
    return entry == null ? attachments.find(name, context) : entry.relation();
  }

  @Override
  public List<String> known() {
    return Stream.concat(all().values().stream(), attachments.remembered())
        .map(CatalogEntry::dottedName)
        .toList();
  }

  /**
   * Its own in the order of their names, then those of attached catalogs: listed anew if they must
   * be {@code fresh}.
   */
  public List<CatalogEntry> entries(boolean fresh, Context context) {
    return Stream.concat(all().values().stream(), attachments.entries(fresh, context).stream())
        .toList();
  }

  public Attachments attachments() {
    return attachments;
  }

  /** Names a table or view. */
  public void define(List<String> name, Relation relation, IfExists ifExists, Context context) {
    if (file == null) {
      defineTemporary(name, relation, ifExists);
      return;
    }
    requireOwn(name);
    if (own.containsKey(CatalogEntry.key(name))) {
      throw ErrorCode.ALREADY_EXISTS.error(
          "The name %s is taken by a temporary view, which would hide this one. DROP it first.",
          String.join(".", name));
    }
    file.change(context, entries -> put(entries, CatalogEntry.of(name, relation), ifExists));
  }

  /** Names a table or view for this connection only. */
  public synchronized void defineTemporary(
      List<String> name, Relation relation, IfExists ifExists) {
    requireOwn(name);
    Map<String, CatalogEntry> changed = new HashMap<>(own);
    put(changed, CatalogEntry.of(name, relation), ifExists);
    if (mostText != Long.MAX_VALUE && textOf(changed) > mostText) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "Cannot create %s: this connection's own tables and views may have %d MB of text. DROP some first.",
          String.join(".", name), MOST_ADDED_TEXT >> 20);
    }
    own = changed;
  }

  /** Returns false if the name was taken and is left as it was. */
  private static boolean put(
      Map<String, CatalogEntry> entries, CatalogEntry entry, IfExists ifExists) {
    String key = CatalogEntry.key(entry.name());
    if (ifExists == IfExists.REPLACE || !entries.containsKey(key)) {
      entries.put(key, entry);
      return true;
    }
    if (ifExists == IfExists.FAIL) {
      throw ErrorCode.ALREADY_EXISTS.error(
          "The name %s is taken. Use CREATE OR REPLACE, or DROP it first.", entry.dottedName());
    }
    return false;
  }

  /** Forgets a name. Returns false if there was none such. */
  public boolean drop(List<String> name, Context context) {
    String key = CatalogEntry.key(name);
    if (dropTemporary(key)
        || (file != null
            && stored().containsKey(key)
            && file.change(context, entries -> entries.remove(key) != null))) {
      return true;
    }
    requireOwn(name);
    return false;
  }

  private synchronized boolean dropTemporary(String key) {
    Map<String, CatalogEntry> changed = new HashMap<>(own);
    boolean found = changed.remove(key) != null;
    own = changed;
    return found;
  }

  /** Fails if an attached catalog decides what the name means. */
  public void requireOwn(List<String> name) {
    if (attachments.covers(name)) {
      throw ErrorCode.UNSUPPORTED.error(
          "Cannot create or drop %s: the names of an attached catalog are only read. Use a name outside %s.",
          String.join(".", name), name.get(0));
    }
  }
}
