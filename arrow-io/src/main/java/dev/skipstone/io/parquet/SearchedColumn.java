package dev.skipstone.io.parquet;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.VariantTexts;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.storage.ByteRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What can be searched in a group's untyped values, as a list of texts for each. It needs no keys,
 * and a dictionary of values stays one.
 */
record SearchedColumn(VariantGroup group, ParquetColumn stored, VariantView view)
    implements ParquetColumn {
  @Override
  public Bounds rowGroupBounds() {
    return group.unknownBounds(view.type());
  }

  @Override
  public boolean isDictionaryEncoded(int rowGroup) {
    return stored.isDictionaryEncoded(rowGroup);
  }

  @Override
  public long storedBytes(int rowGroup) {
    return stored.storedBytes(rowGroup);
  }

  @Override
  public long plainBytes(int rowGroup) {
    return stored.plainBytes(rowGroup);
  }

  @Override
  public List<ByteRange> ranges(int rowGroup, RowRanges rows) {
    return stored.ranges(rowGroup, rows);
  }

  @Override
  public ColumnReader reader(int rowGroup, RowRanges rows) {
    ColumnReader values = stored.reader(rowGroup, rows);
    return new ColumnReader() {
      private final BytesBuilder texts = new BytesBuilder();
      private int[] offsets = new int[0];
      private @Nullable FlatVector entries;
      private @Nullable FlatVector listsOfEntries;

      @Override
      public @Nullable FlatVector dictionary() {
        FlatVector dictionary = values.dictionary();
        return dictionary == null ? null : ofDictionary(dictionary);
      }

      private FlatVector ofDictionary(FlatVector dictionary) {
        if (listsOfEntries == null || dictionary != entries) {
          entries = dictionary;
          listsOfEntries =
              listsOf(dictionary, new int[dictionary.size() + 1], new BytesBuilder(), rowGroup);
        }
        return listsOfEntries;
      }

      @Override
      public Vector read(long base, int[] positions, int count) {
        return requireNonNull(readWithin(Long.MAX_VALUE, base, positions, count));
      }

      @Override
      public @Nullable Vector readWithin(long mostBytes, long base, int[] positions, int count) {
        Vector read = values.readWithin(mostBytes, base, positions, count);
        if (read instanceof DictionaryVector encoded) {
          return new DictionaryVector(encoded.ids(), ofDictionary(encoded.flat()), count);
        }
        offsets = offsets.length > count ? offsets : new int[count + 1];
        texts.clear();
        return read == null ? null : listsOf(read.flat(), offsets, texts, rowGroup);
      }

      @Override
      public int pagesRead() {
        return values.pagesRead();
      }

      @Override
      public int pageCount() {
        return values.pageCount();
      }

      @Override
      public void close() {
        values.close();
      }
    };
  }

  private ListVector listsOf(FlatVector values, int[] offsets, BytesBuilder out, int rowGroup) {
    BytesVector flat = (BytesVector) values;
    VariantTexts texts = new VariantTexts(out);
    for (int row = 0; row < flat.size(); row++) {
      if (!flat.isNull(row)) {
        texts.addSearched(
            flat.data(),
            group.checked(flat, row, rowGroup),
            view.mode() == VariantView.Mode.UNTYPED);
      }
      offsets[row + 1] = out.size();
    }
    return new ListVector(offsets, out.build(), null, flat.size());
  }
}
