package dev.skipstone.layout.files;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.io.parquet.variant.Shredding;
import dev.skipstone.io.parquet.write.EncodedRowGroup;
import dev.skipstone.io.parquet.write.RowGroupEncoder;
import dev.skipstone.io.parquet.write.WriteOptions;
import dev.skipstone.planner.table.ColumnNames;
import dev.skipstone.scan.pool.Sink;
import dev.skipstone.scan.pool.Workers;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * Hands out a write's encoders, and sets memory aside for them first. Otherwise a sort below would
 * take it all, and leave them to write tiny row groups.
 */
public final class Encoders implements AutoCloseable {
  private static final long MOST_BYTES = 512 << 20;
  private static final long BYTES_PER_LEAF = 192 << 10;

  private final Shredding shredding;
  private final WriteOptions options;
  private final Context context;
  private final Reservation memory;
  private final Queue<RowGroupEncoder> opened = new ConcurrentLinkedQueue<>();
  private final int perWorker;
  private final long share;

  /** Reserves memory for each worker to keep up to {@code wanted} encoders open. */
  public Encoders(
      List<StoredField> columns,
      Shredding.Policy policy,
      WriteOptions options,
      int wanted,
      Context context) {
    this.shredding = new Shredding(columns, policy);
    this.options = options;
    this.context = context;
    this.memory = new Reservation(context.memory(), "writing Parquet");
    int workers = Workers.threads(context);
    long least = BYTES_PER_LEAF * ColumnNames.leaves(columns).size();
    long bytes =
        Math.min(
            Math.min(MOST_BYTES, context.memory().limit() / 4),
            (least + Math.min(MOST_BYTES, options.rowGroupBytes())) * workers * wanted);
    while (!memory.tryResize(bytes)) {
      bytes /= 2;
    }
    this.perWorker = (int) Math.max(1, Math.min(wanted, bytes / workers / least));
    this.share = bytes / workers / perWorker;
  }

  /** How many encoders each worker may keep open. */
  int perWorker() {
    return perWorker;
  }

  RowGroupEncoder open(Consumer<EncodedRowGroup> output) {
    RowGroupEncoder encoder =
        new RowGroupEncoder(shredding, options, context, output).prepaid(share);
    opened.add(encoder);
    return encoder;
  }

  /** Encodes all rows on the workers, which call {@code output} side by side. */
  public void drain(BatchSource rows, Consumer<EncodedRowGroup> output) {
    Workers.drain(
        rows,
        context,
        () -> {
          RowGroupEncoder encoder = open(output);
          return new Sink() {
            @Override
            public void accept(Batch batch) {
              encoder.write(batch);
            }

            @Override
            public void finish() {
              encoder.flush();
            }
          };
        });
  }

  @Override
  public void close() {
    opened.forEach(RowGroupEncoder::close);
    memory.close();
  }
}
