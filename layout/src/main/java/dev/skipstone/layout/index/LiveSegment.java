package dev.skipstone.layout.index;

import dev.skipstone.planner.index.segment.Granules;
import dev.skipstone.planner.index.segment.Segment;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A segment, with those of its files that the table still has and no earlier segment covers. */
record LiveSegment(Segment segment, BitSet ordinals) {
  List<Granules.File> files() {
    return ordinals.stream().mapToObj(layout()::file).toList();
  }

  int[] granules() {
    return ordinals.stream()
        .flatMap(ordinal -> IntStream.range(layout().first(ordinal), layout().first(ordinal + 1)))
        .toArray();
  }

  boolean isMostlyDead() {
    return 2 * ordinals.cardinality() < layout().fileCount();
  }

  long size() {
    return segment.file().size();
  }

  private Granules layout() {
    return segment.contents().granules();
  }
}
