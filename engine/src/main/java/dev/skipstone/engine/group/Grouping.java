package dev.skipstone.engine.group;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchBuilder;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.engine.aggregate.Aggregator;
import dev.skipstone.engine.operator.Sources;
import dev.skipstone.engine.spill.SpillFile;
import dev.skipstone.io.type.DataType;
import dev.skipstone.scan.pool.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One grouping by many workers. Each fills {@link WorkerGroups} of its own, without locks. These
 * are then split by hash, and each partition is merged by one worker, in cache. A table that
 * outgrows memory is split early, and its partitions wait on disk.
 */
final class Grouping implements AutoCloseable {
  static final String PURPOSE = "an aggregation";
  private static final long BYTES_PER_PARTITION = 1 << 20;

  /** Gives a merger all that the workers have for a partition. */
  private interface Feed {
    void give(int partition, Merger merger);
  }

  private final List<DataType> keyTypes;
  private final List<DataType> resultTypes;
  private final Supplier<List<Aggregator>> newAggregators;
  private final Context context;
  private final Map<Integer, WorkerGroups> workers = new ConcurrentSkipListMap<>();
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

  /** Workers are numbered from 0. Those of a later phase continue the same groups. */
  WorkerGroups ofWorker(int worker) {
    return workers.computeIfAbsent(worker, unused -> new WorkerGroups(this, context));
  }

  /** The keys and results, once every row is in. */
  BatchSource finish() {
    List<WorkerGroups> filled = new ArrayList<>(workers.values());
    if (file != null) {
      Workers.forEach(filled.size(), context, i -> filled.get(i).spillAll());
      return merged(spilled.size(), this::feedSpilled);
    }
    filled.removeIf(worker -> worker.table().size() == 0);
    if (filled.isEmpty()) {
      return BatchSource.serial(() -> () -> null);
    }
    if (filled.size() == 1 && filled.get(0).sealedBacklogs().isEmpty()) {
      return BatchSource.serial(
          () -> new ResultReader(keyTypes, resultTypes).of(filled.get(0).table()));
    }
    return mergedInMemory(filled);
  }

  @Override
  public synchronized void close() {
    workers.values().forEach(WorkerGroups::close);
    workers.clear();
    if (file != null) {
      file.close();
    }
  }

  boolean hasKeys() {
    return !keyTypes.isEmpty();
  }

  GroupTable newTable() {
    return new GroupTable(keyTypes, newAggregators.get(), true);
  }

  void spill(GroupTable table) {
    SpillFile target = file();
    Batch state = table.state();
    GroupPartitions partitions = GroupPartitions.byHash(table, GroupPartitions.MOST_BITS);
    for (int partition = 0; partition < spilled.size(); partition++) {
      context.checkCancelled();
      for (int[] rows : partitions.pieces(partition)) {
        spilled.get(partition).add(target.write(state, rows, 0, rows.length));
      }
    }
  }

  private synchronized SpillFile file() {
    if (file == null) {
      file = new SpillFile(newTable().stateTypes());
      for (int i = 0; i < 1 << GroupPartitions.MOST_BITS; i++) {
        spilled.add(Collections.synchronizedList(new ArrayList<>()));
      }
    }
    return file;
  }

  private void feedSpilled(int partition, Merger merger) {
    for (SpillFile.Block block : spilled.get(partition)) {
      merger.merge(file().read(block), null, Batch.everyRow(block.rows()), block.rows());
    }
  }

  private BatchSource mergedInMemory(List<WorkerGroups> filled) {
    int bits = partitionBits(filled);
    List<DeferredRows> backlogs = new ArrayList<>();
    filled.forEach(worker -> backlogs.addAll(worker.sealedBacklogs()));
    List<GroupTable> tables = filled.stream().map(WorkerGroups::table).toList();
    boolean ascend = backlogs.isEmpty() && tables.stream().allMatch(GroupTable::keysAscend);
    Batch[] states = new Batch[tables.size()];
    GroupPartitions[] partitions =
        ascend
            ? GroupPartitions.byRange(
                    tables.stream().map(table -> (LongVector) table.keys().column(0)).toList(),
                    bits)
                .toArray(GroupPartitions[]::new)
            : new GroupPartitions[tables.size()];
    IntConsumer split =
        i -> {
          states[i] = tables.get(i).state();
          if (!ascend) {
            partitions[i] = GroupPartitions.byHash(tables.get(i), bits);
          }
        };
    if (bits == 0) {
      IntStream.range(0, states.length).forEach(split);
    } else {
      Workers.forEach(states.length, context, split);
    }
    return merged(
        1 << bits,
        (partition, merger) -> {
          List<Piece> pieces = new ArrayList<>();
          for (int i = 0; i < states.length; i++) {
            for (int[] rows : partitions[i].pieces(partition)) {
              pieces.add(new Piece(states[i], tables.get(i).hashes(), rows));
            }
          }
          if (ascend) {
            // Workers read different ranges of sorted rows, so the merged keys can often ascend
            // too.
            pieces.sort(Comparator.comparingLong(Piece::firstKey));
          }
          pieces.forEach(
              piece -> merger.merge(piece.state, piece.hashes, piece.rows, piece.rows.length));
          backlogs.forEach(backlog -> merger.add(backlog, partition, bits));
        });
  }

  /** Some rows of a table's state. */
  @SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
  private record Piece(Batch state, long @Nullable [] hashes, int[] rows) {
    long firstKey() {
      return ((LongVector) state.column(0)).values()[rows[0]];
    }
  }

  private int partitionBits(List<WorkerGroups> filled) {
    long bytes = 0;
    for (WorkerGroups worker : filled) {
      bytes += worker.retainedBytes();
    }
    long perPartition =
        Math.min(
            BYTES_PER_PARTITION, 1 + context.memory().limit() / (16L * Workers.threads(context)));
    return hasKeys()
        ? Math.min(
            GroupPartitions.MOST_BITS, Long.SIZE - Long.numberOfLeadingZeros(bytes / perPartition))
        : 0;
  }

  private BatchSource merged(int partitions, Feed feed) {
    AtomicInteger claimed = new AtomicInteger();
    return Sources.parallel(partitions, () -> new Merger(partitions, claimed, feed));
  }

  /** Merges one partition after another, and yields each one's results. */
  private final class Merger implements BatchReader {
    private final int partitions;
    private final AtomicInteger claimed;
    private final Feed feed;
    private final Reservation memory = new Reservation(context.memory(), PURPOSE);
    private final Map<GroupInput, BatchBuilder> buffers = new HashMap<>();
    private final ResultReader results = new ResultReader(keyTypes, resultTypes);
    private final GroupTable table = new GroupTable(keyTypes, newAggregators.get(), false);

    Merger(int partitions, AtomicInteger claimed, Feed feed) {
      this.partitions = partitions;
      this.claimed = claimed;
      this.feed = feed;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = results.next();
      if (batch != null) {
        return batch;
      }
      int partition = claimed.getAndIncrement();
      if (partition >= partitions) {
        return null;
      }
      table.clear(newAggregators.get());
      feed.give(partition, this);
      results.of(table);
      return Batch.EMPTY;
    }

    @Override
    public void close() {
      memory.close();
    }

    void merge(Batch state, long @Nullable [] hashes, int[] rows, int count) {
      table.merge(state, hashes, rows, count);
      account();
    }

    void add(DeferredRows backlog, int partition, int bits) {
      BatchBuilder buffer =
          buffers.computeIfAbsent(backlog.input, input -> new BatchBuilder(backlog.storedTypes));
      backlog.read(
          partition,
          bits,
          buffer,
          rows -> {
            table.addScattered(rows, backlog.hashesOf(rows), backlog.input);
            account();
          });
    }

    private void account() {
      context.checkCancelled();
      memory.resize(table.retainedBytes());
    }
  }
}
