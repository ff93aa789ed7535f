package dev.skipstone.engine.window;

import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.engine.aggregate.Aggregator;
import dev.skipstone.engine.aggregate.state.PrefixSums;
import dev.skipstone.engine.plan.AggregateCall;
import dev.skipstone.engine.plan.WindowCall;
import java.util.Arrays;

/** An aggregate over each row's frame, by whichever method takes the least work. */
final class FrameAggregation {
  /** Frames of up to this many rows on average are simply added up one by one. */
  private static final int SMALL_FRAME = 16;

  private static final int ROWS_PER_AGGREGATOR = 1 << 16;

  private final AggregateCall call;
  private final OrderedRows rows;
  private final Frames frames;
  private final VectorBuilder results;
  private long reserved;

  /** Adjacent rows with the same frame share one result. This is the first row of each such run. */
  private final int[] owners;

  /** Where among the results each owner's is. */
  private final int[] places;

  FrameAggregation(WindowCall call, OrderedRows rows) {
    this.call = call.call();
    this.rows = rows;
    Frames found = new Frames(call.frame(), rows);
    this.frames = found;
    this.results = VectorBuilder.of(call.call().output().type());
    this.owners = found.firstOfEachRun();
    this.places = Arrays.copyOf(rows.positions, owners.length);
  }

  Vector compute() {
    PrefixSums sums = newAggregator().prefixSums(rows.sorted);
    if (sums != null) {
      addEachFrame(false, (aggregator, from, to) -> aggregator.addRanges(sums, from, to));
    } else {
      addRows();
    }
    return new DictionaryVector(resultOfEachRow(), results.build(), rows.size());
  }

  private void addRows() {
    long work = 0;
    for (int owner : owners) {
      work += sizeOf(owner);
    }
    boolean isSmall = work <= (long) SMALL_FRAME * rows.size();
    SlidingAggregate sliding = isSmall ? null : SlidingAggregate.of(call, rows);
    if (sliding != null) {
      sliding.slide(frames, owners, results);
    } else if (work > 2L * rows.size() && frames.onlyGrow()) {
      addRunning();
    } else if (isSmall || newAggregator().keepsRows()) {
      addEachFrame(
          true,
          (aggregator, from, to) ->
              new AggregatorInput(aggregator, rows.sorted, false).addAll(from, to));
    } else {
      addEachFrame(false, new SegmentTree(this::newAggregator, rows)::addTo);
    }
  }

  private int[] resultOfEachRow() {
    int[] resultOf = new int[rows.size()];
    for (int row = 0, owner = -1; row < resultOf.length; row++) {
      owner += owner + 1 < owners.length && owners[owner + 1] == row ? 1 : 0;
      resultOf[row] = places[owner];
    }
    return resultOf;
  }

  /** Adds the rows from {@code from[i]} up to {@code to[i]} to group {@code i}. */
  private interface Ranges {
    void add(Aggregator aggregator, int[] from, int[] to);
  }

  private void addEachFrame(boolean visitsRows, Ranges ranges) {
    for (int first = 0; first < owners.length; ) {
      int count = 0;
      for (long size = 0;
          first + count < owners.length && count < Batch.MAX_ROWS && size < ROWS_PER_AGGREGATOR;
          count++) {
        size += visitsRows ? sizeOf(owners[first + count]) : 0;
      }
      Aggregator aggregator = newAggregator();
      aggregator.resize(count);
      int[] from = new int[count];
      int[] to = new int[count];
      for (int piece = 0; piece < frames.pieces(); piece++) {
        for (int group = 0; group < count; group++) {
          from[group] = frames.from(piece, owners[first + group]);
          to[group] = frames.to(piece, owners[first + group]);
        }
        ranges.add(aggregator, from, to);
      }
      for (int group = 0; group < count; group++) {
        addResult(aggregator, group);
      }
      first += count;
    }
  }

  /**
   * One group for each partition, whose result is taken each time that it has grown. Many
   * partitions advance side by side, so that a step is a batch and not one row.
   */
  private void addRunning() {
    int[] partitionOf = rows.partitions.runOf();
    int[] lanes = new int[Math.min(Batch.MAX_ROWS, owners.length)];
    for (int next = 0; next < owners.length; ) {
      int firstPartition = partitionOf[owners[next]];
      int active = 0;
      for (int last = -1;
          next < owners.length && (active < lanes.length || partitionOf[owners[next]] == last);
          next++) {
        if (partitionOf[owners[next]] != last) {
          lanes[active++] = next;
          last = partitionOf[owners[next]];
        }
      }
      Aggregator aggregator = newAggregator();
      aggregator.resize(partitionOf[owners[next - 1]] - firstPartition + 1);
      AggregatorInput feed = new AggregatorInput(aggregator, rows.sorted, false);
      for (boolean isFirst = true; active > 0; isFirst = false) {
        for (int i = 0; i < active; i++) {
          int row = owners[lanes[i]];
          int from =
              Math.max(frames.from(0, row), isFirst ? 0 : frames.to(0, owners[lanes[i] - 1]));
          feed.add(from, frames.to(0, row), partitionOf[row] - firstPartition);
        }
        feed.flush();
        int left = 0;
        for (int i = 0; i < active; i++) {
          int owner = lanes[i];
          places[owner] = results.size();
          addResult(aggregator, partitionOf[owners[owner]] - firstPartition);
          if (owner + 1 < owners.length
              && partitionOf[owners[owner + 1]] == partitionOf[owners[owner]]) {
            lanes[left++] = owner + 1;
          }
        }
        active = left;
      }
    }
  }

  private void addResult(Aggregator aggregator, int group) {
    rows.context.checkCancelled();
    aggregator.result(group, results);
    long bytes = results.retainedBytes();
    if (bytes > reserved) {
      long more = bytes - reserved + (bytes >> 6); // A little ahead, as workers share the budget.
      rows.memory.grow(2 * more);
      reserved += more;
    }
  }

  private long sizeOf(int row) {
    long size = 0;
    for (int piece = 0; piece < frames.pieces(); piece++) {
      size += frames.to(piece, row) - frames.from(piece, row);
    }
    return size;
  }

  private Aggregator newAggregator() {
    return Aggregator.of(call, rows.columns);
  }
}
