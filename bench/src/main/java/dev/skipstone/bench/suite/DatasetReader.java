package dev.skipstone.bench.suite;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.arrow.dataset.file.FileFormat;
import org.apache.arrow.dataset.file.FileSystemDatasetFactory;
import org.apache.arrow.dataset.jni.NativeMemoryPool;
import org.apache.arrow.dataset.scanner.ScanOptions;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Reads Parquet with arrow-dataset, which is Arrow's C++ scanner. */
final class DatasetReader {
  private static final int BATCH_ROWS = 1 << 15;

  private DatasetReader() {}

  /** Adds up a measure of each batch of the columns. */
  @SuppressWarnings("try") // Its close methods are declared to throw any exception.
  static long sum(Path fileOrDirectory, ToLongFunction<VectorSchemaRoot> measure, String... columns)
      throws Exception {
    try (var allocator = new RootAllocator();
        var factory =
            new FileSystemDatasetFactory(
                allocator,
                NativeMemoryPool.getDefault(),
                FileFormat.PARQUET,
                fileOrDirectory.toUri().toString());
        var dataset = factory.finish();
        var scanner = dataset.newScan(new ScanOptions(BATCH_ROWS, Optional.of(columns)));
        var batches = scanner.scanBatches()) {
      long sum = 0;
      while (batches.loadNextBatch()) {
        sum += measure.applyAsLong(batches.getVectorSchemaRoot());
      }
      return sum;
    }
  }
}
