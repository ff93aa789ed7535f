package dev.skipstone.io.parquet;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.vector.VariantExtractor;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.parquet.variant.TypedView;
import dev.skipstone.io.parquet.variant.TypedView.Step;
import dev.skipstone.io.parquet.variant.VariantAssembler;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a {@link VariantColumn}, opening its untyped columns only for the rows that need them. */
final class VariantViewReader implements ColumnReader {
  private final VariantColumn column;
  private final int rowGroup;
  private final RowRanges rows;
  private final Step step;
  private final TypedView typedView;
  private final FlatVector nothing;
  private final VariantExtractor extractor;
  private final VectorBuilder merged;
  private final Map<ParquetColumn, ColumnReader> readers = new HashMap<>();
  private @Nullable VariantAssembler assembler;
  private final RowFlags flags = new RowFlags();
  private int[] chosen = new int[0];
  private int[] asked = new int[0];

  /** For each entry of the metadata's dictionary, whether it lacks a key of the path; or null. */
  private @Nullable Boolean[] lacksKey = new Boolean[0];

  VariantViewReader(VariantColumn column, int rowGroup, RowRanges rows) {
    this.column = column;
    this.rowGroup = rowGroup;
    this.rows = rows;
    this.step = column.step(rowGroup);
    this.typedView = new TypedView(column.typedType, column.view);
    this.nothing = Vector.of(column.view.type(), Collections.singletonList(null));
    this.extractor = new VariantExtractor(column.view);
    this.merged = VectorBuilder.of(column.view.type());
  }

  private ColumnReader reader(ParquetColumn part) {
    return readers.computeIfAbsent(part, unused -> part.reader(rowGroup, rows));
  }

  private VariantAssembler assembler() {
    if (assembler == null) {
      assembler = column.group.assembler(rowGroup);
    }
    return assembler;
  }

  @Override
  public @Nullable FlatVector dictionary() {
    FlatVector stored =
        column.isDictionaryEncoded(rowGroup) ? reader(column.typed).dictionary() : null;
    return stored == null ? null : typedView.ofDictionary(stored, step);
  }

  @Override
  public Vector read(long base, int[] positions, int count) {
    return Objects.requireNonNull(readWithin(Long.MAX_VALUE, base, positions, count));
  }

  @Override
  public @Nullable Vector readWithin(long mostBytes, long base, int[] positions, int count) {
    Vector typed = DictionaryVector.repeat(nothing, count);
    if (step != Step.NULLS) {
      Vector stored = reader(column.typed).readWithin(mostBytes, base, positions, count);
      if (stored == null) {
        return null;
      }
      typed = typedView.apply(stored, step);
    }
    if (count == 0 || column.isAllTyped(rowGroup)) {
      return typed;
    }
    int wanted = choose(typed, positions, count);
    Vector keys =
        wanted == 0 ? typed : reader(column.metadata).readWithin(mostBytes, base, asked, wanted);
    if (keys == null) {
      return null;
    }
    int[] keyRows = new int[wanted];
    wanted = withKeys(keys, wanted, keyRows);
    Vector rest =
        wanted == 0 ? typed : reader(column.rest).readWithin(mostBytes, base, asked, wanted);
    if (rest == null || wanted == 0) {
      return rest;
    }
    return merge(typed, view(rest, new DictionaryVector(keyRows, keys.flat(), wanted)));
  }

  @Override
  public RowRanges pageAround(long row) {
    return step != Step.NULLS && column.isAllTyped(rowGroup)
        ? reader(column.typed).pageAround(row)
        : ColumnReader.super.pageAround(row);
  }

  /** Chooses the rows that have no typed value, as only they can have another. */
  private int choose(Vector typed, int[] positions, int count) {
    if (chosen.length < count) {
      chosen = new int[count];
      asked = new int[count];
    }
    flags.fill(count, true);
    flags.clearNulls(typed, count);
    flags.invert(count);
    flags.keep(positions, count, asked);
    return flags.positions(count, chosen);
  }

  /**
   * Keeps the chosen rows whose metadata has the path's keys. Logs have few distinct sets of keys.
   */
  private int withKeys(Vector keys, int count, int[] keyRows) {
    boolean remembers = keys instanceof DictionaryVector && !column.view.path().steps().isEmpty();
    if (remembers && lacksKey.length < keys.flat().size()) {
      lacksKey = new Boolean[keys.flat().size()];
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int entry = keys.flatRow(i);
      if (keys.isNull(i) || (remembers && lacksKey(keys, i, entry))) {
        continue;
      }
      chosen[kept] = chosen[i];
      asked[kept] = asked[i];
      keyRows[kept++] = entry;
    }
    return kept;
  }

  private boolean lacksKey(Vector keys, int row, int entry) {
    Boolean lacks = lacksKey[entry];
    if (lacks == null) {
      assembler().useMetadata(keys, row);
      BytesVector flat = (BytesVector) keys.flat();
      lacks = !column.view.path().hasKeysIn(flat.data(), flat.starts()[entry]);
      lacksKey[entry] = lacks;
    }
    return lacks;
  }

  private FlatVector view(Vector rest, Vector keys) {
    VariantAssembler checker = assembler();
    Vector whole = column.assembles ? checker.assemble(rest, keys) : null;
    BytesVector names = (BytesVector) keys.flat();
    extractor.out().clear();
    for (int i = 0; i < rest.size(); i++) {
      if (whole != null || rest.isNull(i)) {
        extractor.add(whole != null ? whole : rest, i);
      } else {
        checker.useMetadata(keys, i);
        extractor.add(
            names.data(),
            names.starts()[keys.flatRow(i)],
            ((BytesVector) rest.flat()).data(),
            checker.checkedValue(rest, i));
      }
    }
    return extractor.out().build();
  }

  /** The typed values, with those of the chosen rows in their places. */
  private Vector merge(Vector typed, FlatVector others) {
    if (others.size() == typed.size()) {
      return others;
    }
    int[] everyRow = Batch.everyRow(typed.size());
    int done = 0;
    merged.clear();
    for (int i = 0; i < others.size(); i++) {
      if (!others.isNull(i)) {
        merged.append(typed, everyRow, done, chosen[i] - done);
        merged.append(others, i);
        done = chosen[i] + 1;
      }
    }
    if (done == 0) {
      return typed;
    }
    merged.append(typed, everyRow, done, typed.size() - done);
    return merged.build();
  }

  @Override
  public int pagesRead() {
    return readers.values().stream().mapToInt(ColumnReader::pagesRead).sum();
  }

  @Override
  public int pageCount() {
    if (step != Step.NULLS) {
      reader(column.typed);
    }
    return readers.values().stream().mapToInt(ColumnReader::pageCount).sum();
  }

  @Override
  public void close() {
    readers.values().forEach(ColumnReader::close);
  }
}
