package dev.skipstone.spark.plan;

import dev.skipstone.io.vector.Batch;
import dev.skipstone.spark.read.SparkBatch;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** An aggregation that metadata answered in full, so that Spark runs no task for it. */
record AnsweredScan(PushedAggregation aggregation, String description)
    implements LocalScan, SupportsReportStatistics {
  @Override
  public StructType readSchema() {
    return aggregation.schema();
  }

  @Override
  public InternalRow[] rows() {
    SparkBatch batch = new SparkBatch(readSchema());
    batch.show(Batch.of(aggregation.aggregates().outputTypes(), aggregation.answered()));
    return IntStream.range(0, aggregation.answered().size())
        .mapToObj(row -> batch.columnar().getRow(row).copy())
        .toArray(InternalRow[]::new);
  }

  @Override
  public Statistics estimateStatistics() {
    return Estimate.of(aggregation.answered().size(), readSchema());
  }
}
