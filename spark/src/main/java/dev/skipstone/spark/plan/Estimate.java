package dev.skipstone.spark.plan;

import java.util.OptionalLong;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.types.StructType;

/** The size of a scan's output, as Spark reckons rows. */
record Estimate(OptionalLong numRows, OptionalLong sizeInBytes) implements Statistics {
  private static final int ROW_OVERHEAD = 8;

  static Estimate of(long rows, StructType schema) {
    return new Estimate(
        OptionalLong.of(rows),
        OptionalLong.of((long) ((double) rows * (ROW_OVERHEAD + schema.defaultSize()))));
  }
}
