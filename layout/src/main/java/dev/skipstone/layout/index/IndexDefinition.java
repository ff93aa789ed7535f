package dev.skipstone.layout.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.index.IndexFolder;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.index.IndexableColumns;
import dev.skipstone.planner.index.SearchScopes;
import dev.skipstone.planner.table.Snapshot;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringReader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An index on a column, as its {@code .index} file records it.
 *
 * @param keyRange keys fall below it. It is fixed at creation, so that segments can be merged
 */
public record IndexDefinition(
    IndexKind kind, ColumnPath column, String id, IndexOptions options, long keyRange)
    implements Serializable {
  private static final String FORMAT_VERSION = "1";

  /** The type and keys of a view, as in {@code view=VARCHAR/user/name}. */
  private static final Pattern VIEW =
      Pattern.compile("(?m)^view=(VARCHAR|BIGINT|DOUBLE)((?:[\\w/.*+-]|%\\p{XDigit}{2})*+)$");

  /** The definitions in a folder that belong to this table's present columns. */
  static List<IndexDefinition> readAll(Snapshot table, IndexFolder folder, Context context) {
    List<IndexDefinition> definitions = new ArrayList<>();
    for (ColumnPath column : candidates(table, folder, context)) {
      for (IndexKind kind : IndexKind.values()) {
        String id = kind.idOf(table, column);
        FileInfo file =
            kind.accepts(column.type()) ? folder.file(id + IndexFolder.DEFINITION) : null;
        byte[] text = file == null ? null : Storage.of(context).readAll(file.path());
        if (text != null) {
          definitions.add(parse(new String(text, UTF_8), kind, column, id, table, context));
        }
      }
    }
    return definitions;
  }

  /**
   * What may have an index: the table's columns, the scopes of searches, and the views that
   * definitions in the folder name.
   */
  static List<ColumnPath> candidates(Snapshot table, IndexFolder folder, Context context) {
    Set<ColumnPath> columns =
        new LinkedHashSet<>(folder.files().isEmpty() ? List.of() : IndexableColumns.all(table));
    List<ColumnPath> variants =
        columns.stream().filter(column -> column.type() == DataType.Primitive.VARIANT).toList();
    for (FileInfo file : variants.isEmpty() ? List.<FileInfo>of() : folder.files()) {
      byte[] text =
          file.name().endsWith(IndexFolder.DEFINITION)
              ? Storage.of(context).readAll(file.path())
              : null;
      Matcher named = VIEW.matcher(text == null ? "" : new String(text, UTF_8));
      if (named.find()) {
        String[] keys =
            Stream.of(named.group(2).split("/", -1))
                .skip(1)
                .map(key -> URLDecoder.decode(key, UTF_8))
                .toArray(String[]::new);
        VariantView view =
            VariantView.of(VariantPath.of(keys))
                .as(VariantView.Mode.CAST, DataType.Primitive.valueOf(named.group(1)));
        variants.forEach(variant -> columns.add(variant.viewed(view)));
      }
    }
    columns.addAll(folder.files().isEmpty() ? List.of() : SearchScopes.all(table));
    return List.copyOf(columns);
  }

  private static String describe(VariantView view) {
    return view.path().steps().stream()
        .map(step -> "/" + URLEncoder.encode(((VariantPath.Key) step).name().toString(), UTF_8))
        .collect(Collectors.joining("", "view=" + view.type(), "\n"));
  }

  /** A new definition, sized from a sample of the table's files. */
  static IndexDefinition sized(
      IndexKind kind, ColumnPath column, IndexOptions options, Snapshot table, Context context) {
    return new IndexDefinition(
        kind,
        column,
        kind.idOf(table, column),
        options,
        KeyRanges.choose(kind, column, options, table, context));
  }

  void write(IndexFolder folder, Context context) {
    VariantView view = column.view();
    String text =
        "format="
            + FORMAT_VERSION
            + "\nkeyRange="
            + keyRange
            + "\n"
            + (view == null ? "" : describe(view))
            + (options.fpp() == null ? "" : "fpp=" + options.fpp() + "\n")
            + (options.numItems() == null ? "" : "numItems=" + options.numItems() + "\n");
    try (OutputFile file =
        Storage.of(context).create(folder.path() + "/" + id + IndexFolder.DEFINITION, true)) {
      file.write(text.getBytes(UTF_8));
      file.commit();
    }
  }

  private static IndexDefinition parse(
      String text, IndexKind kind, ColumnPath column, String id, Snapshot table, Context context) {
    Properties stored = new Properties();
    try {
      stored.load(new StringReader(text));
      long keyRange = Long.parseLong(stored.getProperty("keyRange", "0"));
      if (FORMAT_VERSION.equals(stored.getProperty("format"))
          && KeyRanges.isValid(kind, keyRange)) {
        return new IndexDefinition(
            kind,
            column,
            id,
            IndexOptions.parse(stored.getProperty("fpp"), stored.getProperty("numItems")),
            keyRange);
      }
    } catch (IOException | IllegalArgumentException | SkipstoneException e) {
      stored.clear();
    }
    if (stored.getProperty("format", "").matches("[2-9]")) {
      throw ErrorCode.UNSUPPORTED.error(
          "The %s index on %s of %s was made by a newer Skipstone. Upgrade to maintain it.",
          kind, column, table.location());
    }
    // The file is damaged, but its name still says what the index is for.
    return sized(kind, column, IndexOptions.DEFAULTS, table, context);
  }
}
