package dev.skipstone.iceberg.partition;

import dev.skipstone.iceberg.manifest.Partition;
import dev.skipstone.iceberg.partition.Transformed.Range;
import dev.skipstone.io.type.ColumnPath;
import dev.skipstone.io.type.Order;
import dev.skipstone.io.zone.Bounds;
import dev.skipstone.planner.predicate.BoundsEvidence;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.Predicate;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Judges a test of a column by the partition fields that are made from it, once for each partition.
 */
public final class HiddenPartitions implements Evidence {
  /** What is known of one column: its fields by spec id, and a zone for each partition. */
  private record Source(Map<Integer, List<Transformed>> fields, Bounds bounds) {}

  private final Partitions table;
  private final List<Partition> partitions;
  private final int[] partitionOf;
  private final Map<Integer, Optional<Source>> sources = new ConcurrentHashMap<>();

  /** {@code partitionOf} has the number of each file's partition. */
  public HiddenPartitions(Partitions table, int[] partitionOf) {
    this.table = table;
    this.partitions = table.all();
    this.partitionOf = partitionOf;
  }

  public long retainedBytes() {
    return 4L * partitionOf.length + 300L * partitions.size();
  }

  @Override
  public @Nullable ZoneTest about(Predicate.Leaf leaf, BitSet asked) {
    Source source =
        leaf instanceof Predicate.ColumnTest test && BoundsEvidence.reads(leaf)
            ? sources
                .computeIfAbsent(test.column().last().id(), id -> describe(test.column()))
                .orElse(null)
            : null;
    if (source == null) {
      return null;
    }
    ZoneTest byBounds = BoundsEvidence.test(leaf, source.bounds());
    Map<Transformed, Set<Long>> buckets = new HashMap<>();
    Match[] verdicts = new Match[partitions.size()];
    return file -> {
      int partition = partitionOf[file];
      if (verdicts[partition] == null) {
        Match match = byBounds.judge(partition);
        verdicts[partition] =
            match == Match.SOME
                    && leaf instanceof Predicate.Within within
                    && missesBucket(within, source, partitions.get(partition), buckets)
                ? Match.NONE
                : match;
      }
      return verdicts[partition];
    };
  }

  private static boolean missesBucket(
      Predicate.Within test,
      Source source,
      Partition partition,
      Map<Transformed, Set<Long>> buckets) {
    List<Object> points = test.points();
    for (Transformed field : source.fields().getOrDefault(partition.spec(), List.of())) {
      if (points != null
          && field.isBucket()
          && partition.values().get(field.position()) instanceof Long bucket
          && !buckets
              .computeIfAbsent(field, unused -> field.bucketsOf(points, test.column().type()))
              .contains(bucket)) {
        return true;
      }
    }
    return false;
  }

  private Optional<Source> describe(ColumnPath column) {
    Map<Integer, List<Transformed>> fields = table.madeFrom(column.last().id());
    if (fields.isEmpty()) {
      return Optional.empty();
    }
    Bounds.Builder bounds = new Bounds.Builder(column.type());
    for (Partition partition : partitions) {
      append(partition, fields.getOrDefault(partition.spec(), List.of()), bounds);
    }
    return Optional.of(new Source(fields, bounds.build()));
  }

  /** Every transform gives null for null, and for nothing else. */
  private static void append(Partition partition, List<Transformed> fields, Bounds.Builder to) {
    Object low = null;
    Object high = null;
    for (Transformed field : fields) {
      Object value = partition.values().get(field.position());
      if (value == null) {
        to.addConstant(null);
        return;
      }
      Range range = field.range(value);
      if (range != null) {
        low = low == null || Order.compare(range.low(), low) > 0 ? range.low() : low;
        high = high == null || Order.compare(range.high(), high) < 0 ? range.high() : high;
      }
    }
    to.add(
        low,
        high,
        fields.isEmpty() ? Bounds.UNKNOWN : 0,
        fields.stream().anyMatch(Transformed::isIdentity));
  }
}
