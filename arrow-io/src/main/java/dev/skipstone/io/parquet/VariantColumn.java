package dev.skipstone.io.parquet;

import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.value.VariantView.Mode;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.parquet.schema.SchemaNode;
import dev.skipstone.io.parquet.variant.TypedView;
import dev.skipstone.io.parquet.variant.TypedView.Step;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.type.DataType;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view of a variant, read from the deepest group that the file has shredded on the view's path.
 * That group's typed column speaks for the view only in zones where its untyped one is empty.
 */
final class VariantColumn implements ParquetColumn {
  private static final Bytes JSON_NULL = new Bytes(new byte[] {0});

  final VariantGroup group;

  /** With the part of the path that lies below the group. */
  final VariantView view;

  final ParquetColumn metadata;

  /** The group's untyped values; or the whole group, if the view needs it put together. */
  final ParquetColumn rest;

  final boolean assembles;

  /** The group's typed values, or a column of nulls if they cannot bear on the view. */
  final ParquetColumn typed;

  final DataType typedType;
  private final TypedView typedView;
  private @Nullable Bounds bounds;

  static ParquetColumn of(ParquetFile file, ColumnPath variant, VariantView view) {
    VariantGroup group = VariantGroup.on(view.path(), variant, file);
    if (group == null) {
      return file.nulls(view.type());
    }
    VariantView below = view.at(view.path().after(group.depth()));
    return switch (view.mode()) {
      case TYPED -> group.member(group.scalars());
      case UNTYPED, UNTYPED_STRINGS -> new SearchedColumn(group, group.untyped(), below);
      case TEXTS, SHARED_TEXTS, OTHER_TEXTS -> new TextsColumn(group, below);
      default -> new VariantColumn(group, below, false);
    };
  }

  /** With {@code onlyTyped}, the group is read as if it had no untyped values. */
  VariantColumn(VariantGroup group, VariantView view, boolean onlyTyped) {
    this.group = group;
    this.view = view;
    SchemaNode typedNode = group.typed();
    SchemaNode scalars = view.path().steps().isEmpty() ? group.scalars() : null;
    assembles =
        (typedNode != null && typedNode.leaf() == null && seesInto(typedNode.type(), view))
            || (group.depth() == 0 && view.equals(VariantView.of(VariantPath.ROOT)));
    metadata = group.metadata();
    rest = assembles ? group.whole() : onlyTyped ? group.member(null) : group.untyped();
    typed = group.member(assembles ? null : scalars);
    typedType = scalars == null ? DataType.Primitive.BLOB : scalars.type();
    typedView = new TypedView(typedType, view);
  }

  /** Whether a shredded object or array can give the view a value. */
  private static boolean seesInto(DataType container, VariantView view) {
    return view.path().steps().isEmpty()
        ? view.type() == DataType.Primitive.VARIANT
            || (view.mode() == Mode.CAST && view.type() == DataType.Primitive.VARCHAR)
        : view.path().steps().get(0) instanceof VariantPath.Index
            && container instanceof DataType.ListOf;
  }

  /** Whether the untyped values of a zone add nothing to the view. */
  private boolean addsNothing(Bounds untyped, int zone) {
    return (view.mode() == Mode.VALUE && view.path().steps().isEmpty())
        ? untyped.nullCounts()[zone] == Bounds.ALL_NULL
        : hasOnlyNulls(untyped, zone);
  }

  /** Whether each untyped value of a zone is absent, or JSON's null. */
  static boolean hasOnlyNulls(Bounds untyped, int zone) {
    return untyped.nullCounts()[zone] == Bounds.ALL_NULL
        || JSON_NULL.equals(untyped.max().get(zone));
  }

  boolean isAllTyped(int rowGroup) {
    return !assembles && addsNothing(rest.rowGroupBounds(), rowGroup);
  }

  Step step(int rowGroup) {
    return typedView.step(typed.rowGroupBounds(), rowGroup);
  }

  @Override
  public Bounds rowGroupBounds() {
    if (bounds == null) {
      bounds = boundsOf(typed.rowGroupBounds(), this::isAllTyped);
    }
    return bounds;
  }

  private Bounds boundsOf(Bounds stored, IntPredicate isAllTyped) {
    Bounds.Builder viewed = new Bounds.Builder(view.type());
    for (int zone = 0; zone < stored.zoneCount(); zone++) {
      if (isAllTyped.test(zone)) {
        typedView.addBounds(stored, zone, viewed);
      } else {
        viewed.addUnknown();
      }
    }
    return viewed.build();
  }

  @Override
  public @Nullable Pages pages(int rowGroup) {
    Pages stored = step(rowGroup) == Step.NULLS ? null : typed.pages(rowGroup);
    Pages untyped = isAllTyped(rowGroup) ? null : rest.pages(rowGroup);
    if (untyped == null) {
      return stored != null && isAllTyped(rowGroup)
          ? new Pages(stored.firstRows(), boundsOf(stored.bounds(), page -> true))
          : null;
    }
    if (stored == null) {
      return step(rowGroup) == Step.NULLS
          ? new Pages(untyped.firstRows(), emptyPages(untyped.bounds()))
          : null;
    }
    long[] rows = stored.firstRows();
    RowRanges.Builder mixed = new RowRanges.Builder();
    for (int page = 0; page < untyped.bounds().zoneCount(); page++) {
      if (!addsNothing(untyped.bounds(), page)) {
        mixed.add(untyped.firstRows()[page], untyped.firstRows()[page + 1]);
      }
    }
    RowRanges mixedRows = mixed.build();
    return new Pages(
        rows, boundsOf(stored.bounds(), page -> !mixedRows.overlaps(rows[page], rows[page + 1])));
  }

  private Bounds emptyPages(Bounds untyped) {
    Bounds.Builder viewed = new Bounds.Builder(view.type());
    for (int page = 0; page < untyped.zoneCount(); page++) {
      viewed.add(null, null, addsNothing(untyped, page) ? Bounds.ALL_NULL : Bounds.UNKNOWN, false);
    }
    return viewed.build();
  }

  @Override
  public boolean mayContainAny(int rowGroup, List<Object> values) {
    List<Object> stored =
        isAllTyped(rowGroup) ? typedView.storedValues(values, step(rowGroup)) : null;
    return stored == null || typed.mayContainAny(rowGroup, stored);
  }

  @Override
  public boolean hasBloom(int rowGroup) {
    return typed.hasBloom(rowGroup) && isAllTyped(rowGroup);
  }

  @Override
  public void prefetchBlooms(BitSet rowGroups) {
    typed.prefetchBlooms(rowGroups);
  }

  @Override
  public boolean isDictionaryEncoded(int rowGroup) {
    return isAllTyped(rowGroup)
        && typed.isDictionaryEncoded(rowGroup)
        && step(rowGroup) != Step.NULLS;
  }

  private Stream<ParquetColumn> inUse(int rowGroup) {
    return Stream.concat(
        step(rowGroup) == Step.NULLS ? Stream.of() : Stream.of(typed),
        isAllTyped(rowGroup) ? Stream.of() : Stream.of(rest, metadata));
  }

  @Override
  public long storedBytes(int rowGroup) {
    return inUse(rowGroup).mapToLong(column -> column.storedBytes(rowGroup)).sum();
  }

  @Override
  public long plainBytes(int rowGroup) {
    return inUse(rowGroup).mapToLong(column -> column.plainBytes(rowGroup)).sum();
  }

  @Override
  public List<ByteRange> ranges(int rowGroup, RowRanges rows) {
    return inUse(rowGroup).flatMap(column -> column.ranges(rowGroup, rows).stream()).toList();
  }

  @Override
  public ColumnReader reader(int rowGroup, RowRanges rows) {
    return new VariantViewReader(this, rowGroup, rows);
  }
}
