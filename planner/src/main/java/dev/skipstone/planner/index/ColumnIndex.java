package dev.skipstone.planner.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.planner.index.segment.FileKey;
import dev.skipstone.planner.index.segment.Segment;
import dev.skipstone.planner.table.FileIndex;
import dev.skipstone.planner.table.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One index as a snapshot sees it: its sound segments, and which of them covers each file. */
public final class ColumnIndex {
  private static final long UNKNOWN = 0;
  private static final long UNCOVERED = -1;

  /** Cached for the snapshot's life, since matching files to segments hashes every name. */
  private static final Map<FileIndex, Map<List<Object>, Matched>> PLACES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Snapshot table;
  private final List<Segment> segments;
  private final UndatedEntries undated;
  private final Matched matched;
  private boolean isOutdated;

  /** What is known so far of where a snapshot's files are in some segments. */
  private static final class Matched {
    final AtomicLongArray places;
    @Nullable Coverage coverage;

    Matched(int files) {
      places = new AtomicLongArray(files);
    }
  }

  private ColumnIndex(Snapshot table, List<Segment> segments, UndatedEntries undated) {
    this.undated = undated;
    this.table = table;
    this.segments = segments;
    Map<List<Object>, Matched> known =
        PLACES.computeIfAbsent(table.files(), files -> new ConcurrentHashMap<>());
    this.matched =
        known.computeIfAbsent(
            List.of(segments.stream().map(Segment::file).toList(), undated),
            key -> new Matched(table.files().count()));
  }

  /** An index as queries use it. */
  public static ColumnIndex open(
      Snapshot table, ColumnPath column, IndexFolder folder, String id, Context context) {
    return open(table, column, folder.segments(id), UndatedEntries.of(folder, id), context);
  }

  /** Some segments, as a refresh sees them: {@link UndatedEntries} are to be built anew. */
  public static ColumnIndex ofSegments(
      Snapshot table, ColumnPath column, List<FileInfo> files, Context context) {
    return open(table, column, files, UndatedEntries.NONE, context);
  }

  /**
   * Leaves out the segments that are damaged, or that were built when the column had another type.
   */
  private static ColumnIndex open(
      Snapshot table,
      ColumnPath column,
      List<FileInfo> files,
      UndatedEntries undated,
      Context context) {
    String type = IndexableColumns.typeOf(column);
    List<Segment> segments = new ArrayList<>();
    List<SkipstoneException> failures = new ArrayList<>();
    for (FileInfo file : files) {
      try {
        Segment segment = Segment.open(file, context);
        if (segment.contents().origin().type().equals(type)) {
          segments.add(segment);
        }
      } catch (SkipstoneException e) {
        context.checkCancelled();
        failures.add(e);
      }
    }
    ColumnIndex index = new ColumnIndex(table, segments, undated);
    failures.forEach(index::noteFailure);
    return index;
  }

  void noteFailure(SkipstoneException ofSegment) {
    isOutdated |= ofSegment.code() == ErrorCode.NOT_FOUND;
  }

  /** Whether a segment has been deleted, so that the folder should be listed again. */
  boolean isOutdated() {
    return isOutdated;
  }

  public List<Segment> segments() {
    return segments;
  }

  /** The first segment that covers one of the snapshot's files, or -1. */
  public int segmentOf(int file) {
    return (int) (place(file) >> 32);
  }

  /** A covered file's position among those of its segment. */
  public int ordinalOf(int file) {
    return (int) place(file) - 1;
  }

  Coverage coverage() {
    synchronized (matched) {
      if (matched.coverage == null) {
        matched.coverage = new Coverage(this, table.files());
      }
      return matched.coverage;
    }
  }

  public int coveredFiles() {
    return (int)
        IntStream.range(0, table.files().count()).filter(file -> segmentOf(file) >= 0).count();
  }

  private long place(int file) {
    long place = matched.places.getOpaque(file);
    if (place == UNKNOWN) {
      FileInfo info = table.files().file(file).info();
      place = find(info, segment -> true);
      FileInfo earlier = place == UNCOVERED ? undated.describe(info) : null;
      if (earlier != null) {
        place = find(earlier, segment -> undated.isCurrent(info, segment));
      }
      matched.places.setOpaque(file, place);
    }
    return place;
  }

  private long find(FileInfo file, Predicate<FileInfo> isTrusted) {
    FileKey key = FileKey.of(table.location(), file);
    for (int i = 0; i < segments.size(); i++) {
      int ordinal = segments.get(i).contents().granules().ordinalOf(key);
      if (ordinal >= 0 && isTrusted.test(segments.get(i).file())) {
        return ((long) i << 32) + ordinal + 1;
      }
    }
    return UNCOVERED;
  }
}
