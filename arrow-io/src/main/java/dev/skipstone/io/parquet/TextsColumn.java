package dev.skipstone.io.parquet;

import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.value.VariantView.Mode;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.VariantTexts;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.parquet.schema.SchemaNode;
import dev.skipstone.io.parquet.variant.VariantAssembler;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.type.DataType.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view that lists the texts of a variant. For each row group it works out which stored columns
 * can add any, so a field that is shredded reads as a column, and one that is absent reads nothing.
 */
final class TextsColumn implements ParquetColumn {
  /** An encoded value that starts below this is no string, or one too short for a JSON object. */
  private static final int LEAST_DOCUMENT_HEADER = 7 << 2;

  private static final int LEAST_ARRAY_HEADER = 3;

  /** How a source's values become texts. */
  enum Kind {
    /** Each is one. */
    TEXT,
    /** Each is text that may hold a JSON document. */
    JSON,
    /** They are variants, put together if need be. */
    VARIANT,
    /** They are a group's untyped values, whose keys matter only where there is a path. */
    UNTYPED
  }

  /**
   * A column that can add texts.
   *
   * @param path the dotted path to follow within each value; null for all its scalars
   * @param rank of the sources that give a row any text, only those of the least rank count. An odd
   *     one matches keys loosely.
   * @param keys an untyped object without any of these adds nothing; null if they are not known
   */
  record Source(
      VariantGroup group,
      ParquetColumn column,
      Kind kind,
      @Nullable String path,
      int rank,
      @Nullable List<String> keys) {
    Source(VariantGroup group, ParquetColumn column, Kind kind, @Nullable String path, int rank) {
      this(group, column, kind, path, rank, null);
    }
  }

  /** Every key of a row group; null if its metadata has no dictionary to tell. */
  private record Keys(@Nullable List<String> all, long retainedBytes) implements Cacheable {}

  final VariantView view;
  private final VariantGroup top;
  private final Map<Integer, List<Source>> sources = new HashMap<>();

  /** The view's path is the part that lies below the group. */
  TextsColumn(VariantGroup top, VariantView view) {
    this.top = top;
    this.view = view;
  }

  /** By rank. */
  List<Source> sources(int rowGroup) {
    return sources.computeIfAbsent(rowGroup, this::findSources);
  }

  private List<Source> findSources(int rowGroup) {
    List<Source> found = new ArrayList<>();
    boolean isShredded = view.path().steps().isEmpty();
    for (int rank = 0; rank < 2 * view.lookups().size(); rank++) {
      String path = view.lookups().get(rank / 2);
      if (isShredded) {
        addAt(top, path, rank, true, rowGroup, found);
      } else {
        found.add(assembled(top, view.path(), path, rank));
      }
    }
    if (view.mode() != Mode.TEXTS) {
      if (isShredded) {
        top.all().forEach(group -> addScalars(group, rowGroup, found));
      } else {
        found.add(assembled(top, view.path(), null, 0));
      }
      found.removeIf(
          source ->
              (source.kind == Kind.TEXT && source.column.isDictionaryEncoded(rowGroup))
                  != (view.mode() == Mode.SHARED_TEXTS));
    }
    return found;
  }

  private static void addScalars(VariantGroup group, int rowGroup, List<Source> found) {
    if (group.hasTypedArrays()) {
      found.add(assembled(group, VariantPath.ROOT, null, 0));
      return;
    }
    if (hasTyped(group, rowGroup)) {
      found.add(new Source(group, asText(group), Kind.TEXT, null, 0));
    }
    if (!VariantColumn.hasOnlyNulls(group.untyped().rowGroupBounds(), rowGroup)) {
      found.add(new Source(group, group.untyped(), Kind.UNTYPED, null, 0));
    }
  }

  /** With {@code isSpelled}, the keys on the way to the group are as the path spells them. */
  private void addAt(
      VariantGroup group,
      String path,
      int rank,
      boolean isSpelled,
      int rowGroup,
      List<Source> found) {
    boolean isLoose = rank % 2 == 1;
    if (group.hasTypedArrays() || (path.isEmpty() && group.object() != null)) {
      found.add(assembled(group, VariantPath.ROOT, path, rank));
      return;
    }
    for (VariantGroup field : group.fields()) {
      String rest = VariantTexts.after(field.node().name(), path, isLoose);
      if (rest != null) {
        boolean isExact = rest.equals(VariantTexts.after(field.node().name(), path, false));
        addAt(field, rest, rank, isSpelled && isExact, rowGroup, found);
      }
    }
    // A value at the path's end gives the same texts however it was reached.
    if (path.isEmpty()
        && found.stream()
            .anyMatch(known -> "".equals(known.path) && known.group.way().equals(group.way()))) {
      return;
    }
    if (hasTyped(group, rowGroup)
        && (path.isEmpty() || mayHoldJson(group.member(group.scalars()), rowGroup))) {
      found.add(
          new Source(group, asText(group), path.isEmpty() ? Kind.TEXT : Kind.JSON, path, rank));
    }
    addUntyped(group, path, rank, isSpelled, rowGroup, found);
  }

  private static boolean hasTyped(VariantGroup group, int rowGroup) {
    return group.scalars() != null
        && group.member(group.scalars()).rowGroupBounds().nullCounts()[rowGroup] != Bounds.ALL_NULL;
  }

  private static boolean mayHoldJson(ParquetColumn typed, int rowGroup) {
    Object max = typed.rowGroupBounds().max().get(rowGroup);
    return max == null || max instanceof Bytes;
  }

  private static ParquetColumn asText(VariantGroup group) {
    VariantView text = VariantView.of(VariantPath.ROOT).as(Mode.CAST, Primitive.VARCHAR);
    return new VariantColumn(group, text, true);
  }

  private static Source assembled(
      VariantGroup group, VariantPath below, @Nullable String path, int rank) {
    return new Source(
        group, new VariantColumn(group, VariantView.of(below), false), Kind.VARIANT, path, rank);
  }

  private void addUntyped(
      VariantGroup group,
      String path,
      int rank,
      boolean isSpelled,
      int rowGroup,
      List<Source> found) {
    Bounds bounds = group.untyped().rowGroupBounds();
    if (VariantColumn.hasOnlyNulls(bounds, rowGroup)) {
      return;
    }
    List<String> keys = path.isEmpty() ? null : keys(rowGroup).all;
    if (keys != null) {
      keys = keys.stream().filter(key -> startsPath(key, path, rank % 2 == 1, isSpelled)).toList();
      int header =
          bounds.max().get(rowGroup) instanceof Bytes max && max.length() > 0
              ? Byte.toUnsignedInt(max.array()[0])
              : Integer.MAX_VALUE;
      // A shredded key is in no untyped object, but may be in the objects of an array.
      boolean mayBeInArray = !keys.isEmpty() && header >= LEAST_ARRAY_HEADER;
      SchemaNode object = group.object();
      keys = keys.stream().filter(key -> object == null || object.child(key) == null).toList();
      if (keys.isEmpty() && !mayBeInArray && header < LEAST_DOCUMENT_HEADER) {
        return;
      }
    }
    found.add(new Source(group, group.untyped(), Kind.UNTYPED, path, rank, keys));
  }

  /** A key that ends a path, all as it is spelled, has had its turn before any loose match. */
  private static boolean startsPath(String key, String path, boolean isLoose, boolean isSpelled) {
    return VariantTexts.after(key, path, isLoose) != null
        && !(isLoose && isSpelled && key.equals(path));
  }

  private Keys keys(int rowGroup) {
    return top.file()
        .source()
        .cached(List.of(top.variant(), rowGroup), Keys.class, () -> readKeys(rowGroup));
  }

  private Keys readKeys(int rowGroup) {
    ParquetColumn metadata = top.metadata();
    long first = top.file().firstRow(rowGroup);
    try (ColumnReader reader = metadata.reader(rowGroup, RowRanges.of(first, first + 1))) {
      if (!metadata.isDictionaryEncoded(rowGroup)
          || !(reader.dictionary() instanceof BytesVector sets)) {
        return new Keys(null, 0);
      }
      Set<String> all = new HashSet<>();
      VariantAssembler checker = top.assembler(rowGroup);
      for (int entry = 0; entry < sets.size(); entry++) {
        if (!sets.isNull(entry)) {
          checker.useMetadata(sets, entry);
          all.addAll(VariantKeys.all(sets.data(), sets.starts()[entry]));
        }
      }
      return new Keys(List.copyOf(all), all.stream().mapToLong(key -> 64 + key.length()).sum());
    }
  }

  private Stream<ParquetColumn> columns(int rowGroup) {
    return sources(rowGroup).stream()
        .flatMap(
            source ->
                source.kind == Kind.UNTYPED && source.path != null
                    ? Stream.of(source.column, top.metadata())
                    : Stream.of(source.column));
  }

  @Override
  public Bounds rowGroupBounds() {
    return top.unknownBounds(view.type());
  }

  @Override
  public long storedBytes(int rowGroup) {
    return columns(rowGroup).mapToLong(column -> column.storedBytes(rowGroup)).sum();
  }

  /** Without what views share, since a scan sizes its batches by the sum over its columns. */
  @Override
  public long plainBytes(int rowGroup) {
    return sources(rowGroup).stream()
        .filter(source -> source.kind != Kind.UNTYPED || source.path == null)
        .mapToLong(source -> source.column.plainBytes(rowGroup))
        .sum();
  }

  @Override
  public List<ByteRange> ranges(int rowGroup, RowRanges rows) {
    return columns(rowGroup).flatMap(column -> column.ranges(rowGroup, rows).stream()).toList();
  }

  @Override
  public ColumnReader reader(int rowGroup, RowRanges rows) {
    return sources(rowGroup).isEmpty()
        ? top.file().nulls(view.type()).reader(rowGroup, rows)
        : new TextsReader(this, rowGroup, rows);
  }
}
