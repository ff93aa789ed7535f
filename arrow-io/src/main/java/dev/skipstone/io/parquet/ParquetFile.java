package dev.skipstone.io.parquet;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.parquet.metadata.FileColumn;
import dev.skipstone.io.parquet.metadata.FileSource;
import dev.skipstone.io.parquet.schema.SchemaNode;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An open Parquet file, for one thread. Its parsed metadata is cached across statements. */
public final class ParquetFile implements AutoCloseable {
  private final FileSource source;
  private final ReadBuffers buffers;
  private final Map<Integer, @Nullable Object> absentValues;
  private @Nullable Consumer<ColumnPath> check;
  private @Nullable Object identity;

  /** The readers that views of a variant have in common, while any of them is open. */
  final Map<Object, UntypedValues> untyped = new HashMap<>();

  private ParquetFile(
      FileSource source, Map<Integer, @Nullable Object> absentValues, ReadBuffers buffers) {
    this.source = source;
    this.absentValues = absentValues;
    this.buffers = buffers;
  }

  /** Reads the footer unless it is cached. {@code buffers} belongs to the calling worker. */
  public static ParquetFile open(FileInfo file, Context context, ReadBuffers buffers) {
    return open(file, Map.of(), context, buffers);
  }

  /** The same, given what fields hold, by their id, should this file lack them. */
  public static ParquetFile open(
      FileInfo file,
      Map<Integer, @Nullable Object> absentValues,
      Context context,
      ReadBuffers buffers) {
    return new ParquetFile(new FileSource(file, context), absentValues, buffers);
  }

  FileSource source() {
    return source;
  }

  public String path() {
    return source.path();
  }

  public boolean isRemote() {
    return source.isRemote();
  }

  /** As {@link Storage#cacheScope}. */
  public Object cacheScope() {
    return source.cacheScope();
  }

  /** Equal only for files whose columns read the same, and that the same connections may read. */
  public Object identity() {
    if (identity == null) {
      FileInfo file = source.current();
      identity =
          List.of(
              file.path(),
              file.size(),
              file.modified(),
              file.version(),
              cacheScope(),
              absentValues);
    }
    return identity;
  }

  /** The file's own columns. */
  public List<StoredField> schema() {
    return source.footer().root().toStoredField().children();
  }

  /** Runs a check, which may throw, whenever a column is asked for. */
  public void beforeEachColumn(Consumer<ColumnPath> check) {
    this.check = check;
  }

  public int rowGroupCount() {
    return source.footer().rowGroupCount();
  }

  /** Rows count from the start of the file. One past the last group gives the file's total. */
  public long firstRow(int rowGroup) {
    return source.footer().firstRow(rowGroup);
  }

  /** The column as the table's type, widened from the file's if need be; all null if absent. */
  public ParquetColumn column(ColumnPath path) {
    if (check != null) {
      check.accept(path);
    }
    VariantView view = path.view();
    return view == null ? stored(path) : VariantColumn.of(this, path.variant(), view);
  }

  /**
   * Columns that between them hold all that can be searched in a variant, or at a path of one, in a
   * row group. Null if the file has none that lie apart.
   */
  public @Nullable List<ColumnPath> searchedParts(
      ColumnPath path, boolean withNumbers, int rowGroup) {
    VariantView view = path.view();
    VariantPath within = view == null ? VariantPath.ROOT : view.path();
    VariantGroup top = VariantGroup.on(within, path.variant(), this);
    if (top == null || top.depth() < within.steps().size()) {
      return null;
    }
    List<ColumnPath> parts = new ArrayList<>();
    VariantView whole = VariantView.of(VariantPath.ROOT);
    for (VariantGroup group : top.all().toList()) {
      SchemaNode scalars = group.scalars();
      if (scalars != null
          && group.member(scalars).rowGroupBounds().nullCounts()[rowGroup] != Bounds.ALL_NULL) {
        parts.add(group.viewed(whole.as(VariantView.Mode.TYPED, scalars.type())));
      }
      if (group.hasTypedArrays()) {
        parts.add(group.viewed(whole));
      } else if (!VariantColumn.hasOnlyNulls(group.untyped().rowGroupBounds(), rowGroup)) {
        parts.add(
            group.viewed(
                VariantView.ofTexts(
                    withNumbers ? VariantView.Mode.UNTYPED : VariantView.Mode.UNTYPED_STRINGS,
                    List.of())));
      }
    }
    return parts;
  }

  /** A column that is null throughout. */
  ParquetColumn nulls(DataType type) {
    return new StoredColumn(
        source, buffers.workspace, type, FileColumn.absent(source.footer(), type));
  }

  ParquetColumn stored(ColumnPath path) {
    ColumnPath wanted =
        absentValues.isEmpty()
            ? path
            : new ColumnPath(
                path.fields().stream().map(field -> field.withAbsentValues(absentValues)).toList());
    return new StoredColumn(
        source, buffers.workspace, path.type(), source.footer().column(wanted, source.path()));
  }

  @Override
  public void close() {
    source.close();
  }
}
