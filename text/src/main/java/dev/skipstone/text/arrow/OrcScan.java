package dev.skipstone.text.arrow;

import dev.skipstone.core.vector.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Deque;
import org.apache.arrow.dataset.file.FileSystemDatasetFactory;
import org.apache.arrow.dataset.jni.NativeMemoryPool;
import org.apache.arrow.dataset.scanner.ScanOptions;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** The only class that names arrow-dataset, which is optional. */
final class OrcScan {
  private OrcScan() {}

  /** Pushes all that it opens onto {@code resources}. */
  static ArrowReader open(Path path, BufferAllocator allocator, Deque<AutoCloseable> resources)
      throws IOException {
    OrcSchema.check(path);
    var factory =
        new FileSystemDatasetFactory(
            allocator,
            NativeMemoryPool.getDefault(),
            org.apache.arrow.dataset.file.FileFormat.ORC,
            path.toUri().toASCIIString());
    resources.push(factory);
    var dataset = factory.finish();
    resources.push(dataset);
    var scanner = dataset.newScan(new ScanOptions(Batch.MAX_ROWS));
    resources.push(scanner);
    ArrowReader reader = scanner.scanBatches();
    resources.push(reader);
    return reader;
  }
}
