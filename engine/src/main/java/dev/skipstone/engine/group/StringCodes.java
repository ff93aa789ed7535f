package dev.skipstone.engine.group;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Gather;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.engine.hash.KeyTable;
import dev.skipstone.io.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct strings of one column for all workers. Null is 0. */
final class StringCodes implements AutoCloseable {
  static final long NULL = 0;

  /** A dictionary is coded whole once a worker has seen a row for every so many of its entries. */
  private static final int ENTRIES_PER_ROW = 16;

  private final KeyTable strings = new KeyTable(List.of(DataType.Primitive.VARCHAR));
  private final int[] ids = new int[Batch.MAX_ROWS];
  private final Reservation memory;
  private @Nullable FlatVector lastDictionary;
  private @Nullable LongVector lastCodes;

  StringCodes(Context context) {
    this.memory = new Reservation(context.memory(), Grouping.PURPOSE);
    codesOf(DictionaryVector.constant(DataType.Primitive.VARCHAR, null, 1));
  }

  /** For one worker. Where it can, it keeps a column's ids and only swaps the dictionary. */
  UnaryOperator<Vector> newEncoder() {
    return new UnaryOperator<>() {
      private @Nullable FlatVector dictionary;
      private @Nullable LongVector codes;
      private long rowsSeen;

      @Override
      @SuppressWarnings("ReferenceEquality") // A dictionary is known by its identity.
      public Vector apply(Vector column) {
        if (!(column instanceof DictionaryVector encoded)) {
          return codesOf(column);
        }
        if (encoded.flat().size() == 1) {
          return DictionaryVector.repeat(codesOf(encoded.flat()), column.size());
        }
        if (encoded.flat() != dictionary) {
          dictionary = encoded.flat();
          codes = null;
          rowsSeen = 0;
        }
        rowsSeen += column.size();
        if (codes == null && rowsSeen * ENTRIES_PER_ROW >= encoded.flat().size()) {
          codes = codesOfDictionary(encoded.flat());
        }
        return codes == null
            ? codesOf(column)
            : new DictionaryVector(encoded.ids(), codes, column.size());
      }
    };
  }

  /** The strings that codes stand for, once all are in. */
  Vector decode(Vector codes) {
    long[] values = ((LongVector) codes.flat()).values();
    int[] rows = codes.flatRows();
    int[] entries = new int[codes.size()];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = (int) values[rows[i]];
    }
    return new DictionaryVector(entries, strings.keys().column(0).flat(), entries.length);
  }

  @Override
  public synchronized void close() {
    memory.close();
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized LongVector codesOfDictionary(FlatVector dictionary) {
    if (lastCodes == null || dictionary != lastDictionary) {
      lastCodes = codesOf(dictionary);
      lastDictionary = dictionary;
    }
    return lastCodes;
  }

  private synchronized LongVector codesOf(Vector column) {
    long[] codes = new long[column.size()];
    BatchReader pieces = new Batch(List.of(column), codes.length).pieces();
    int done = 0;
    for (Batch piece = pieces.next(); piece != null; piece = pieces.next()) {
      strings.insertScattered(piece, ids);
      Gather.widen(ids, piece.size(), codes, done);
      done += piece.size();
      memory.resize(strings.retainedBytes());
    }
    return new LongVector(codes, null, codes.length);
  }
}
