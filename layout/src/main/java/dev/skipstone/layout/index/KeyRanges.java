package dev.skipstone.layout.index;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.index.keys.AddressKeys;
import dev.skipstone.planner.index.keys.SearchKeys;
import dev.skipstone.planner.table.Snapshot;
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

  /** A search tests several keys, so each may give a false positive once in this many granules. */
  private static final int TEXT_SPARSENESS = 16;

  private static final int FILES_SAMPLED = 16;
  private static final long ROWS_SAMPLED = 1 << 20;
  private static final long ITEMS_IN_EMPTY_TABLE = 1_000_000;

  private KeyRanges() {}

  static boolean isValid(IndexKind kind, long range) {
    return switch (kind) {
      case SEARCH -> range == SearchKeys.RANGE;
      case TEXT -> range > 0 && range <= LARGEST_FOR_TEXT;
      case BLOOMFILTER, CIDR, MINMAX -> range > 0 && range <= LARGEST;
    };
  }

  static long choose(
      IndexKind kind, ColumnPath column, IndexOptions options, Snapshot table, Context context) {
    return switch (kind) {
      case SEARCH -> SearchKeys.RANGE;
      case TEXT -> forText(column, table, context);
      case BLOOMFILTER -> forValues(column, options, table, context);
      case CIDR, MINMAX -> AddressKeys.RANGE;
    };
  }

  private static long forText(ColumnPath column, Snapshot table, Context context) {
    double keys = sample(table, file -> keysPerGranule(file, column, context));
    return Math.max(SMALLEST_FOR_TEXT, Math.min(LARGEST_FOR_TEXT, (long) (TEXT_SPARSENESS * keys)));
  }

  private static long forValues(
      ColumnPath column, IndexOptions options, Snapshot table, Context context) {
    Double fpp = options.fpp();
    if (fpp == null) {
      return DEFAULT_FOR_VALUES;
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
    GranuleSizes sizes = new GranuleSizes();
    read(
        file,
        column,
        KeyFinder.of(IndexKind.TEXT, column, LARGEST_FOR_TEXT),
        sizes,
        Batch.MAX_ROWS * 4L,
        context);
    return sizes.largest;
  }

  /** Extrapolates: new values are assumed to appear at the same rate after the sampled rows. */
  private static double distinctValues(FileInfo file, ColumnPath column, Context context) {
    DistinctKeys keys = new DistinctKeys();
    long rows =
        read(
            file,
            column,
            KeyFinder.of(IndexKind.BLOOMFILTER, column, LARGEST),
            keys,
            ROWS_SAMPLED,
            context);
    return keys.count.getDistinctCountEstimate() * Math.max(1, rows / (double) ROWS_SAMPLED);
  }

  /** Reads the first rows of a file, and returns how many it has in all. */
  private static long read(
      FileInfo file,
      ColumnPath column,
      KeyFinder finder,
      GranuleReader.Keys keys,
      long mostRows,
      Context context) {
    try (ReadBuffers buffers = new ReadBuffers();
        ParquetFile parquet = ParquetFile.open(file, context, buffers)) {
      new GranuleReader(column, finder, keys, context).read(parquet, mostRows);
      return parquet.firstRow(parquet.rowGroupCount());
    }
  }

  private static final class GranuleSizes implements GranuleReader.Keys {
    private int size;
    private int largest;

    @Override
    public void accept(long key) {
      size++;
    }

    @Override
    public void endGranule(int rows) {
      largest = Math.max(largest, size);
      size = 0;
    }
  }

  private static final class DistinctKeys implements GranuleReader.Keys {
    private final UltraLogLog count = UltraLogLog.create(16);

    @Override
    public void accept(long key) {
      count.add(Hashing.xxh3_64().hashLongToLong(key));
    }

    @Override
    public void endGranule(int rows) {}
  }
}
