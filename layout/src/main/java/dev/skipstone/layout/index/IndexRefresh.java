package dev.skipstone.layout.index;

import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.index.ColumnIndex;
import dev.skipstone.planner.index.IndexFolder;
import dev.skipstone.planner.index.IndexKind;
import dev.skipstone.planner.index.keys.AddressKeys;
import dev.skipstone.planner.index.segment.Segment;
import dev.skipstone.planner.index.segment.SegmentContents;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.planner.table.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Brings one index up to a snapshot. It needs no lock: segments are only added or retired, so
 * concurrent refreshes can at worst leave a file uncovered.
 */
final class IndexRefresh {
  /** Segments below this size are cheap to rewrite, and each one costs a lookup. */
  private static final long TINY_SEGMENT = 256 << 10;

  /** After a commit, a tiny segment is merged only if it is within this factor of the smallest. */
  private static final int MOST_AMPLIFICATION = 32;

  /** Past this many retired segments, tiny ones are deleted at once to keep listings short. */
  private static final int MOST_RETIRED = 8;

  /**
   * What this process's last refresh of an index left: every file of that version covered.
   *
   * @param entries the files that the segments had between them
   */
  private record Covered(Object lineage, int files, long entries) implements Cacheable {
    @Override
    public long retainedBytes() {
      return 100;
    }
  }

  private final Snapshot table;
  private final IndexTarget target;
  private final boolean verifies;
  private final Context context;
  private long retired;

  /** With {@code verifies}, checks every block and file. Without it, looks only at new files. */
  IndexRefresh(Snapshot table, IndexDefinition definition, boolean verifies, Context context) {
    this.verifies = verifies;
    this.table = table;
    this.target =
        new IndexTarget(
            definition, IndexFolder.pathOf(table, context), table.location(), table.commitOrder());
    this.context = context;
  }

  /** Indexes the files that no segment covers. */
  void run(Indexes.Builder builder) {
    ColumnIndex index = retireUnusable();
    int settled = verifies ? 0 : settledFiles(index);
    List<FileInfo> uncovered =
        IntStream.range(settled, table.files().count())
            .filter(file -> index.segmentOf(file) < 0)
            .mapToObj(table.files()::file)
            .filter(this::holdsColumn)
            .map(DataFile::info)
            .toList();
    if (!uncovered.isEmpty()) {
      builder.build(target, uncovered, context);
    }
    try {
      ColumnIndex whole = uncovered.isEmpty() ? index : open(listed());
      long entries = compact(whole, settled == 0);
      context
          .cache()
          .put(
              scope(),
              key(),
              Covered.class,
              new Covered(table.files().lineage(), table.files().count(), entries));
    } catch (SkipstoneException e) {
      if (e.code() == ErrorCode.CORRUPT_FILE && !verifies) {
        // Or else the damaged segment would fail every merge from now on.
        new IndexRefresh(table, target.definition(), true, context).run(builder);
      } else if (e.code() != ErrorCode.NOT_FOUND) { // Another refresh has merged it first.
        throw e;
      }
    }
  }

  /** How many leading files are known to be covered, if the table was only appended to since. */
  private int settledFiles(ColumnIndex index) {
    Covered last = context.cache().find(scope(), key(), Covered.class);
    return last != null
            && last.lineage().equals(table.files().lineage())
            && last.files() <= table.files().count()
            && last.entries() <= entriesOf(index)
        ? last.files()
        : 0;
  }

  private static long entriesOf(ColumnIndex index) {
    return index.segments().stream()
        .mapToLong(segment -> segment.contents().granules().fileCount())
        .sum();
  }

  private Object scope() {
    return Storage.of(context).cacheScope(target.folder());
  }

  private Object key() {
    return List.of(target.folder(), target.definition());
  }

  private ColumnIndex retireUnusable() {
    List<FileInfo> usable = new ArrayList<>();
    for (FileInfo file : listed()) {
      try {
        Segment segment = Segment.open(file, context);
        SegmentContents.Origin origin = segment.contents().origin();
        SegmentContents.Origin wanted = target.origin(0);
        if (verifies) {
          segment.verify(context);
        }
        if (origin.type().equals(wanted.type())
            && origin.keyRange() == wanted.keyRange()
            && !(verifies && lacksKeys(segment))) {
          usable.add(file);
        } else if (origin.commitOrder() <= table.commitOrder()) {
          retire(file);
        }
      } catch (SkipstoneException e) {
        if (e.code() == ErrorCode.CORRUPT_FILE) {
          retire(file);
        } else if (e.code() != ErrorCode.NOT_FOUND) {
          throw e;
        }
      }
    }
    return open(usable);
  }

  /** Such a segment is right, but rules out less than a new one would. */
  private boolean lacksKeys(Segment segment) {
    return target.definition().kind() == IndexKind.CIDR
        && !AddressKeys.unmarked(segment, context).isEmpty();
  }

  /**
   * Merges the smallest segments for as long as each is at most twice the size of those before it
   * together. Segments stay few, and an entry is rewritten only a logarithmic number of times.
   *
   * @param dropsDead whether to look at every file of the table, to find those that it has lost
   * @return how many entries the segments are left with, at least
   */
  private long compact(ColumnIndex index, boolean dropsDead) {
    List<LiveSegment> segments =
        dropsDead ? LiveSegment.in(index, table) : LiveSegment.whole(index);
    long entries = segments.stream().mapToLong(live -> live.ordinals().cardinality()).sum();
    // A segment from a later version covers files that this snapshot would take for dead.
    segments.removeIf(
        live ->
            live.segment().contents().origin().commitOrder() > table.commitOrder()
                || live.segment().contents().origin().keyRange() != target.definition().keyRange());
    segments.stream()
        .filter(live -> live.ordinals().isEmpty())
        .forEach(live -> retire(live.segment().file()));
    segments.removeIf(live -> live.ordinals().isEmpty());
    segments.sort(Comparator.comparingLong(LiveSegment::size));
    long tiny =
        verifies || segments.isEmpty()
            ? TINY_SEGMENT
            : Math.min(TINY_SEGMENT, MOST_AMPLIFICATION * segments.get(0).size());
    int merged = 0;
    long total = 0;
    for (int i = 0;
        i < segments.size() && total + segments.get(i).size() <= PostingSegments.LARGEST_SEGMENT;
        i++) {
      merged = i > 0 && segments.get(i).size() <= Math.max(tiny, 2 * total) ? i + 1 : merged;
      total += segments.get(i).size();
    }
    replace(segments.subList(0, merged));
    segments.stream()
        .skip(merged)
        .filter(LiveSegment::isMostlyDead)
        .forEach(live -> replace(List.of(live)));
    return entries;
  }

  private void replace(List<LiveSegment> segments) {
    if (segments.isEmpty()) {
      return;
    }
    if (target.definition().kind() == IndexKind.MINMAX) {
      MinMaxSegments.merge(target, segments, context);
    } else {
      PostingSegments.merge(target, segments, context);
    }
    segments.forEach(live -> retire(live.segment().file()));
  }

  private void retire(FileInfo segment) {
    if (retired++ >= MOST_RETIRED && segment.size() < TINY_SEGMENT) {
      Segment.delete(segment, context);
      return;
    }
    try (OutputFile marker =
        Storage.of(context).create(segment.path() + IndexFolder.RETIRED, true)) {
      marker.commit();
    }
  }

  /**
   * A file that is partitioned by the column may lack it. Its partition says more than an index.
   */
  private boolean holdsColumn(DataFile file) {
    ColumnPath column = target.definition().column();
    return !table.partitionColumns().contains(column.root()) && !mayLack(file, column.last());
  }

  private static boolean mayLack(DataFile file, StoredField field) {
    return !file.absentValues().isEmpty()
        && (file.absentValues().containsKey(field.id())
            || field.children().stream().anyMatch(child -> mayLack(file, child)));
  }

  private List<FileInfo> listed() {
    IndexFolder folder = IndexFolder.list(table, context);
    String id = target.definition().id();
    retired =
        folder.filesOf(id).stream()
            .filter(file -> file.path().endsWith(IndexFolder.RETIRED))
            .count();
    return folder.segments(id);
  }

  private ColumnIndex open(List<FileInfo> segments) {
    return ColumnIndex.ofSegments(table, target.definition().column(), segments, context);
  }
}
