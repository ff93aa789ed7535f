package dev.skipstone.engine.group;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchGather;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Yields the keys and results of finished tables. */
final class ResultReader implements BatchReader {

  private final BatchGather keys;
  private final List<VectorBuilder> results = new ArrayList<>();
  private @Nullable GroupTable table;

  private int position;

  ResultReader(List<DataType> keyTypes, List<DataType> resultTypes) {
    this.keys = new BatchGather(keyTypes);

    for (DataType type : resultTypes) {
      results.add(VectorBuilder.of(type));
    }
  }

  /** Starts on a table. */
  ResultReader of(GroupTable finished) {
    table = finished;
    position = 0;
    return this;
  }

  @Override
  public @Nullable Batch next() {
    GroupTable source = table;
    if (source == null || position == source.size()) {
      table = null;
      return null;
    }
    int count = Math.min(Batch.MAX_ROWS, source.size() - position);
    List<Vector> columns =
        new ArrayList<>(
            keys.rows(source.keys(), Batch.range(position, position + count), count).columns());
    for (int i = 0; i < results.size(); i++) {
      results.get(i).clear();
      source.results(i, position, position + count, results.get(i));
      columns.add(results.get(i).build());
    }
    position += count;
    return new Batch(columns, count);
  }
}
