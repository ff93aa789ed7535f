package dev.skipstone.bench.suite;

import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Reads a table with Delta Kernel's default engine, which skips files and row groups, on one
 * thread.
 */
final class KernelReader {
  private final Engine engine = DefaultEngine.create(new Configuration());

  Snapshot load(String table) {
    return TableManager.loadSnapshot(table).build(engine);
  }

  int countFiles(Snapshot snapshot, Predicate filter) throws IOException {
    return filesOf(snapshot.getScanBuilder().withFilter(filter).build()).size();
  }

  /** Sums an integer column over the rows that pass a filter on another. */
  long sum(Snapshot snapshot, String summed, String filtered, Predicate filter) throws IOException {
    StructType columns =
        new StructType(
            List.of(snapshot.getSchema().get(summed), snapshot.getSchema().get(filtered)));
    Scan scan = snapshot.getScanBuilder().withReadSchema(columns).withFilter(filter).build();
    var evaluator = engine.getExpressionHandler().getPredicateEvaluator(columns, filter);
    long sum = 0;
    for (Row file : filesOf(scan)) {
      try (CloseableIterator<FilteredColumnarBatch> batches = read(scan, file)) {
        while (batches.hasNext()) {
          FilteredColumnarBatch batch = batches.next();
          sum +=
              sumOfKept(
                  batch.getData(), evaluator.eval(batch.getData(), batch.getSelectionVector()));
        }
      }
    }
    return sum;
  }

  private static long sumOfKept(ColumnarBatch batch, ColumnVector kept) {
    ColumnVector values = batch.getColumnVector(0);
    long sum = 0;
    for (int row = 0; row < batch.getSize(); row++) {
      if (!kept.isNullAt(row) && kept.getBoolean(row)) {
        sum += values.getInt(row);
      }
    }
    return sum;
  }

  private CloseableIterator<FilteredColumnarBatch> read(Scan scan, Row file) throws IOException {
    Row state = scan.getScanState(engine);
    return Scan.transformPhysicalData(
        engine,
        state,
        file,
        engine
            .getParquetHandler()
            .readParquetFiles(
                Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                ScanStateRow.getPhysicalDataReadSchema(state),
                scan.getRemainingFilter())
            .map(FileReadResult::getData));
  }

  private List<Row> filesOf(Scan scan) throws IOException {
    List<Row> files = new ArrayList<>();
    try (CloseableIterator<FilteredColumnarBatch> batches = scan.getScanFiles(engine)) {
      while (batches.hasNext()) {
        files.addAll(batches.next().getRows().toInMemoryList());
      }
    }
    return files;
  }
}
