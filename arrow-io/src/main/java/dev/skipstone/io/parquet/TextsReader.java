package dev.skipstone.io.parquet;

import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.TextLists;
import dev.skipstone.core.vector.VariantTexts;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.TextsColumn.Kind;
import dev.skipstone.io.parquet.TextsColumn.Source;
import dev.skipstone.io.parquet.column.ColumnReader;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link TextsColumn}: one source after another, and then their texts row by row. */
final class TextsReader implements ColumnReader {
  private final List<Source> sources;
  private final int rowGroup;
  private final @Nullable ColumnReader[] readers;
  private final @Nullable UntypedValues[] shared;
  private final List<UntypedValues.KeyFilter> filters;
  private final TextLists lists = new TextLists();
  private final VariantTexts texts = new VariantTexts(lists.pool());

  TextsReader(TextsColumn column, int rowGroup, RowRanges rows) {
    this.sources = column.sources(rowGroup);
    this.rowGroup = rowGroup;
    this.readers = new ColumnReader[sources.size()];
    this.filters =
        sources.stream().map(source -> new UntypedValues.KeyFilter(source.keys())).toList();
    this.shared = new UntypedValues[sources.size()];
    for (int i = 0; i < readers.length; i++) {
      Source source = sources.get(i);
      if (source.kind() == Kind.UNTYPED && source.path() != null) {
        shared[i] = UntypedValues.open(source.group(), rowGroup, rows);
      } else {
        readers[i] = source.column().reader(rowGroup, rows);
      }
    }
  }

  @Override
  public @Nullable FlatVector dictionary() {
    return null;
  }

  @Override
  public Vector read(long base, int[] positions, int count) {
    return Objects.requireNonNull(readWithin(Long.MAX_VALUE, base, positions, count));
  }

  @Override
  public @Nullable Vector readWithin(long mostBytes, long base, int[] positions, int count) {
    lists.start(count);
    for (int i = 0; i < readers.length && count > 0; i++) {
      Source source = sources.get(i);
      lists.rank(source.rank());
      UntypedValues untyped = shared[i];
      if (untyped != null) {
        if (!untyped.load(mostBytes, base, positions, count)) {
          return null;
        }
        untyped.forEach(base, positions, count, filters.get(i), visitorOf(source));
        continue;
      }
      Vector values =
          Objects.requireNonNull(readers[i]).readWithin(mostBytes, base, positions, count);
      if (values == null) {
        return null;
      }
      if (source.kind() == Kind.TEXT) {
        lists.addColumn(values);
      } else {
        addEach(source, values);
      }
    }
    return lists.build();
  }

  private UntypedValues.Visitor visitorOf(Source source) {
    String path = Objects.requireNonNull(source.path());
    boolean isLoose = source.rank() % 2 == 1;
    return (row, keys, keysAt, data, at) -> {
      if (lists.isOpen(row)) {
        texts.addAt(path, isLoose, keys, keysAt, data, at);
        lists.assign(row);
      }
    };
  }

  private void addEach(Source source, Vector values) {
    BytesVector flat = (BytesVector) values.flat();
    byte[] data = flat.data();
    String path = source.path();
    boolean isLoose = source.rank() % 2 == 1;
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row) || !lists.isOpen(row)) {
        continue;
      }
      int start = flat.starts()[values.flatRow(row)];
      int end = flat.ends()[values.flatRow(row)];
      if (source.kind() == Kind.UNTYPED) {
        texts.addScalars(data, source.group().checked(flat, values.flatRow(row), rowGroup));
      } else if (path == null) {
        texts.addScalars(data, VariantKeys.end(data, start));
      } else if (source.kind() == Kind.JSON) {
        texts.addInJson(path, isLoose, data, start, end);
      } else {
        texts.addAt(path, isLoose, data, start, data, VariantKeys.end(data, start));
      }
      lists.assign(row);
    }
  }

  @Override
  public int pagesRead() {
    return Stream.of(readers).filter(Objects::nonNull).mapToInt(ColumnReader::pagesRead).sum()
        + Stream.of(shared).filter(Objects::nonNull).mapToInt(UntypedValues::pagesRead).sum();
  }

  @Override
  public int pageCount() {
    return Math.max(
        pagesRead(),
        Stream.of(readers).filter(Objects::nonNull).mapToInt(ColumnReader::pageCount).sum());
  }

  @Override
  public void close() {
    Stream.of(readers).filter(Objects::nonNull).forEach(ColumnReader::close);
    Stream.of(shared).filter(Objects::nonNull).forEach(UntypedValues::release);
    Arrays.fill(shared, null);
  }
}
