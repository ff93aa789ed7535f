package dev.skipstone.bench.suite;

import dev.skipstone.bench.engine.Engine;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.io.parquet.write.ParquetWriter;
import dev.skipstone.io.parquet.write.WriteOptions;
import dev.skipstone.io.parquet.write.WrittenFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.planner.commit.Committer;
import dev.skipstone.planner.commit.Operation;
import dev.skipstone.planner.commit.Operation.Effect;
import dev.skipstone.planner.commit.TableDefinition;
import dev.skipstone.planner.commit.Transaction;
import dev.skipstone.scan.pool.Workers;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * A Delta table of tiny files in one commit: ascending {@code id}s, and indexed {@code token}s in
 * no order.
 */
final class ManyFiles {
  static final int FILE_ROWS = 20;

  private static final List<Field> COLUMNS =
      List.of(new Field("id", Primitive.BIGINT), new Field("token", Primitive.VARCHAR));

  private ManyFiles() {}

  static Path table(Samples samples, int files) {
    return samples.generated(
        "files-" + files,
        path -> {
          write(path, files);
          Samples.run(
              Engine.UNCACHED,
              "CREATE BLOOMFILTER INDEX ON " + Samples.quote(path) + " FOR COLUMNS (token)");
        });
  }

  static long middleId(int files) {
    return (long) files * FILE_ROWS / 2;
  }

  /** Different for each id, as the multiplier is odd. */
  static String tokenOf(long id) {
    return HexFormat.of().toHexDigits(id * 0x9E3779B97F4A7C15L);
  }

  private static void write(Path path, int files) {
    Context context = Context.withDefaults();
    WrittenFile[] written = new WrittenFile[files];
    try (Transaction table =
        Committer.of("delta")
            .create(
                path.toString(),
                new TableDefinition(StoredField.of(COLUMNS), List.of(), Map.of()),
                null,
                new Operation(Effect.APPEND, "CREATE TABLE AS SELECT", Map.of(), List.of()),
                context)) {
      Workers.forEach(
          files,
          context,
          file -> {
            try (ParquetWriter writer =
                new ParquetWriter(
                    Storage.of(context).create(table.newFilePath(List.of()), false),
                    table.dataColumns(),
                    WriteOptions.DEFAULTS,
                    context)) {
              writer.write(rowsFrom((long) file * FILE_ROWS));
              written[file] = writer.finish();
            }
          });
      for (WrittenFile file : written) {
        table.add(file, List.of(), Map.of());
      }
      table.commit();
    }
  }

  private static Batch rowsFrom(long first) {
    LongBuilder ids = (LongBuilder) VectorBuilder.of(Primitive.BIGINT);
    BytesBuilder tokens = (BytesBuilder) VectorBuilder.of(Primitive.VARCHAR);
    for (long id = first; id < first + FILE_ROWS; id++) {
      ids.appendLong(id);
      tokens.appendString(tokenOf(id));
    }
    return new Batch(List.of(ids.build(), tokens.build()), FILE_ROWS);
  }
}
