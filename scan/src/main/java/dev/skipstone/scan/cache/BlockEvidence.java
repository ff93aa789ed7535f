package dev.skipstone.scan.cache;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.parquet.bloom.BloomFilter;
import dev.skipstone.io.type.Layout;
import dev.skipstone.planner.predicate.BoundsEvidence;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.RowSlices;
import dev.skipstone.scan.block.BlockStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges the slices of a row group by the bounds and membership filters of cached blocks. */
public final class BlockEvidence {
  /** With more, a filter would let most blocks through by chance. */
  private static final int MOST_POINTS = 16;

  /**
   * A chunk's blocks, and the gaps between them, as zones.
   *
   * @param blocks null for a gap
   */
  record Zones(long[] firstRows, Bounds bounds, List<@Nullable PlacedBlock> blocks) {}

  private final Map<ColumnPath, CachedColumn> columns = new HashMap<>();
  private final Map<ColumnPath, Zones> zones = new HashMap<>();

  /** The {@code source} gives null for a column that is never cached. */
  public BlockEvidence(Predicate predicate, Function<ColumnPath, @Nullable CachedColumn> source) {
    predicate.forEachLeaf(
        leaf -> {
          if (leaf instanceof Predicate.ColumnTest test && BoundsEvidence.reads(test)) {
            CachedColumn column = source.apply(test.column());
            if (column != null) {
              column.isTested = true;
            }
            if (column != null && column.chunk.blocks.length > 0) {
              columns.put(test.column(), column);
              zones.put(test.column(), zonesOf(column));
            }
          }
        });
  }

  /** Where the slices must be cut. */
  public List<long[]> firstRows() {
    List<long[]> cuts = new ArrayList<>();
    for (Zones each : zones.values()) {
      cuts.add(each.firstRows());
    }
    return cuts;
  }

  public void refine(RowSlices slices) {
    if (!zones.isEmpty()) {
      slices.judgement().refine((leaf, asked) -> test(leaf, slices, false));
      slices.judgement().refine((leaf, asked) -> test(leaf, slices, true));
    }
  }

  private Evidence.@Nullable ZoneTest test(
      Predicate.Leaf leaf, RowSlices slices, boolean byFilter) {
    ColumnPath path = BoundsEvidence.reads(leaf) ? leaf.columns().get(0) : null;
    Zones known = zones.get(path);
    CachedColumn column = columns.get(path);
    if (known == null || column == null) {
      return null;
    }
    Evidence.ZoneTest test =
        byFilter ? byFilter(leaf, known, column) : BoundsEvidence.test(leaf, known.bounds());
    return test == null ? null : slices.bySlice(known.firstRows(), test);
  }

  private static Zones zonesOf(CachedColumn column) {
    Zones known = column.chunk.zones;
    if (known != null) {
      return known;
    }
    long[] firstRows = new long[2 * column.chunk.blocks.length + 2];
    Bounds.Builder bounds = new Bounds.Builder(column.type);
    List<@Nullable PlacedBlock> blocks = new ArrayList<>();
    firstRows[0] = column.firstRow;
    for (PlacedBlock placed : column.chunk.blocks) {
      if (placed.start > firstRows[blocks.size()]) {
        bounds.addUnknown();
        blocks.add(null);
        firstRows[blocks.size()] = placed.start;
      }
      BlockStatistics.Zone zone = placed.zone;
      if (zone == null) {
        zone = placed.zone = BlockStatistics.zoneOf(placed.block, column.buffers);
      }
      bounds.add(zone.min(), zone.max(), zone.nullCount(), false).withoutNaN();
      blocks.add(placed);
      firstRows[blocks.size()] = placed.end;
    }
    blocks.add(null);
    known = new Zones(Arrays.copyOf(firstRows, blocks.size()), bounds.addUnknown().build(), blocks);
    column.chunk.zones = known;
    return known;
  }

  private static Evidence.@Nullable ZoneTest byFilter(
      Predicate.Leaf leaf, Zones zones, CachedColumn column) {
    List<Object> points = leaf instanceof Predicate.Within within ? within.points() : null;
    Layout layout = column.type.layout();
    if (points == null
        || points.size() > MOST_POINTS
        || (layout != Layout.LONG && layout != Layout.BYTES)) {
      return null;
    }
    long[] hashes = new long[points.size()];
    Arrays.setAll(hashes, i -> BlockStatistics.hashOf(points.get(i)));
    return zone -> {
      PlacedBlock placed = zones.blocks().get(zone);
      BloomFilter filter = placed == null ? null : filterOf(placed, column);
      for (long hash : hashes) {
        if (filter == null || filter.mayContain(hash)) {
          return Match.SOME;
        }
      }
      return Match.NONE;
    };
  }

  private static @Nullable BloomFilter filterOf(PlacedBlock placed, CachedColumn column) {
    if (!placed.hasTriedFilter) {
      placed.hasTriedFilter = true;
      BloomFilter filter = BlockStatistics.filterOf(placed.block, column.buffers);
      if (filter != null && column.addBytes(filter.retainedBytes())) {
        placed.filter = filter;
      }
    }
    return placed.filter;
  }
}
