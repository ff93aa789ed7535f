package dev.skipstone.engine.join;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BatchSource;
import dev.skipstone.core.vector.MappedSource;
import dev.skipstone.engine.operator.BlockingSource;
import dev.skipstone.engine.operator.ChainedReader;
import dev.skipstone.engine.operator.Columns;
import dev.skipstone.engine.operator.DynamicFilters;
import dev.skipstone.engine.operator.Sources;
import dev.skipstone.engine.plan.Plan;
import dev.skipstone.engine.spill.HashPartitions;
import dev.skipstone.expr.Expr;
import dev.skipstone.scan.pool.Workers;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Runs a {@link Plan.Join}. The build side is read first, and its keys prune the probe side's
 * scans. If it does not fit in memory, both sides are split by key on disk, and each pair of parts
 * is a join of its own.
 */
public final class JoinSource extends BlockingSource {
  static final String PURPOSE = "a join";

  /** A part that is still too large after this many splits holds few keys. */
  private static final int MOST_SPLITS = 2;

  private final JoinShape shape;
  private final BatchSource build;
  private final BatchSource probe;
  private final int splits;
  private final Context context;
  private final Consumer<JoinTable> pruneProbe;
  private final HashPartitions buildParts;
  private final HashPartitions probeParts;
  private final List<BuildBuffer> buffers = new CopyOnWriteArrayList<>();

  private JoinSource(
      JoinShape shape,
      BatchSource build,
      BatchSource probe,
      int splits,
      Context context,
      Consumer<JoinTable> pruneProbe) {
    this.shape = shape;
    this.build = build;
    this.probe = probe;
    this.splits = splits;
    this.context = context;
    this.pruneProbe = pruneProbe;
    this.buildParts = partitions(shape.buildColumns, shape.coarsest().buildKeys());
    this.probeParts = partitions(shape.probeColumns, shape.coarsest().probeKeys());
  }

  public static BatchSource of(
      JoinShape shape,
      BatchSource build,
      BatchSource probe,
      DynamicFilters filters,
      Context context) {
    boolean repeatsMatter = shape.join.kind().showsRight() || shape.join.buildsLeft();
    return new JoinSource(
        shape,
        repeatsMatter
            ? build
            : new MappedSource(
                build, () -> new BuildDeduplicator(Columns.types(shape.buildColumns), context)),
        probe,
        0,
        context,
        table -> new ProbePruning(table, filters).apply());
  }

  @Override
  protected BatchSource prepare() {
    Workers.drain(build, context, this::newBuffer);
    if (buffers.stream().anyMatch(BuildBuffer::hasSpilled)) {
      buffers.forEach(BuildBuffer::spill);
      return joinOnDisk();
    }
    JoinTable table = BuildBuffer.index(buffers, shape, context);
    pruneProbe.accept(table);
    return table.join(table.needsNoProbe() ? BatchSource.serial(() -> () -> null) : probe);
  }

  @Override
  protected void release() {
    try (buildParts;
        probeParts) {
      buffers.forEach(BuildBuffer::close);
    }
  }

  private BatchSource joinOnDisk() {
    buildParts.seal();
    probeParts.spill();
    Workers.drain(probe, context, probeParts::newWriter);
    probeParts.seal();
    Queue<Integer> parts = new ConcurrentLinkedQueue<>();
    for (int part = 0; part < HashPartitions.COUNT; part++) {
      if (buildParts.rowCount(part) + probeParts.rowCount(part) > 0) {
        parts.add(part);
      }
    }
    return Sources.parallel(
        parts.size(),
        () ->
            new ChainedReader(
                () -> {
                  Integer part = parts.poll();
                  return part == null ? null : joinPart(part);
                }));
  }

  private BatchReader joinPart(int part) {
    return Sources.readOnce(
        new JoinSource(
            shape,
            BatchSource.serial(() -> buildParts.read(part)),
            BatchSource.serial(() -> probeParts.read(part)),
            splits + 1,
            context,
            table -> {}));
  }

  private BuildBuffer newBuffer() {
    boolean canSplit = splits < MOST_SPLITS && !shape.coarsest().keys().isEmpty();
    BuildBuffer buffer =
        new BuildBuffer(Columns.types(shape.buildColumns), canSplit ? buildParts : null, context);
    buffers.add(buffer);
    return buffer;
  }

  private HashPartitions partitions(List<Expr.Column> columns, List<Expr.Column> keys) {
    return new HashPartitions(
        Columns.types(columns), Columns.positions(keys, columns), splits, context, PURPOSE);
  }
}
