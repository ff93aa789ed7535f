package dev.skipstone.planner.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.planner.index.segment.Granules;
import dev.skipstone.planner.predicate.CoarseBounds;
import dev.skipstone.planner.predicate.Evidence;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.RowSlices;
import dev.skipstone.planner.table.FileIndex;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One test, looked up in one index: the granules of each segment that may hold a match. */
final class IndexLookup {
  private static final long[] NO_CUTS = {0};

  private final ColumnIndex index;

  /** Null unless most of a large table is in question. */
  private final @Nullable Coverage coverage;

  /** Null for a segment that can rule nothing out. */
  private final @Nullable BitSet[] candidates;

  /** Reads only the segments that cover some file in question. */
  IndexLookup(ColumnIndex index, IndexProbe probe, BitSet asked, FileIndex files, Context context) {
    this.index = index;
    this.candidates = new BitSet[index.segments().size()];
    // It costs a visit to every file of the table, once.
    int count = asked.cardinality();
    this.coverage =
        count >= Math.max(CoarseBounds.FEWEST_ZONES, files.count() / 8) ? index.coverage() : null;
    long[] bytesAtStake = new long[candidates.length];
    for (int i = 0; coverage != null && i < candidates.length; i++) {
      bytesAtStake[i] =
          coverage.coversAny(i, asked)
              ? (long) Math.ceil((double) coverage.bytes[i] * count / files.count())
              : 0;
    }
    for (int file = coverage == null ? asked.nextSetBit(0) : -1;
        file >= 0;
        file = asked.nextSetBit(file + 1)) {
      int segment = index.segmentOf(file);
      if (segment >= 0) {
        bytesAtStake[segment] += files.sizeOf(file);
      }
    }
    for (int i = 0; i < candidates.length; i++) {
      try {
        candidates[i] =
            bytesAtStake[i] == 0
                ? null
                : probe.candidates(index.segments().get(i), bytesAtStake[i], context);
      } catch (SkipstoneException e) {
        // Unless cancelled, the segment is damaged or gone, so its files are read.
        context.checkCancelled();
        index.noteFailure(e);
      }
    }
  }

  /** Adds the files that have no candidate. False if each must be asked by {@link #rulesOut}. */
  boolean ruleOutInBulk(BitSet ruledOut) {
    if (coverage == null) {
      return false;
    }
    BitSet absent = (BitSet) coverage.covered.clone();
    for (int segment = 0; segment < candidates.length; segment++) {
      BitSet granules = candidates[segment];
      Granules layout = index.segments().get(segment).contents().granules();
      int[] files = coverage.files[segment];
      for (int ordinal = 0; ordinal < files.length; ordinal++) {
        if (granules != null) {
          int next = granules.nextSetBit(layout.first(ordinal));
          if (next < 0 || next >= layout.count()) {
            break;
          }
          ordinal = layout.ordinalWith(next, ordinal);
        }
        if (files[ordinal] != Coverage.NO_FILE) {
          absent.clear(files[ordinal]);
        }
      }
    }
    ruledOut.or(absent);
    return true;
  }

  boolean rulesOut(int file) {
    BitSet granules = candidatesOf(file);
    if (granules == null) {
      return false;
    }
    Granules layout = layoutOf(file);
    int ordinal = index.ordinalOf(file);
    for (int granule = layout.first(ordinal); granule < layout.first(ordinal + 1); granule++) {
      if (granules.get(granule)) {
        return false;
      }
    }
    return true;
  }

  /** Where each of a file's granules starts, and last where the file ends. */
  long[] firstRows(int file) {
    return candidatesOf(file) == null ? NO_CUTS : layoutOf(file).firstRows(index.ordinalOf(file));
  }

  Evidence.@Nullable ZoneTest within(int file, RowSlices slices) {
    BitSet granules = candidatesOf(file);
    if (granules == null) {
      return null;
    }
    int first = layoutOf(file).first(index.ordinalOf(file));
    return slices.bySlice(
        firstRows(file), granule -> granules.get(first + granule) ? Match.SOME : Match.NONE);
  }

  private @Nullable BitSet candidatesOf(int file) {
    int segment = index.segmentOf(file);
    return segment < 0 ? null : candidates[segment];
  }

  private Granules layoutOf(int file) {
    return index.segments().get(index.segmentOf(file)).contents().granules();
  }
}
