package dev.skipstone.core.vector;

import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.DataType.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Builds a list of texts for each row from sources that come one after another, in order of rank. A
 * row keeps only the texts of the first rank that gives it any. For one thread.
 */
public final class TextLists {
  private static final FlatVector NOTHING =
      Vector.of(new DataType.ListOf(Primitive.VARCHAR), Collections.singletonList(null));

  private final BytesBuilder pool = new BytesBuilder();
  private final BytesBuilder ordered = new BytesBuilder();

  /** Columns that are not copied unless they have to be, and their ranks. */
  private final List<Vector> columns = new ArrayList<>();

  private final List<Integer> ranks = new ArrayList<>();

  /** The dictionaries of the last columns, and all their entries end to end. */
  private List<FlatVector> dictionaries = List.of();

  private FlatVector joined = pool.build();

  /** For each row, the least rank that has given it a text. */
  private final int[] best = new int[Batch.MAX_ROWS];

  private final int[] offsets = new int[Batch.MAX_ROWS + 2];

  /** For each text so far, its row and where it is. */
  private int[] owners = new int[Batch.MAX_ROWS];

  private int[] places = new int[Batch.MAX_ROWS];
  private int[] ids = new int[0];
  private int count;
  private int size;
  private int rank;

  /** Takes the texts that {@link #assign} then gives to a row. */
  public BytesBuilder pool() {
    return pool;
  }

  public void start(int rows) {
    size = rows;
    count = 0;
    pool.clear();
    columns.clear();
    ranks.clear();
    Arrays.fill(best, 0, rows, Integer.MAX_VALUE);
  }

  /** Sets the rank of what follows. */
  public void rank(int next) {
    rank = next;
  }

  /** False if texts of this rank are sure not to count for a row. */
  public boolean isOpen(int row) {
    return best[row] >= rank;
  }

  /** Gives a row the texts that were added to the pool since the last call. */
  public void assign(int row) {
    while (count < pool.size()) {
      best[row] = rank;
      add(row, count);
    }
  }

  /** Gives each row its value in a column, unless that is null. It must stay valid until built. */
  public void addColumn(Vector texts) {
    columns.add(texts);
    ranks.add(rank);
  }

  /** Valid until the next start. A list may hold nulls, or be null, in place of being empty. */
  public Vector build() {
    if (count == 0 && columns.size() <= 1) {
      return columns.isEmpty()
          ? DictionaryVector.repeat(NOTHING, size)
          : new ListVector(Batch.everyRow(size + 1), columns.get(0), null, size);
    }
    if (count == 0 && columns.stream().allMatch(DictionaryVector.class::isInstance)) {
      return ofDictionaries();
    }
    boolean mayOutrank = !columns.isEmpty() && ranks.get(0) < rank;
    int[] pooled = mayOutrank ? best.clone() : best;
    int first = count;
    for (int i = 0; i < columns.size(); i++) {
      int from = count;
      addRows(columns.get(i), ranks.get(i), 0);
      pool.append(columns.get(i).flat(), places, from, count - from);
      for (int text = from; text < count; text++) {
        places[text] = text;
      }
    }
    for (int text = 0; mayOutrank && text < first; text++) {
      owners[text] = best[owners[text]] < pooled[owners[text]] ? size : owners[text];
    }
    sortByRow();
    if (columns.isEmpty() && isAscending()) {
      return new ListVector(offsets, pool.build(), null, size);
    }
    ordered.clear();
    ordered.append(pool.build(), ids, 0, offsets[size]);
    return new ListVector(offsets, ordered.build(), null, size);
  }

  /** The texts stay ids, in a dictionary that lasts as long as those of the columns do. */
  private Vector ofDictionaries() {
    List<FlatVector> present = columns.stream().map(Vector::flat).toList();
    if (!present.equals(dictionaries)) {
      dictionaries = present;
      VectorBuilder all = new BytesBuilder();
      present.forEach(all::appendAll);
      joined = all.build();
    }
    for (int i = 0, first = 0; i < columns.size(); first += present.get(i++).size()) {
      addRows(columns.get(i), ranks.get(i), first);
    }
    sortByRow();
    return new ListVector(offsets, new DictionaryVector(ids, joined, offsets[size]), null, size);
  }

  private void addRows(Vector column, int ofRank, int firstPlace) {
    boolean[] nulls = column.flat().nulls();
    int[] rows = column.flatRows();
    for (int row = 0; row < size; row++) {
      if ((nulls == null || !nulls[rows[row]]) && best[row] >= ofRank) {
        best[row] = ofRank;
        add(row, firstPlace + rows[row]);
      }
    }
  }

  private void add(int row, int place) {
    if (count == owners.length) {
      owners = Arrays.copyOf(owners, 2 * count);
      places = Arrays.copyOf(places, 2 * count);
    }
    owners[count] = row;
    places[count++] = place;
  }

  /** A counting sort. The texts of the row past the last are those that were outranked. */
  private void sortByRow() {
    ids = ids.length < count ? new int[owners.length] : ids;
    Arrays.fill(offsets, 0, size + 1, 0);
    for (int text = 0; text < count; text++) {
      offsets[owners[text]]++;
    }
    for (int row = 1; row <= size; row++) {
      offsets[row] += offsets[row - 1];
    }
    for (int text = count - 1; text >= 0; text--) {
      ids[--offsets[owners[text]]] = places[text];
    }
  }

  private boolean isAscending() {
    return Arrays.equals(ids, 0, count, places, 0, count);
  }
}
