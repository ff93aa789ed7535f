package dev.skipstone.spark.read;

import dev.skipstone.io.vector.Batch;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Shows one batch after another to Spark, without copying a value. */
public final class SparkBatch {
  private final VectorColumn[] columns;
  private final ColumnarBatch columnar;

  public SparkBatch(StructType schema) {
    this.columns = VectorColumn.ofFields(schema);
    this.columnar = new ColumnarBatch(columns);
  }

  public void show(Batch batch) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].show(batch.column(i));
    }
    columnar.setNumRows(batch.size());
  }

  public ColumnarBatch columnar() {
    return columnar;
  }
}
