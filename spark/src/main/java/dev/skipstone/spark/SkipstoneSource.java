package dev.skipstone.spark;

import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** {@code spark.read.format("skipstone").load(path)}. */
public final class SkipstoneSource implements TableProvider, DataSourceRegister {
  /** Spark makes a provider for each load, and asks it for the schema and then for the table. */
  private @Nullable SkipstoneTable inferred;

  @Override
  public String shortName() {
    return "skipstone";
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    inferred = open(options);
    return inferred.schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    SkipstoneTable table = inferred == null ? open(options) : inferred;
    inferred = null;
    return table;
  }

  private static SkipstoneTable open(Map<String, String> options) {
    return new SkipstoneTable(SourceOptions.parse(SparkSession.active(), options));
  }
}
