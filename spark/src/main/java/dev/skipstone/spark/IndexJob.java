package dev.skipstone.spark;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.layout.index.IndexOptions;
import dev.skipstone.layout.index.IndexStatus;
import dev.skipstone.layout.index.IndexTarget;
import dev.skipstone.layout.index.Indexes;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.spark.plan.Pieces;
import dev.skipstone.spark.read.TaskSettings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Builds indexes on a cluster. Each task writes the segments for its share of the files.
 *
 * <pre>{@code
 * IndexJob.indexes(spark, "s3://lake/logs", Map.of())
 *     .create(IndexKind.BLOOMFILTER, List.of("file", "sha256"), IndexOptions.DEFAULTS);
 * }</pre>
 */
public final class IndexJob {
  /** Little enough to do again after a failure, and enough to keep the segments few. */
  private static final long BYTES_PER_TASK = 32L << 30;

  private IndexJob() {}

  /** For {@code spark-submit}: {@code create TABLE KIND COLUMN...} or {@code refresh TABLE}. */
  public static void main(String[] arguments) {
    boolean creates = arguments.length >= 3 && arguments[0].equals("create");
    if (!creates && !(arguments.length == 2 && arguments[0].equals("refresh"))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Give either 'create TABLE KIND COLUMN...' or 'refresh TABLE'.");
    }
    Indexes indexes = indexes(SparkSession.builder().getOrCreate(), arguments[1], Map.of());
    if (creates) {
      IndexKind kind = IndexKind.named(arguments[2]);
      if (arguments.length == 3) {
        indexes.create(kind, List.of(), IndexOptions.DEFAULTS);
      }
      for (String column : Arrays.copyOfRange(arguments, 3, arguments.length)) {
        indexes.create(
            kind,
            CollectionConverters.asJava(UnresolvedAttribute.parseAttributeName(column)),
            IndexOptions.DEFAULTS);
      }
    } else {
      indexes.refresh();
    }
    for (IndexStatus index : indexes.list()) {
      System.out.printf(
          Locale.ROOT,
          "%s index on %s: %d of %d files, %d segments, %d bytes%n",
          index.kind(),
          index.column(),
          index.coveredFiles(),
          index.tableFiles(),
          index.segments(),
          index.bytes());
    }
  }

  /**
   * The indexes of a table as it is now, to be built by Spark's executors.
   *
   * @param options as for the data source
   */
  public static Indexes indexes(SparkSession spark, String path, Map<String, String> options) {
    Map<String, String> withPath = new HashMap<>(options);
    withPath.put("path", path);
    SourceOptions source = SourceOptions.parse(spark, withPath);
    Context context = source.settings().onDriver();
    JavaSparkContext cluster = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return new Indexes(
        source.table().open(context),
        context,
        (target, files, driver) -> build(target, files, source.settings(), cluster));
  }

  private static void build(
      IndexTarget target, List<FileInfo> files, TaskSettings settings, JavaSparkContext cluster) {
    long bytes = files.stream().mapToLong(FileInfo::size).sum();
    int tasks = (int) Math.max(cluster.defaultParallelism(), bytes / BYTES_PER_TASK);
    List<List<FileInfo>> shares = Pieces.balance(files, FileInfo::size, tasks);
    cluster
        .parallelize(shares, shares.size())
        .foreach(share -> target.build(share, settings.inTask()));
  }
}
