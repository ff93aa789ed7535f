package dev.skipstone.engine.group;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchBuilder;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.engine.hash.BatchPartitioner;
import dev.skipstone.engine.hash.Hashes;
import dev.skipstone.io.type.DataType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows whose grouping is deferred, ordered by hash. If nearly every key is new, a worker's table
 * would outgrow the CPU cache and reduce nothing, so these rows are grouped once, by partition.
 */
final class DeferredRows {
  private static final int PARTITIONS = 1 << GroupPartitions.MOST_BITS;
  private static final int FEWEST_CHUNK_ROWS = Batch.MAX_ROWS / 2;
  private static final int ESTIMATOR_PRECISION = 10;
  private static final int CHUNKS_BETWEEN_ESTIMATES = 8;

  /** Rows, and the first of them in each partition. */
  @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
  private record Chunk(Batch rows, char[] starts, long bytes) {}

  final GroupInput input;

  /** The input's, and then that of the hashes if they are worth keeping. */
  final List<DataType> storedTypes;

  private final BatchPartitioner scatter =
      new BatchPartitioner(PARTITIONS, Long.SIZE - GroupPartitions.MOST_BITS);
  private final UltraLogLog distinctKeys = UltraLogLog.create(ESTIMATOR_PRECISION);
  private final Deque<Chunk> chunks = new ArrayDeque<>();
  private final BatchBuilder fewRows;
  private long rows;
  private long bytes;

  DeferredRows(GroupInput input) {
    this.input = input;
    this.storedTypes = new ArrayList<>(input.types());
    if (Hashes.areCostly(input.types().subList(0, input.keyCount()))) {
      storedTypes.add(DataType.Primitive.BIGINT);
    }
    this.fewRows = new BatchBuilder(input.types());
  }

  void add(Batch batch) {
    if (batch.size() >= FEWEST_CHUNK_ROWS) {
      seal();
      addChunk(batch);
    } else {
      fewRows.appendAll(batch);
      if (fewRows.size() >= FEWEST_CHUNK_ROWS) {
        seal();
      }
    }
  }

  /** Must follow the last {@link #add}, before any rows are taken. */
  void seal() {
    if (fewRows.size() > 0) {
      addChunk(fewRows.build());
      fewRows.clear();
    }
  }

  /** Whether keys repeat so often that a hash table would be under half the size. */
  boolean repeatsKeys() {
    return chunks.size() % CHUNKS_BETWEEN_ESTIMATES == 0
        && (double) rows > 2 * distinctKeys.getDistinctCountEstimate();
  }

  long retainedBytes() {
    return bytes + fewRows.retainedBytes();
  }

  /** The hashes of rows that came from here, if they were kept. */
  long @Nullable [] hashesOf(Batch stored) {
    int column = input.types().size();
    return column < storedTypes.size() ? ((LongVector) stored.column(column)).values() : null;
  }

  /** Removes the oldest rows; null once there are none. */
  @Nullable Batch poll() {
    Chunk chunk = chunks.poll();
    if (chunk == null) {
      return null;
    }
    bytes -= chunk.bytes;
    return chunk.rows;
  }

  /** Hands out the rows of one of {@code 2^bits} partitions, oldest first, in a reused buffer. */
  void read(int partition, int bits, BatchBuilder buffer, Consumer<Batch> consumer) {
    int width = PARTITIONS >> bits;
    for (Iterator<Chunk> rest = chunks.iterator(); rest.hasNext(); ) {
      buffer.clear();
      fill(buffer, rest, partition * width, (partition + 1) * width);
      buffer.build().forEachPiece(consumer);
    }
  }

  private static void fill(BatchBuilder buffer, Iterator<Chunk> chunks, int first, int past) {
    int[] everyRow = Batch.everyRow(Batch.MAX_ROWS);
    while (chunks.hasNext() && buffer.size() < FEWEST_CHUNK_ROWS) {
      Chunk chunk = chunks.next();
      buffer.append(
          chunk.rows, everyRow, chunk.starts[first], chunk.starts[past] - chunk.starts[first]);
    }
  }

  private char[] starts() {
    char[] starts = new char[PARTITIONS + 1];
    for (int partition = 0; partition <= PARTITIONS; partition++) {
      starts[partition] = (char) scatter.start(partition);
    }
    return starts;
  }

  private void estimate(long[] hashes, int size) {
    for (int row = 0; row < size; row++) {
      distinctKeys.add(hashes[row]);
    }
  }

  private void addChunk(Batch batch) {
    int size = batch.size();
    long[] hashes = scatter.split(input.keysOf(batch));
    estimate(hashes, size);
    char[] starts = starts();
    List<Vector> columns = new ArrayList<>(batch.columns());
    columns.add(new LongVector(hashes, null, size));
    BatchBuilder ordered = new BatchBuilder(storedTypes);
    ordered.append(new Batch(columns, size), scatter.rows(), 0, size);
    Chunk chunk = new Chunk(ordered.build(), starts, ordered.retainedBytes() + 2L * starts.length);
    chunks.add(chunk);
    rows += size;
    bytes += chunk.bytes;
  }
}
