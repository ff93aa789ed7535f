package dev.skipstone.core.vector;

import dev.skipstone.io.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows as columns of one size, borrowed as each {@link Vector} is. It may have no columns. */
public record Batch(List<Vector> columns, int size) {
  /** The most rows that pass between operators at once, chosen to keep a pipeline in cache. */
  public static final int MAX_ROWS = 4096;

  /** About the most that long values take in a batch that is copied, unless it is a single row. */
  public static final int MAX_BYTES = 8 << 20;

  /** A column of up to this size is not worth measuring row by row. */
  private static final int ORDINARY_COLUMN_BYTES = MAX_BYTES / 8;

  /** What a reader returns when it has nothing yet. */
  public static final Batch EMPTY = new Batch(List.of(), 0);

  private static final int[] ZEROS = new int[MAX_ROWS];

  /** Longer than a batch, since whole dictionaries are addressed with it too. */
  private static volatile int[] everyRow = IntStream.rangeClosed(0, MAX_ROWS).toArray();

  private static final int MOST_ROWS_KEPT = 1 << 20;

  /** The positions 0, 1, 2 and so on, at least {@code count} of them. Must not be changed. */
  public static int[] everyRow(int count) {
    int[] rows = everyRow;
    if (count > rows.length) {
      rows = IntStream.range(0, count).toArray();
      everyRow = count <= MOST_ROWS_KEPT ? rows : everyRow;
    }
    return rows;
  }

  /** The positions from one up to another. */
  public static int[] range(int from, int to) {
    int[] range = new int[to - from];
    for (int i = 0; i < range.length; i++) {
      range[i] = from + i;
    }
    return range;
  }

  /** Whether these are surely the positions 0, 1, 2 and so on, which need no look-up. */
  public static boolean isEveryRow(int[] rows) {
    return rows == everyRow;
  }

  /** A batch that owns its arrays, from boxed rows. */
  public static Batch of(
      List<DataType> types, List<? extends List<? extends @Nullable Object>> rows) {
    List<Vector> columns = new ArrayList<>();
    for (DataType type : types) {
      int column = columns.size();
      columns.add(Vector.of(type, rows.stream().map(row -> row.get(column)).toList()));
    }
    return new Batch(columns, rows.size());
  }

  public Vector column(int index) {
    return columns.get(index);
  }

  /** The columns at these positions. */
  public Batch select(int[] positions) {
    List<Vector> selected = new ArrayList<>(positions.length);
    for (int position : positions) {
      selected.add(columns.get(position));
    }
    return new Batch(selected, size);
  }

  /** Some rows, without copying a value. It shares {@code rows} and this batch's arrays. */
  public Batch view(int[] rows, int count) {
    List<Vector> views = new ArrayList<>(columns.size());
    for (Vector column : columns) {
      int[] ids = rows;
      if (column instanceof DictionaryVector encoded) {
        ids = new int[count];
        Gather.pick(encoded.ids(), rows, count, ids);
      }
      views.add(new DictionaryVector(ids, column.flat(), count));
    }
    return new Batch(views, count);
  }

  /** The rows from one up to another. It shares this batch's strings and dictionaries. */
  public Batch slice(int from, int to) {
    return to - from == size
        ? this
        : new Batch(
            columns.stream().map(column -> Slices.of(column, from, to)).toList(), to - from);
  }

  /**
   * The rows in slices that are safe to copy: within {@link #MAX_ROWS} and {@link #MAX_BYTES}. A
   * batch that repeats a long value through a dictionary is small only until it is copied.
   */
  public BatchReader pieces() {
    List<Vector> large = new ArrayList<>();
    for (Vector column : columns) {
      if (RowBytes.atMost(column) > ORDINARY_COLUMN_BYTES) {
        large.add(column);
      }
    }
    int[] rows = everyRow(size);
    return new BatchReader() {
      private int end;

      @Override
      public @Nullable Batch next() {
        int from = end;
        end = RowBytes.fit(large, rows, from, Math.min(size, from + MAX_ROWS), MAX_BYTES);
        return from == size ? null : slice(from, end);
      }
    };
  }

  /** Hands over each of the {@link #pieces}. */
  public void forEachPiece(Consumer<Batch> action) {
    BatchReader pieces = pieces();
    for (Batch piece = pieces.next(); piece != null; piece = pieces.next()) {
      action.accept(piece);
    }
  }

  /** The rows of a batch whose rows are about this long: a power of two, so that batches nest. */
  public static int rowsOf(long rowBytes) {
    return (int)
        Long.highestOneBit(Math.max(1, Math.min(MAX_ROWS, MAX_BYTES / Math.max(1, rowBytes))));
  }

  /** At least {@code count} zeros. Must not be changed. */
  public static int[] zeros(int count) {
    return count <= MAX_ROWS ? ZEROS : new int[count];
  }

  /** A length for a scratch array: small for a small batch, and seldom outgrown. */
  public static int capacityFor(int rows) {
    return rows <= 256 ? 256 : Math.max(rows, MAX_ROWS);
  }

  /** One row's values, boxed. */
  public List<@Nullable Object> row(int row) {
    return columns.stream().map(column -> column.get(row)).toList();
  }
}
