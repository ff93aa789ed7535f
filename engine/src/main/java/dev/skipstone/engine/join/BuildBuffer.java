package dev.skipstone.engine.join;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchBuilder;
import dev.skipstone.core.vector.ChunkedRows;
import dev.skipstone.engine.spill.HashPartitions;
import dev.skipstone.io.type.DataType;
import dev.skipstone.scan.pool.Sink;
import dev.skipstone.scan.pool.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One worker's share of a build side. Once any share outgrows memory, all go to partitions. */
final class BuildBuffer implements Sink, AutoCloseable {
  /**
   * The most that the index takes per row. It is reserved early, while spilling is still possible.
   */
  private static final int INDEX_BYTES_PER_ROW = 48;

  private final List<DataType> types;
  private final Reservation memory;
  private final long smallBytes;
  private final @Nullable HashPartitions overflow;
  private ChunkedRows rows;
  private @Nullable Sink partitions;

  /** Without an {@code overflow}, outgrowing memory is an error. */
  BuildBuffer(List<DataType> types, @Nullable HashPartitions overflow, Context context) {
    this.types = types;
    this.memory = new Reservation(context.memory(), JoinSource.PURPOSE);
    this.smallBytes = context.memory().share() / (8L * Workers.threads(context));
    this.overflow = overflow;
    this.rows = new ChunkedRows(types);
  }

  @Override
  public void accept(Batch batch) {
    batch.forEachPiece(this::add);
  }

  private void add(Batch batch) {
    if (partitions != null) {
      partitions.accept(batch);
      return;
    }
    rows.append(batch, Batch.everyRow(batch.size()), 0, batch.size());
    // Reserve double: the columns are copied when the shares are combined.
    long bytes = 2 * rows.retainedBytes() + (long) INDEX_BYTES_PER_ROW * rows.size();
    if (overflow == null) {
      memory.resize(bytes);
    } else if (!(bytes <= smallBytes ? memory.tryResizeSmall(bytes) : memory.tryResize(bytes))) {
      spill();
    }
  }

  boolean hasSpilled() {
    return partitions != null;
  }

  void spill() {
    if (partitions != null || overflow == null) {
      return;
    }
    overflow.spill();
    partitions = overflow.newWriter();
    rows.chunks().forEach(partitions::accept);
    close();
  }

  /** Puts the shares together into a table, whose memory the largest share then holds. */
  static JoinTable index(List<BuildBuffer> shares, JoinShape shape, Context context) {
    BuildBuffer largest =
        Collections.max(shares, Comparator.comparingLong(share -> share.rows.size()));
    List<Batch> chunks = new ArrayList<>();
    shares.forEach(share -> chunks.addAll(share.rows.chunks()));
    BatchBuilder all = BatchBuilder.of(largest.types, chunks);
    chunks.clear();
    for (BuildBuffer share : shares) {
      share.rows = new ChunkedRows(share.types);
      if (share != largest) {
        share.close();
      }
    }
    JoinTable table = new JoinTable(shape, all.build(), context);
    largest.memory.resize(all.retainedBytes() + table.indexBytes());
    return table;
  }

  @Override
  public void close() {
    rows = new ChunkedRows(types);
    memory.resize(0);
  }
}
