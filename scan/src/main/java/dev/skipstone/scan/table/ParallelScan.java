package dev.skipstone.scan.table;

import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.io.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** The workers of one scan, and the queue that they share. */
final class ParallelScan implements BatchSource {
  private final ScanSpec spec;
  private final RowGroupQueue queue;
  private final SpareRows spare = new SpareRows();
  private final int parallelism;
  private final List<ScanCounts> tallies = new ArrayList<>();

  ParallelScan(ScanSpec spec, FileQueue files, boolean isRemote, long mostWorkers) {
    this.parallelism = (int) Math.min(spec.context().settings().get(Settings.THREADS), mostWorkers);
    this.spec = spec;
    this.queue = isRemote ? new PrefetchQueue(spec, files) : new LocalQueue(files);
    spec.context().planWork(files.bytes());
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public synchronized BatchReader newReader() {
    ScanCounts tally = new ScanCounts();
    tallies.add(tally);
    return new ScanWorker(queue, spare, spec, tally);
  }

  synchronized ScanCounts tally() {
    ScanCounts sum = new ScanCounts();
    tallies.forEach(sum::add);
    queue.countInto(sum);
    return sum;
  }

  @Override
  public void close() {
    queue.close();
  }
}
