package dev.skipstone.sql.session;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.sql.bind.Names;
import dev.skipstone.sql.parse.SqlStatement.IfExists;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection's named tables and views, kept in a file if the settings give one. */
public final class Catalog implements Names {
  /** What a fork may add, in characters of names and SQL. */
  private static final int MOST_ADDED_TEXT = 8 << 20;

  private final @Nullable CatalogFile file;
  private final long mostText;
  private final Attachments attachments = new Attachments();
  private volatile Map<String, CatalogEntry> entries = Map.of();

  Catalog(Settings settings) {
    String path = settings.get(Settings.CATALOG);
    file = path.isEmpty() ? null : new CatalogFile(path, settings);
    mostText = Long.MAX_VALUE;
    current();
  }

  /** A copy in memory. */
  Catalog(Catalog original) {
    file = null;
    entries = original.current();
    mostText = textOf(entries) + MOST_ADDED_TEXT;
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

  @Override
  public @Nullable Relation find(List<String> name, Context context) {
    CatalogEntry entry = current().get(CatalogEntry.key(name));
    return entry == null ? attachments.find(name, context) : entry.relation();
  }

  @Override
  public List<String> known() {
    return Stream.concat(current().values().stream(), attachments.remembered())
        .map(CatalogEntry::dottedName)
        .toList();
  }

  /**
   * Its own in the order of their names, then those of attached catalogs: listed anew if they must
   * be {@code fresh}.
   */
  public List<CatalogEntry> entries(boolean fresh, Supplier<Context> context) {
    return Stream.concat(current().values().stream(), attachments.entries(fresh, context).stream())
        .toList();
  }

  public Attachments attachments() {
    return attachments;
  }

  /** Names a table or view. Returns false if the name was taken and is left as it was. */
  public boolean define(List<String> name, Relation relation, IfExists ifExists, Context context) {
    requireOwn(name);
    return change(
        context,
        changed -> {
          if (ifExists != IfExists.REPLACE && changed.containsKey(CatalogEntry.key(name))) {
            if (ifExists == IfExists.IGNORE) {
              return false;
            }
            throw ErrorCode.ALREADY_EXISTS.error(
                "The name %s is taken. Use CREATE OR REPLACE, or DROP it first.",
                String.join(".", name));
          }
          changed.put(CatalogEntry.key(name), CatalogEntry.of(name, relation));
          if (mostText != Long.MAX_VALUE && textOf(changed) > mostText) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                "Cannot create %s: this connection's own tables and views may have %d MB of text. DROP some first.",
                String.join(".", name), MOST_ADDED_TEXT >> 20);
          }
          return true;
        });
  }

  /** Forgets a name. Returns false if there was none such. */
  public boolean drop(List<String> name, Context context) {
    if (!current().containsKey(CatalogEntry.key(name))) {
      requireOwn(name);
    }
    return change(context, changed -> changed.remove(CatalogEntry.key(name)) != null);
  }

  /** Fails if an attached catalog decides what the name means. */
  public void requireOwn(List<String> name) {
    if (attachments.covers(name)) {
      throw ErrorCode.UNSUPPORTED.error(
          "Cannot create or drop %s: the names of an attached catalog are only read. Use a name outside %s.",
          String.join(".", name), name.get(0));
    }
  }

  private synchronized boolean change(
      Context context, java.util.function.Predicate<Map<String, CatalogEntry>> edit) {
    BooleanSupplier apply =
        () -> {
          Map<String, CatalogEntry> changed = new TreeMap<>(current());
          if (!edit.test(changed)) {
            return false;
          }
          if (file != null) {
            file.write(changed.values());
          }
          entries = changed;
          return true;
        };
    return file == null ? apply.getAsBoolean() : file.exclusively(context, apply);
  }

  /** Takes in what other connections have written to the file. */
  private Map<String, CatalogEntry> current() {
    if (file != null) {
      synchronized (this) {
        file.readIfChanged().ifPresent(read -> entries = read);
      }
    }
    return entries;
  }
}
