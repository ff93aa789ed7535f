package dev.skipstone.planner.table;

import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.zone.Bounds;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.planner.predicate.CoarseBounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The file index of every table format: immutable segments of files, less the removed ones.
 *
 * <p>Each file ever added has a <i>slot</i>, its position across the segments. A later version
 * shares the segments and the decoded bounds of the earlier one, so it costs only what changed.
 * Bounds are decoded for a column when a filter first asks for it.
 */
public final class ColumnarFileIndex implements FileIndex, Cacheable {
  /** Making coarse bounds takes about as long as judging every file this often. */
  private static final int USES_BEFORE_COARSE = 4;

  private final String root;
  private final Partitioning partitioning;
  private final List<FileSegment> segments;

  /** The first slot of each segment, and last the number of slots. */
  private final int[] firstSlots;

  private final BitSet removed;
  private final int count;
  private final long totalBytes;
  private final Object lineage;

  /** One zone per slot of the first few segments: all of them, unless inherited. */
  private final Map<ColumnPath, Bounds> slotBounds;

  private final Map<ColumnPath, Optional<Bounds>> liveBounds = new ConcurrentHashMap<>();
  private final Map<Map<String, String>, List<@Nullable Object>> partitionValues =
      new ConcurrentHashMap<>();
  private final Map<ColumnPath, Integer> uses = new ConcurrentHashMap<>();
  private final Map<ColumnPath, CoarseBounds> coarseBounds = new ConcurrentHashMap<>();
  private volatile int @Nullable [] liveSlots;
  private volatile long @Nullable [] sizes;

  private ColumnarFileIndex(Builder built, List<FileSegment> segments, Partitioning partitioning) {
    this.root = built.root;
    this.partitioning = partitioning;
    this.segments = segments;
    this.firstSlots = new int[segments.size() + 1];
    long bytes = 0;
    for (int i = 0; i < segments.size(); i++) {
      firstSlots[i + 1] = Math.addExact(firstSlots[i], segments.get(i).count());
      bytes += segments.get(i).totalBytes();
    }
    this.removed = built.removed;
    this.count = slotCount() - removed.cardinality();
    ColumnarFileIndex base = built.base;
    BitSet newlyRemoved = (BitSet) removed.clone();
    if (base != null) {
      newlyRemoved.andNot(base.removed);
      bytes -= base.removedBytes();
    }
    for (int slot = newlyRemoved.nextSetBit(0);
        slot >= 0;
        slot = newlyRemoved.nextSetBit(slot + 1)) {
      bytes -= sizeOfSlot(slot);
    }
    this.totalBytes = bytes;
    this.lineage = base != null && newlyRemoved.isEmpty() ? base.lineage : new Object();
    this.slotBounds = new ConcurrentHashMap<>();
    if (base != null && base.partitioning.columns().equals(partitioning.columns())) {
      slotBounds.putAll(base.slotBounds);
      if (!base.partitioning.equals(partitioning)) {
        slotBounds.keySet().removeIf(column -> partitioning.columns().contains(column.root()));
      }
    }
  }

  /** Starts an empty index, whose relative paths are below {@code root}. */
  public static Builder builder(String root) {
    return new Builder(root, null);
  }

  /** Starts the next version of this index, which itself stays as it is. */
  public Builder toBuilder() {
    return new Builder(root, this);
  }

  /** The same files, with their partition values read in another way. */
  public ColumnarFileIndex readBy(Partitioning other) {
    return other.equals(partitioning) ? this : new ColumnarFileIndex(toBuilder(), segments, other);
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public DataFile file(int index) {
    int slot = slotOf(index);
    int at = segmentOf(slot);
    FileSegment segment = segments.get(at);
    int row = slot - firstSlots[at];
    Map<String, String> partition = segment.partitions().get(segment.partitionId(row));
    return new DataFile(
        segment.info(row, root),
        typed(partition),
        segment.deletes(row),
        partitioning.absentValues(partition));
  }

  @Override
  public List<@Nullable Object> verbatimPartition(int index) {
    int slot = slotOf(index);
    int at = segmentOf(slot);
    FileSegment segment = segments.get(at);
    Map<String, String> texts =
        segment.partitions().get(segment.partitionId(slot - firstSlots[at]));
    List<@Nullable Object> values = new ArrayList<>();
    for (StoredField column : partitioning.columns()) {
      String text = partitioning.text(column, texts);
      values.add(text == null ? null : new VerbatimValue(text));
    }
    return values;
  }

  @Override
  public long sizeOf(int index) {
    return sizeOfSlot(slotOf(index));
  }

  @Override
  public long sizeOf(BitSet files) {
    if (files.cardinality() < CoarseBounds.FEWEST_ZONES) {
      return FileIndex.super.sizeOf(files);
    }
    long[] all = sizes;
    if (all == null) {
      all = IntStream.range(0, count).mapToLong(this::sizeOf).toArray();
      sizes = all;
    }
    long bytes = 0;
    long[] words = files.toLongArray();
    for (int word = 0; word < words.length; word++) {
      for (long bits = words[word]; bits != 0; bits &= bits - 1) {
        bytes += all[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
      }
    }
    return bytes;
  }

  @Override
  public long totalBytes() {
    return totalBytes;
  }

  @Override
  public long liveRows(int index) {
    int slot = slotOf(index);
    int at = segmentOf(slot);
    return segments.get(at).liveRows(slot - firstSlots[at]);
  }

  @Override
  public @Nullable Bounds bounds(ColumnPath column) {
    return liveBounds.computeIfAbsent(column, this::decode).orElse(null);
  }

  /** The {@link #bounds} in a form that is quicker to judge, once making that pays. */
  public @Nullable CoarseBounds coarseBounds(ColumnPath column) {
    Bounds bounds = count < CoarseBounds.FEWEST_ZONES ? null : bounds(column);
    return bounds == null
            || uses.merge(column, 1, (old, one) -> Math.min(USES_BEFORE_COARSE, old + one))
                < USES_BEFORE_COARSE
        ? null
        : coarseBounds.computeIfAbsent(column, unused -> new CoarseBounds(bounds));
  }

  @Override
  public Object lineage() {
    return lineage;
  }

  /** Whether refreshes have left so many small segments and removed files that reloading pays. */
  public boolean isFragmented() {
    return segments.size() > 1000 || slotCount() - count > Math.max(count, 10_000);
  }

  @Override
  public long retainedBytes() {
    long bytes = 0;
    for (FileSegment segment : segments) {
      bytes += segment.retainedBytes();
    }
    for (Bounds bounds : slotBounds.values()) {
      bytes += bounds.retainedBytes() * (removed.isEmpty() ? 1 : 2);
    }
    for (CoarseBounds bounds : coarseBounds.values()) {
      bytes += bounds.retainedBytes();
    }
    return bytes + (sizes == null ? 0 : 8L * count);
  }

  /** The number of columns decoded so far. Each adds to {@link #retainedBytes}. */
  public int decodedColumns() {
    return slotBounds.size();
  }

  /** Frees the decoded columns, to be decoded again when they are next asked for. */
  public void forgetDecodedColumns() {
    liveBounds.clear();
    coarseBounds.clear();
    slotBounds.clear();
  }

  private Optional<Bounds> decode(ColumnPath column) {
    int partition =
        column.fields().size() == 1 ? partitioning.columns().indexOf(column.last()) : -1;
    if (partition < 0 && (column.type().isNested() || !isCovered(column))) {
      return Optional.empty();
    }
    Bounds known = slotBounds.get(column);
    if (known == null || known.zoneCount() < slotCount()) {
      Bounds.Builder all = new Bounds.Builder(column.type());
      int done = known == null ? 0 : known.zoneCount();
      if (known != null) {
        for (int slot = 0; slot < done; slot++) {
          all.addFrom(known, slot);
        }
      }
      for (int at = segmentOf(done); at < segments.size(); at++) {
        append(segments.get(at), column, partition, all);
      }
      known = all.build();
      slotBounds.put(column, known);
    }
    if (removed.isEmpty()) {
      return Optional.of(known);
    }
    Bounds.Builder live = new Bounds.Builder(column.type());
    for (int slot : liveSlots()) {
      live.addFrom(known, slot);
    }
    return Optional.of(live.build());
  }

  /** Whether any file has statistics for a column. */
  public boolean isCovered(ColumnPath column) {
    for (FileSegment segment : segments) {
      if (segment.statistics().covers(column)) {
        return true;
      }
    }
    return false;
  }

  private void append(FileSegment segment, ColumnPath column, int partition, Bounds.Builder to) {
    if (partition >= 0) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Map<String, String> texts : segment.partitions()) {
        values.add(lenientValue(column.last(), texts));
      }
      for (int row = 0; row < segment.count(); row++) {
        Object value = values.get(segment.partitionId(row));
        if (value instanceof SkipstoneException) {
          to.addUnknown();
        } else {
          to.addConstant(value);
        }
      }
    } else if (segment.statistics().covers(column)) {
      segment.statistics().appendTo(to, column);
    } else {
      for (int row = 0; row < segment.count(); row++) {
        to.addUnknown();
      }
    }
  }

  /**
   * Tolerates a bad value: a removed file may have an older type, and a live one fails when read.
   */
  private @Nullable Object lenientValue(StoredField column, Map<String, String> texts) {
    try {
      return partitioning.value(column, texts);
    } catch (SkipstoneException e) {
      return e;
    }
  }

  /** The values that a partition's texts stand for. */
  public List<@Nullable Object> typed(Map<String, String> texts) {
    List<@Nullable Object> known = partitionValues.get(texts);
    if (known == null) {
      List<@Nullable Object> values = new ArrayList<>();
      for (StoredField column : partitioning.columns()) {
        values.add(partitioning.value(column, texts));
      }
      known = Collections.unmodifiableList(values);
      partitionValues.put(texts, known);
    }
    return known;
  }

  private int slotCount() {
    return firstSlots[segments.size()];
  }

  private long removedBytes() {
    long bytes = -totalBytes;
    for (FileSegment segment : segments) {
      bytes += segment.totalBytes();
    }
    return bytes;
  }

  private long sizeOfSlot(int slot) {
    int at = segmentOf(slot);
    return segments.get(at).sizeOf(slot - firstSlots[at]);
  }

  private int slotOf(int index) {
    return count == slotCount() ? index : liveSlots()[index];
  }

  private int segmentOf(int slot) {
    int found = Arrays.binarySearch(firstSlots, slot);
    return found >= 0 ? found : -found - 2;
  }

  private int[] liveSlots() {
    int[] slots = liveSlots;
    if (slots == null) {
      slots = new int[count];
      for (int index = 0, slot = -1; index < count; index++) {
        slot = removed.nextClearBit(slot + 1);
        slots[index] = slot;
      }
      liveSlots = slots;
    }
    return slots;
  }

  /** Applies additions and removals in order. A file is its path together with its deletes. */
  public static final class Builder {
    private final String root;
    private final @Nullable ColumnarFileIndex base;
    private final BitSet removed;
    private final FileSegment.Builder added = new FileSegment.Builder();

    private Builder(String root, @Nullable ColumnarFileIndex base) {
      this.root = root;
      this.base = base;
      this.removed = base == null ? new BitSet() : (BitSet) base.removed.clone();
    }

    /**
     * Adds a file, whose path may be relative to the root.
     *
     * @param liveRows {@link Bounds#UNKNOWN} if the format does not say
     */
    public void add(
        FileInfo file,
        Map<String, String> partition,
        long liveRows,
        DataFile.@Nullable Deletes deletes) {
      added.add(file, partition, liveRows, deletes);
    }

    /** Removes a file if it is there. */
    public void remove(String path, DataFile.@Nullable Deletes deletes) {
      if (base != null) {
        for (int at = 0; at < base.segments.size(); at++) {
          FileSegment segment = base.segments.get(at);
          int first = base.firstSlots[at];
          segment.forEachRowOf(
              path, row -> removeIf(Objects.equals(segment.deletes(row), deletes), first + row));
        }
      }
      int first = base == null ? 0 : base.slotCount();
      added.forEachRowOf(
          path, row -> removeIf(Objects.equals(added.deletes(row), deletes), first + row));
    }

    private void removeIf(boolean matches, int slot) {
      if (matches) {
        removed.set(slot);
      }
    }

    /** The index, given the statistics of the files added to this builder, in their order. */
    public ColumnarFileIndex build(Partitioning partitioning, FileStatistics statistics) {
      List<FileSegment> segments = new ArrayList<>(base == null ? List.of() : base.segments);
      if (added.count() > 0) {
        segments.add(added.build(statistics));
      }
      return new ColumnarFileIndex(this, segments, partitioning);
    }
  }
}
