package dev.skipstone.engine.hash;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchGather;
import dev.skipstone.io.type.DataType;
import java.util.List;

/** Picks out the rows that repeat no earlier one. */
public final class RowDeduplicator {
  private final KeyTable seen;
  private final BatchGather gather;
  private final int[] ids = new int[Batch.MAX_ROWS];

  public RowDeduplicator(List<DataType> types) {
    this.seen = new KeyTable(types);
    this.gather = new BatchGather(types);
  }

  /** Valid until the next call. */
  public Batch of(Batch batch) {
    int known = seen.size();
    seen.insert(batch, ids);
    int count = seen.size() - known;
    return gather.rows(seen.keys(), Batch.range(known, known + count), count);
  }

  public long retainedBytes() {
    return seen.retainedBytes();
  }
}
