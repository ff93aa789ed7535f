package dev.skipstone.scan.group;

import dev.skipstone.io.Context;
import dev.skipstone.io.memory.MemoryBudget;
import dev.skipstone.io.memory.Reservation;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchGather;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.vector.BatchSource;
import dev.skipstone.scan.aggregate.Aggregator;
import dev.skipstone.scan.pool.Workers;
import dev.skipstone.scan.spill.SpillFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One grouping by many workers. Each fills a {@link Part} of its own, without locks. The parts are
 * then split by hash, and each partition is merged by one worker, in cache. A part that outgrows
 * memory is split early, and its partitions wait on disk.
 */
final class Grouping implements AutoCloseable {
  private static final String PURPOSE = "an aggregation";
  private static final long BYTES_PER_PARTITION = 1 << 20;
  private static final long UNACCOUNTED_BYTES = 512 << 10;

  private final List<DataType> keyTypes;
  private final List<DataType> resultTypes;
  private final Supplier<List<Aggregator>> newAggregators;
  private final Context context;
  private final List<Part> parts = new ArrayList<>();
  private final List<List<SpillFile.Block>> spilled = new ArrayList<>();
  private @Nullable SpillFile file;

  Grouping(
      List<DataType> keyTypes,
      List<DataType> resultTypes,
      Supplier<List<Aggregator>> newAggregators,
      Context context) {
    this.keyTypes = keyTypes;
    this.resultTypes = resultTypes;
    this.newAggregators = newAggregators;
    this.context = context;
  }

  /** The part for a worker, numbered from 0. A later phase's workers continue the same parts. */
  synchronized Part part(int worker) {
    while (parts.size() <= worker) {
      parts.add(new Part());
    }
    return parts.get(worker);
  }

  /** The keys and results, once every row is in. */
  BatchSource finish() {
    if (file != null) {
      Workers.forEach(parts.size(), context, i -> parts.get(i).spill());
      return merged(spilled.size(), this::spilledPieces);
    }
    List<GroupTable> tables = new ArrayList<>();
    long bytes = 0;
    for (Part part : parts) {
      if (part.table.size() > 0) {
        tables.add(part.table);
        bytes += part.table.retainedBytes();
      }
    }
    if (tables.size() <= 1) {
      return BatchSource.serial(
          () ->
              tables.isEmpty()
                  ? () -> null
                  : new ResultReader(keyTypes, resultTypes).of(tables.get(0)));
    }
    long perPartition =
        Math.min(
            BYTES_PER_PARTITION, 1 + context.memory().limit() / (16L * Workers.threads(context)));
    int bits =
        keyTypes.isEmpty()
            ? 0
            : Math.min(
                Partitions.MOST_BITS, Long.SIZE - Long.numberOfLeadingZeros(bytes / perPartition));
    Batch[] states = new Batch[tables.size()];
    Partitions[] partitions = new Partitions[tables.size()];
    IntConsumer split =
        i -> {
          states[i] = tables.get(i).state();
          partitions[i] = new Partitions(tables.get(i).keys(), bits);
        };
    if (bits == 0) {
      for (int i = 0; i < states.length; i++) {
        split.accept(i);
      }
    } else {
      Workers.forEach(states.length, context, split);
    }
    return merged(
        1 << bits,
        partition -> {
          List<Piece> pieces = new ArrayList<>();
          for (int i = 0; i < states.length; i++) {
            for (int[] rows : partitions[i].pieces(partition)) {
              pieces.add(new Piece(states[i], rows, rows.length));
            }
          }
          return pieces.iterator();
        });
  }

  @Override
  public synchronized void close() {
    parts.forEach(part -> part.memory.close());
    parts.clear();
    if (file != null) {
      file.close();
    }
  }

  private GroupTable newTable() {
    return new GroupTable(keyTypes, newAggregators.get());
  }

  private synchronized SpillFile file() {
    if (file == null) {
      file = new SpillFile(newTable().stateTypes());
      for (int i = 0; i < 1 << Partitions.MOST_BITS; i++) {
        spilled.add(Collections.synchronizedList(new ArrayList<>()));
      }
    }
    return file;
  }

  private Iterator<Piece> spilledPieces(int partition) {
    return spilled.get(partition).stream()
        .map(block -> new Piece(file().read(block), Batch.everyRow(block.rows()), block.rows()))
        .iterator();
  }

  private BatchSource merged(int partitions, IntFunction<Iterator<Piece>> pieces) {
    AtomicInteger claimed = new AtomicInteger();
    return new BatchSource() {
      @Override
      public int parallelism() {
        return partitions;
      }

      @Override
      public BatchReader newReader() {
        return new Merger(
            () -> {
              int partition = claimed.getAndIncrement();
              return partition < partitions ? pieces.apply(partition) : null;
            });
      }
    };
  }

  /** Some rows of a table's state. */
  @SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
  private record Piece(Batch state, int[] rows, int count) {}

  /** One worker's groups. */
  final class Part {
    private final Reservation memory = new Reservation(context.memory(), PURPOSE);
    private GroupTable table = newTable();

    void add(Batch keys, Batch rows, int[] aggregates) {
      table.add(keys, rows, aggregates);
      account();
    }

    void addResults(Batch results) {
      table.addResults(results);
      account();
    }

    private void account() {
      long bytes = table.retainedBytes();
      if (keyTypes.isEmpty()) {
        memory.resize(bytes);
      } else if (!fits(bytes)) {
        spill();
      }
    }

    /** A small table would free too little. A large one needs room to double in its next step. */
    private boolean fits(long bytes) {
      if (bytes <= context.memory().share() / (16L * Workers.threads(context))) {
        return memory.tryResizeSmall(bytes) || bytes <= UNACCOUNTED_BYTES;
      }
      return memory.tryResize(bytes) && MemoryBudget.processCanSpare(bytes);
    }

    private void spill() {
      SpillFile target = file();
      Batch state = table.state();
      Partitions partitions = new Partitions(table.keys(), Partitions.MOST_BITS);
      for (int partition = 0; partition < spilled.size(); partition++) {
        context.checkCancelled();
        for (int[] rows : partitions.pieces(partition)) {
          spilled.get(partition).add(target.write(state, rows, 0, rows.length));
        }
      }
      table = newTable();
      memory.close();
    }
  }

  /** Merges one partition after another, and yields each one's results. */
  private final class Merger implements BatchReader {
    private final Supplier<@Nullable Iterator<Piece>> partitions;
    private final Reservation memory = new Reservation(context.memory(), PURPOSE);
    private final BatchGather keyGather = new BatchGather(keyTypes);
    private final ResultReader results = new ResultReader(keyTypes, resultTypes);
    private int expectedGroups;

    Merger(Supplier<@Nullable Iterator<Piece>> partitions) {
      this.partitions = partitions;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = results.next();
      if (batch != null) {
        return batch;
      }
      Iterator<Piece> pieces = partitions.get();
      if (pieces == null) {
        return null;
      }
      GroupTable table = newTable();
      table.expect(expectedGroups);
      while (pieces.hasNext()) {
        context.checkCancelled();
        Piece piece = pieces.next();
        table.merge(piece.state(), piece.rows(), piece.count(), keyGather);
        memory.resize(table.retainedBytes());
      }
      expectedGroups = table.size();
      results.of(table);
      return Batch.EMPTY;
    }

    @Override
    public void close() {
      memory.close();
    }
  }
}
