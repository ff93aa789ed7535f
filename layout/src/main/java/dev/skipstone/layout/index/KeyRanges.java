package dev.skipstone.layout.index;

import dev.skipstone.io.Context;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.LongBuilder;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.index.keys.AddressKeys;
import dev.skipstone.planner.table.Snapshot;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Sizes an index's keys. A value is mistaken for one of {@code n} others with a chance of {@code n
 * / range}, and each doubling of the range costs one bit per distinct key.
 */
final class KeyRanges {
  static final long LARGEST = 1L << 40;

  /** A file of a million distinct values is misjudged once in 270,000 lookups. */
  private static final long DEFAULT_FOR_VALUES = 1L << 38;

  private static final long SMALLEST_FOR_TEXT = 1L << 20;
  private static final long LARGEST_FOR_TEXT = 1L << 24;

  /** A fragment has several keys, so each alone may err once in this many granules. */
  private static final int TEXT_SPARSENESS = 16;

  private static final int FILES_SAMPLED = 16;
  private static final long ROWS_SAMPLED = 1 << 20;
  private static final long ITEMS_IN_EMPTY_TABLE = 1_000_000;

  private KeyRanges() {}

  static boolean isValid(IndexKind kind, long range) {
    return range > 0 && range <= (kind == IndexKind.TEXT ? LARGEST_FOR_TEXT : LARGEST);
  }

  static long choose(
      IndexKind kind, ColumnPath column, IndexOptions options, Snapshot table, Context context) {
    if (kind == IndexKind.TEXT) {
      double keys = sample(table, file -> keysPerGranule(file, column, context));
      return Math.max(
          SMALLEST_FOR_TEXT, Math.min(LARGEST_FOR_TEXT, (long) (TEXT_SPARSENESS * keys)));
    }
    Double fpp = options.fpp();
    if (kind != IndexKind.BLOOMFILTER || fpp == null) {
      return kind == IndexKind.BLOOMFILTER ? DEFAULT_FOR_VALUES : AddressKeys.RANGE;
    }
    Long given = options.numItems();
    double items =
        given != null
            ? (double) given
            : table.files().count() == 0
                ? ITEMS_IN_EMPTY_TABLE
                : sample(table, file -> distinctValues(file, column, context));
    return Math.max(2, Math.min(LARGEST, Math.round(Math.max(1, items) / -Math.log1p(-fpp))));
  }

  private static double sample(Snapshot table, ToDoubleFunction<FileInfo> measure) {
    int files = table.files().count();
    int count = Math.min(files, FILES_SAMPLED);
    return IntStream.range(0, count)
        .mapToDouble(
            i -> measure.applyAsDouble(table.files().file((int) ((long) i * files / count)).info()))
        .average()
        .orElse(0);
  }

  private static double keysPerGranule(FileInfo file, ColumnPath column, Context context) {
    KeySample sample =
        KeySample.of(
            file,
            column,
            KeyFinder.of(IndexKind.TEXT, column.type(), LARGEST_FOR_TEXT),
            Batch.MAX_ROWS * 4L,
            context);
    return sample.largestGranule;
  }

  /** Past the rows sampled, new values are taken to turn up as often as within them. */
  private static double distinctValues(FileInfo file, ColumnPath column, Context context) {
    KeySample sample =
        KeySample.of(
            file,
            column,
            KeyFinder.of(IndexKind.BLOOMFILTER, column.type(), LARGEST),
            ROWS_SAMPLED,
            context);
    long[] keys = Arrays.copyOf(sample.keys.build().values(), sample.keys.size());
    return Arrays.stream(keys).sorted().distinct().count()
        * Math.max(1, sample.fileRows / (double) ROWS_SAMPLED);
  }

  private static final class KeySample implements Granulator.Keys {
    final LongBuilder keys = new LongBuilder();
    long fileRows;
    int largestGranule;
    private int granuleStart;

    static KeySample of(
        FileInfo file, ColumnPath column, KeyFinder finder, long mostRows, Context context) {
      KeySample sample = new KeySample();
      try (ReadBuffers buffers = new ReadBuffers();
          ParquetFile parquet = ParquetFile.open(file, context, buffers)) {
        sample.fileRows = parquet.firstRow(parquet.rowGroupCount());
        new Granulator(column, finder, sample, context).read(parquet, mostRows);
      }
      return sample;
    }

    @Override
    public void accept(long key) {
      keys.appendLong(key);
    }

    @Override
    public void endGranule(int rows) {
      largestGranule = Math.max(largestGranule, keys.size() - granuleStart);
      granuleStart = keys.size();
    }
  }
}
