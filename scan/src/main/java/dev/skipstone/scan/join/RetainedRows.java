package dev.skipstone.scan.join;

import dev.skipstone.io.Context;
import dev.skipstone.io.memory.Reservation;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchBuilder;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.vector.BatchSource;
import dev.skipstone.scan.exec.BlockingSource;
import dev.skipstone.scan.exec.Columns;
import dev.skipstone.scan.exec.MappedSource;
import dev.skipstone.scan.exec.Operators;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.scan.pool.Sink;
import dev.skipstone.scan.pool.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link Plan.Retain}: read once, by whichever of its consumers asks first. */
public final class RetainedRows {
  private final List<Batch> batches = new ArrayList<>();
  private @Nullable Retainer retainer;

  /** The node's own rows. */
  public BatchSource retain(Plan.Retain plan, Operators operators) {
    retainer = new Retainer(plan, operators);
    return retainer;
  }

  /** The retained columns, for a {@link Plan.Replay}. */
  public BatchSource replay() {
    return new BlockingSource() {
      @Override
      protected BatchSource prepare() {
        Retainer source = Objects.requireNonNull(retainer);
        source.parallelism();
        int[] positions = Columns.positions(source.plan.columns(), source.plan.outputs());
        return new MappedSource(rows(), () -> batch -> batch.select(positions));
      }
    };
  }

  private BatchSource rows() {
    Queue<Batch> remaining = new ConcurrentLinkedQueue<>(batches);
    return new BatchSource() {
      @Override
      public int parallelism() {
        return Math.max(1, batches.size());
      }

      @Override
      public BatchReader newReader() {
        return remaining::poll;
      }
    };
  }

  private final class Retainer extends BlockingSource {
    private final Plan.Retain plan;
    private final Context context;
    private final BatchSource input;
    private final Reservation memory;

    Retainer(Plan.Retain plan, Operators operators) {
      this.plan = plan;
      this.context = operators.context();
      this.input = operators.open(plan.input());
      this.memory = new Reservation(context.memory(), "a correlated subquery");
    }

    @Override
    protected BatchSource prepare() {
      List<DataType> types = Columns.types(plan.outputs());
      Workers.<Sink>drain(
          input,
          context,
          () ->
              batch -> {
                BatchBuilder copy = new BatchBuilder(types);
                copy.appendAll(batch);
                memory.grow(copy.retainedBytes());
                synchronized (batches) {
                  batches.add(copy.build());
                }
              });
      return rows();
    }

    @Override
    protected void release() {
      memory.close();
    }
  }
}
