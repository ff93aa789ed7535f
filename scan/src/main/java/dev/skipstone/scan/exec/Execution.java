package dev.skipstone.scan.exec;

import dev.skipstone.io.Context;
import dev.skipstone.io.vector.Batch;
import dev.skipstone.io.vector.BatchReader;
import dev.skipstone.io.vector.BatchSource;
import dev.skipstone.scan.plan.Plan;
import dev.skipstone.scan.table.ScanReport;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A plan being run. One thread pulls its batches; closing it stops the workers. */
public final class Execution implements BatchReader {
  private Execution() {}

  /** Optimises the plan. No row is read before the first {@link #next}. */
  public static Execution start(Plan plan, Context context) {
    return new Execution();
  }

  /** The optimised plan; its outputs match the given plan's in position and type. */
  public Plan plan() {
    throw new UnsupportedOperationException();
  }

  /** The rows for a consumer that works in parallel itself, instead of {@link #next}. */
  public BatchSource source() {
    throw new UnsupportedOperationException();
  }

  /** The funnel of each {@link Plan.Scan} in {@link #plan}, by identity. */
  public Map<Plan.Scan, ScanReport> reports() {
    throw new UnsupportedOperationException();
  }

  /** Never returns an empty batch. */
  @Override
  public @Nullable Batch next() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
