package dev.skipstone.layout.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.index.ColumnIndex;
import dev.skipstone.planner.index.IndexFolder;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.index.IndexableColumns;
import dev.skipstone.planner.index.IndexedViews;
import dev.skipstone.planner.index.SearchScopes;
import dev.skipstone.planner.table.Snapshot;
import dev.skipstone.planner.table.TableRef;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The skipping indexes of one version of a table. No operation touches the table's own files.
 *
 * <pre>{@code
 * Indexes.of(TableRef.of("delta", "logs"), Settings.defaults())
 *     .create(IndexKind.BLOOMFILTER, List.of("process", "sha256"), IndexOptions.DEFAULTS);
 * }</pre>
 */
public final class Indexes {
  /** Long enough for any running query or build to finish with a file. */
  private static final Duration GRACE = Duration.ofHours(1);

  /**
   * The names that we give segments and unfinished files, so that clean-up touches nothing else in
   * the folder.
   */
  private static final Pattern DISPOSABLE =
      Pattern.compile(
          "[a-z]+-\\p{XDigit}{16}\\.\\p{XDigit}+\\.seg(\\.retired)?|\\.[\\p{XDigit}-]{36}\\.tmp");

  /** Builds segments for some files: here, or spread over a cluster. */
  public interface Builder {
    void build(IndexTarget target, List<FileInfo> files, Context context);
  }

  private final Snapshot table;
  private final Context context;
  private final Builder builder;

  public Indexes(Snapshot table, Context context, Builder builder) {
    this.table = table;
    this.context = context;
    this.builder = builder;
  }

  public static Indexes of(Snapshot table, Context context) {
    return new Indexes(table, context, IndexTarget::build);
  }

  /** The indexes of a table as it is now. */
  public static Indexes of(TableRef table, Settings settings) {
    Context context = new Context(settings);
    return of(table.open(context), context);
  }

  /**
   * Defines an index and builds it. If it exists with the same options, it is refreshed.
   *
   * @param column the names down to it; none for a search index on all columns, later ones too
   */
  public void create(IndexKind kind, List<String> column, IndexOptions options) {
    ColumnPath path = indexable(kind, column, options);
    if (path.view() == null || !kind.accepts(DataType.Primitive.BIGINT)) {
      create(kind, path, options);
      return;
    }
    // Strings and numbers are looked up apart, so a path that holds both gets two indexes.
    PathKinds kinds = PathKinds.of(table, IndexableColumns.resolve(table, column), context);
    if (kinds.strings() > 0 || kinds.numbers() == 0 || kind == IndexKind.BLOOMFILTER) {
      create(kind, path, options);
    }
    if (kinds.numbers() > 0) {
      create(kind, IndexedViews.asNumber(path, kind), options);
    }
  }

  private void create(IndexKind kind, ColumnPath path, IndexOptions options) {
    IndexFolder folder = IndexFolder.list(table, context);
    IndexDefinition definition =
        IndexDefinition.readAll(table, folder, context).stream()
            .filter(
                known ->
                    known.kind() == kind
                        && known.column().equals(path)
                        && known.options().equals(options))
            .findFirst()
            .orElseGet(() -> IndexDefinition.sized(kind, path, options, table, context));
    define(definition, folder);
    new IndexRefresh(table, definition, true, context).run(builder);
    IndexFolder.list(table, context);
  }

  /** Fails as {@link #create} would on a column or options that do not suit the kind. */
  public ColumnPath indexable(IndexKind kind, List<String> column, IndexOptions options) {
    ColumnPath path = resolve(kind, column);
    if (kind.needsViewOf(path.type()) && !IndexableColumns.isRepeated(path)) {
      path = IndexedViews.asText(path);
    }
    if (table.partitionColumns().contains(path.root())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s is a partition column, so filters on it skip files already. Leave it out.", path);
    }
    if (!kind.accepts(path.type())) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "A %s index cannot cover %s, which is %s. Name %s.",
          kind, path, path.type(), kind.insteadOf(path.type()));
    }
    if (kind == IndexKind.MINMAX && IndexableColumns.isRepeated(path)) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "A MINMAX index cannot cover %s, which lies within a list or map. A BLOOMFILTER index can.",
          path);
    }
    if (kind != IndexKind.BLOOMFILTER && !options.equals(IndexOptions.DEFAULTS)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A %s index sizes itself and takes no options. Leave them out.", kind);
    }
    return path;
  }

  private ColumnPath resolve(IndexKind kind, List<String> column) {
    if (kind == IndexKind.SEARCH) {
      return column.isEmpty()
          ? SearchScopes.wholeRow(table)
          : SearchScopes.partAround(IndexableColumns.resolve(table, column));
    }
    if (column.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A %s index needs columns. Name them, as in FOR COLUMNS (a, b.c).", kind);
    }
    return IndexableColumns.resolve(table, column);
  }

  /** Indexes new files, replaces damaged segments, merges small ones and clears away old ones. */
  public void refresh() {
    refresh(true);
  }

  /** As {@link #refresh}, but leaves the segments unchecked, so it costs only what is new. */
  public void catchUp() {
    refresh(false);
  }

  /** Drops the indexes of a kind on these columns, or on all if none is named; says how many. */
  public int drop(IndexKind kind, List<List<String>> columns) {
    IndexFolder folder = IndexFolder.list(table, context);
    List<ColumnPath> paths =
        columns.isEmpty()
            ? IndexDefinition.candidates(table, folder, context)
            : columns.stream()
                .map(column -> resolve(kind, column))
                .flatMap(
                    path ->
                        kind.needsViewOf(path.type())
                            ? Stream.of(
                                IndexedViews.asText(path), IndexedViews.asNumber(path, kind))
                            : Stream.of(path))
                .toList();
    int dropped = 0;
    for (ColumnPath path : paths) {
      String id = kind.idOf(table, path);
      FileInfo definition = folder.file(id + IndexFolder.DEFINITION);
      if (definition != null) {
        // The definition goes first, so an interrupted drop still counts.
        Storage.of(context).delete(definition.path());
        folder.filesOf(id).forEach(file -> Storage.of(context).delete(file.path()));
        dropped++;
      }
    }
    IndexFolder.list(table, context);
    return dropped;
  }

  public List<IndexStatus> list() {
    IndexFolder folder = IndexFolder.list(table, context);
    List<IndexStatus> statuses = new ArrayList<>();
    for (IndexDefinition definition : definitions(folder)) {
      ColumnIndex index =
          ColumnIndex.open(table, definition.column(), folder, definition.id(), context);
      long bytes = index.segments().stream().mapToLong(segment -> segment.file().size()).sum();
      statuses.add(
          new IndexStatus(
              definition.kind(),
              definition.column().toString(),
              definition.options(),
              index.coveredFiles(),
              table.files().count(),
              index.segments().size(),
              bytes));
    }
    return statuses;
  }

  private void refresh(boolean verifies) {
    IndexFolder folder = IndexFolder.list(table, context);
    List<IndexDefinition> definitions = definitions(folder);
    SkipstoneException failure = null;
    for (IndexDefinition definition : definitions) {
      try {
        if (verifies || folder.file(definition.id() + IndexFolder.DEFINITION) == null) {
          define(definition, folder);
        }
        new IndexRefresh(table, definition, verifies, context).run(builder);
      } catch (SkipstoneException e) { // One index that fails must not hold the others back.
        context.checkCancelled();
        failure = failure == null ? e : failure;
      }
    }
    if (!folder.files().isEmpty() || !definitions.isEmpty()) {
      clean(IndexFolder.list(table, context), definitions);
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Those in the folder, and those that the table's schema declares. */
  private List<IndexDefinition> definitions(IndexFolder folder) {
    List<IndexDefinition> definitions = IndexDefinition.readAll(table, folder, context);
    for (ColumnPath column : IndexableColumns.all(table)) {
      Map<String, String> metadata = column.last().metadata();
      if (Boolean.parseBoolean(metadata.get("delta.bloomFilter.enabled"))
          && IndexKind.BLOOMFILTER.accepts(column.type())
          && !table.partitionColumns().contains(column.root())
          && definitions.stream()
              .noneMatch(
                  known ->
                      known.kind() == IndexKind.BLOOMFILTER && known.column().equals(column))) {
        IndexOptions options =
            IndexOptions.parse(
                metadata.get("delta.bloomFilter.fpp"), metadata.get("delta.bloomFilter.numItems"));
        definitions.add(
            IndexDefinition.sized(IndexKind.BLOOMFILTER, column, options, table, context));
      }
    }
    return definitions;
  }

  private void define(IndexDefinition definition, IndexFolder folder) {
    try {
      definition.write(folder, context);
    } catch (SkipstoneException e) {
      if ((e.code() != ErrorCode.ACCESS_DENIED && e.code() != ErrorCode.IO)
          || !context.settings().get(Settings.INDEX_ROOT).isEmpty()) {
        throw e;
      }
      throw e.code()
          .error(
              "%s To index a table that you cannot write to, first SET index_root = 'a directory of your own'.",
              e.getMessage())
          .causedBy(e);
    }
  }

  /**
   * Deletes retired segments, a killed build's leftovers, and the segments of no present column.
   * Definitions stay: their column may be in another version of the table.
   */
  private void clean(IndexFolder folder, List<IndexDefinition> definitions) {
    long cutoff = context.started().minus(GRACE).toEpochMilli();
    for (FileInfo file : folder.files()) {
      String name = file.name();
      if (file.modified() >= cutoff || !DISPOSABLE.matcher(name).matches()) {
        continue;
      }
      if (name.endsWith(IndexFolder.RETIRED)) {
        Storage.of(context)
            .delete(file.path().substring(0, file.path().length() - IndexFolder.RETIRED.length()));
        Storage.of(context).delete(file.path());
      } else if (definitions.stream().noneMatch(definition -> name.startsWith(definition.id()))) {
        Storage.of(context).delete(file.path());
      }
    }
  }
}
