package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Engine;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.ParquetColumn;
import dev.skipstone.io.parquet.ParquetFile;
import dev.skipstone.io.parquet.ReadBuffers;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Decodes every value of a Parquet file of one column, which DuckDB wrote. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class DecoderBenchmark extends SuiteBenchmark {
  public enum Decoder {
    SKIPSTONE,
    ARROW_DATASET
  }

  public enum Column {
    PLAIN_INTEGERS("(hash(i) >> 1)::BIGINT", "PLAIN", "V1", "uncompressed"),
    DELTA_INTEGERS("i * 1000 + i * i % 997", "DELTA_BINARY_PACKED", "V2", "uncompressed"),
    SPLIT_DOUBLES("sqrt(i)", "BYTE_STREAM_SPLIT", "V2", "uncompressed"),
    DICTIONARY_TEXT_WITH_NULLS(
        "'host-' || nullif(hash(i) % 1000 // 2, 7)", "RLE_DICTIONARY", "V2", "uncompressed"),
    PLAIN_TEXT("'/var/log/' || hash(i)", "PLAIN", "V1", "uncompressed"),
    DELTA_LENGTH_TEXT("'/var/log/' || hash(i)", "DELTA_LENGTH_BYTE_ARRAY", "V2", "uncompressed"),
    SNAPPY_TEXT("'/var/log/' || hash(i)", "PLAIN", "V1", "snappy"),
    ZSTD_TEXT("'/var/log/' || hash(i)", "PLAIN", "V1", "zstd");

    private final String expression;
    private final String encoding;
    private final String options;

    Column(String expression, String encoding, String version, String codec) {
      this.expression = expression;
      this.encoding = encoding;
      this.options = "FORMAT parquet, PARQUET_VERSION " + version + ", COMPRESSION " + codec;
    }
  }

  private static final int[] EVERY_ROW = IntStream.range(0, Batch.MAX_ROWS).toArray();

  @Param public Column column;
  @Param public Decoder system;

  private Path file;
  private ReadBuffers buffers;

  @Setup
  public void write() throws Exception {
    file =
        samples()
            .generated(
                column.name().toLowerCase(Locale.ROOT) + "-" + rows + ".parquet",
                path ->
                    Samples.run(
                        Engine.DUCKDB,
                        "COPY (SELECT %s AS c FROM range(%s) r(i)) TO %s (%s)"
                            .formatted(
                                column.expression, rows, Samples.quote(path), column.options)));
    buffers = new ReadBuffers();
    String quoted = Samples.quote(file);
    check(
        Samples.run(
            Engine.DUCKDB, "SELECT encodings FROM parquet_metadata(" + quoted + ") LIMIT 1"),
        row(column.encoding));
    // The expressions keep the answer from coming out of statistics.
    String summary =
        "SELECT count(nullif(c, NULL)), min(nullif(c, NULL)), max(nullif(c, NULL)) FROM read_parquet("
            + quoted
            + ")";
    check(Samples.run(Engine.UNCACHED, summary), Samples.run(Engine.DUCKDB, summary));
    check(row(run()), row(rows));
  }

  @Benchmark
  public long run() throws Exception {
    return switch (system) {
      case SKIPSTONE -> decode();
      case ARROW_DATASET -> DatasetReader.sum(file, VectorSchemaRoot::getRowCount, "c");
    };
  }

  private long decode() {
    Context context = Context.withDefaults();
    FileInfo info = Objects.requireNonNull(Storage.of(context).find(file.toString()));
    long decoded = 0;
    try (ParquetFile parquet = ParquetFile.open(info, context, buffers)) {
      ParquetColumn values = parquet.column(ColumnPath.of(parquet.schema().get(0)));
      for (int group = 0; group < parquet.rowGroupCount(); group++) {
        long end = parquet.firstRow(group + 1);
        try (ColumnReader reader = values.reader(group, RowRanges.ALL)) {
          for (long row = parquet.firstRow(group); row < end; row += EVERY_ROW.length) {
            decoded +=
                reader.read(row, EVERY_ROW, (int) Math.min(EVERY_ROW.length, end - row)).size();
          }
        }
      }
    }
    return decoded;
  }

  @TearDown
  public void release() {
    buffers.close();
  }
}
