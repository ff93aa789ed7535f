package dev.skipstone.scan.table;

import static java.util.Objects.requireNonNull;

import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.RowSlices.Run;
import dev.skipstone.scan.block.CodeFilter;
import dev.skipstone.scan.cache.CachingReader;
import dev.skipstone.scan.table.Conjuncts.Conjunct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * Late materialisation. It takes a window of rows at a time, decodes each test's columns only for
 * the rows that passed the tests before, and the output columns only for those that passed all.
 */
final class WindowReader {
  private static final int WINDOWS_BETWEEN_REORDERINGS = 8;

  /**
   * A window is sized for this much of a column, going by the mean row, and may take twice that.
   */
  private static final long WINDOW_BYTES = Batch.MAX_BYTES;

  private static final int MOST_FULL_COLUMNS = 4;

  /** With fewer than one in this many rows left, testing those beats testing a whole block. */
  private static final int SPARSE_RATIO = 16;

  private final Conjuncts conjuncts;
  private final Map<ColumnPath, Slot> slots = new HashMap<>();
  private final List<Step> steps = new ArrayList<>();

  /** Those of the steps that need values in this window. */
  private final List<Step> onValues = new ArrayList<>();

  private final SurvivingRows survivors = new SurvivingRows();
  private @Nullable RowGroupColumns chunks;
  private @Nullable RoaringBitmap deletedRows;
  private @Nullable PeekableIntIterator deleted;
  private List<Slot> outputs = List.of();
  private RowRanges rows = RowRanges.NONE;
  private Predicate residual = Predicate.always();
  private Predicate restriction = Predicate.always();
  private @Nullable Step restrictionStep;
  private long base;
  private long nextRow;
  private long window;
  private long windowRows;

  /** Lowered for the rest of a row group once its rows turn out far longer than their mean. */
  private long mostRows;

  WindowReader(ScanSpec spec) {
    this.conjuncts = new Conjuncts(spec);
  }

  Conjuncts conjuncts() {
    return conjuncts;
  }

  /** Moves to the start of a row group. */
  void open(RowGroupColumns rowGroup, @Nullable RoaringBitmap deletedRows) {
    chunks = rowGroup;
    this.deletedRows = deletedRows;
    mostRows = Batch.MAX_ROWS;
    rewind();
  }

  private void rewind() {
    deleted = deletedRows == null ? null : deletedRows.getIntIterator();
    slots.values().forEach(slot -> slot.reader = null);
  }

  /** Starts on a run of rows after those read so far. */
  void start(Run run, List<ColumnPath> columns) {
    rows = run.rows();
    residual = run.residual();
    nextRow = 0;
    outputs = slotsOf(columns);
    steps.clear();
    run.residual().conjuncts().forEach(conjunct -> steps.add(step(conjuncts.of(conjunct))));
    restriction = Predicate.always();
    restrictionStep = null;
    windowRows = fittingRows();
    reorder();
  }

  long windowRows() {
    return windowRows;
  }

  /** A full batch, unless a column's values are so long that it would take much memory. */
  private long fittingRows() {
    long widest = 1;
    long total = 0;
    for (ColumnPath column : slots.keySet()) {
      long bytes = requireNonNull(chunks).rowBytes(column);
      widest = Math.max(widest, bytes);
      total += bytes;
    }
    return Math.min(mostRows, Batch.rowsOf(Math.max(widest, total / MOST_FULL_COLUMNS)));
  }

  /** What is left of the current run. */
  Run rest() {
    return new Run(rows.intersect(RowRanges.of(nextRow, Long.MAX_VALUE)), residual);
  }

  void stop() {
    rows = RowRanges.NONE;
  }

  boolean hasNext() {
    return rows.rangeFrom(nextRow) < rows.rangeCount();
  }

  /** The passing rows of the next window, which may be none. */
  Batch next(Predicate latestRestriction) {
    follow(latestRestriction);
    if (++window % WINDOWS_BETWEEN_REORDERINGS == 0) {
      reorder();
    }
    base = rows.start(rows.rangeFrom(nextRow));
    base = Math.max(base, nextRow);
    // Windows end where the cache's blocks do.
    long end = (base & -windowRows) + windowRows;
    Batch passing = readWindow(end);
    if (passing != null) {
      nextRow = end;
      return passing;
    }
    // Readers only go forward, so new ones try again with fewer rows.
    mostRows = windowRows = Math.max(1, windowRows / 8);
    requireNonNull(chunks).close();
    rewind();
    return Batch.EMPTY;
  }

  /** Null if the values are too long for one window. */
  private @Nullable Batch readWindow(long end) {
    survivors.start(rows, base, end, deleted);
    onValues.clear();
    for (int i = 0; i < steps.size(); i++) {
      if (!testCodes(steps.get(i))) {
        onValues.add(steps.get(i));
      }
    }
    survivors.list();
    for (int i = 0; i < onValues.size() && survivors.count() > 0; i++) {
      Step step = onValues.get(i);
      Batch inputs = batchOf(step.inputs());
      if (inputs == null) {
        return null;
      }
      survivors.keep(step.conjunct().select(inputs, survivors.scratch()));
    }
    return survivors.count() == 0 ? Batch.EMPTY : batchOf(outputs);
  }

  /** Runs a test on a cached block as it is packed, and returns whether that could be done. */
  private boolean testCodes(Step step) {
    CodeFilter filter = step.conjunct().onCodes;
    int before = survivors.count();
    if (filter == null
        || (long) before * SPARSE_RATIO < Batch.MAX_ROWS
        || !(step.inputs().get(0).reader() instanceof CachingReader cached)
        || !cached.filter(filter, base, survivors.span(), survivors.bits())) {
      return false;
    }
    survivors.recount();
    step.conjunct().count(before, survivors.count());
    return true;
  }

  /** The position in the file of a row of the last batch. */
  long rowOf(int index) {
    return base + survivors.positions()[index];
  }

  @SuppressWarnings("ReferenceEquality") // A restriction is a new object after each change.
  private void follow(Predicate latest) {
    if (latest != restriction) {
      restriction = latest;
      steps.remove(restrictionStep);
      restrictionStep = step(conjuncts.compile(latest));
      steps.add(0, restrictionStep);
    }
  }

  private void reorder() {
    steps.removeIf(step -> step.conjunct().isWasted());
    if (steps.size() > 1) {
      steps.sort(Comparator.comparingDouble(step -> step.conjunct().rank(step.storedBytes())));
    }
  }

  private Step step(Conjunct conjunct) {
    List<ColumnPath> inputs = conjunct.test.inputs();
    return new Step(conjunct, slotsOf(inputs), requireNonNull(chunks).storedBytes(inputs));
  }

  private List<Slot> slotsOf(List<ColumnPath> columns) {
    List<Slot> found = new ArrayList<>(columns.size());
    columns.forEach(column -> found.add(slots.computeIfAbsent(column, Slot::new)));
    return found;
  }

  private @Nullable Batch batchOf(List<Slot> columns) {
    Vector[] vectors = new Vector[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      Vector vector = columns.get(i).current();
      if (vector == null) {
        return null;
      }
      vectors[i] = vector;
    }
    return new Batch(Arrays.asList(vectors), survivors.count());
  }

  private record Step(Conjunct conjunct, List<Slot> inputs, long storedBytes) {}

  /** A column, which is decoded at most once per window and thinned out as tests drop rows. */
  private final class Slot {
    private final ColumnPath path;
    private final Gather gather;
    private @Nullable ColumnReader reader;
    private @Nullable Vector decoded;
    private long decodedInWindow;
    private int decodedAtRound;

    Slot(ColumnPath path) {
      this.path = path;
      this.gather = new Gather(path.type());
    }

    ColumnReader reader() {
      if (reader == null) {
        reader = requireNonNull(chunks).reader(path);
      }
      return reader;
    }

    @Nullable Vector current() {
      if (decoded == null || decodedInWindow != window) {

        long mostBytes = windowRows > 1 ? 2 * WINDOW_BYTES : Long.MAX_VALUE;
        decoded = reader().readWithin(mostBytes, base, survivors.positions(), survivors.count());
        if (decoded == null) {
          return null;
        }
        decodedInWindow = window;
        decodedAtRound = survivors.round();
      }
      return decodedAtRound == survivors.round()
          ? decoded
          : gather.rows(decoded, survivors.since(decodedAtRound), survivors.count());
    }
  }
}
