package dev.skipstone.engine.hash;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.value.Order;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DoubleVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.ListVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.ObjectVector;
import dev.skipstone.core.vector.Packing;
import dev.skipstone.core.vector.StructVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Interval;
import dev.skipstone.io.type.Layout;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Hashes rows of key columns: keys that are NOT DISTINCT hash alike. A {@code KeyTable} uses the
 * low half of a hash, so partitions use the top bits. Hashes never leave memory.
 */
public final class Hashes {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** Differs between processes, so that nobody can prepare data whose keys all collide. */
  private static final long PROCESS_SEED = mix(System.nanoTime());

  private static final Hasher64 PROCESS_STRINGS = Hashing.wyhashFinal4(PROCESS_SEED);

  private final long seed;
  private final Hasher64 strings;

  private final byte[] padded = new byte[LittleEndian.SHORT_BYTES];
  private long[] hashes = new long[0];

  public Hashes() {
    this(PROCESS_SEED, PROCESS_STRINGS);
  }

  private Hashes(long seed, Hasher64 strings) {
    this.seed = seed;
    this.strings = strings;
  }

  /** Hashes that are the same in every process, for estimates that should not vary between runs. */
  public static Hashes repeatable() {
    return new Hashes(GOLDEN_RATIO, Hashing.wyhashFinal4());
  }

  /** Whether keeping the hashes of such keys is cheaper than computing them again. */
  public static boolean areCostly(List<DataType> types) {
    return types.size() > 3 || types.stream().anyMatch(type -> type.layout() != Layout.LONG);
  }

  /** A hash for each row, valid until the next call. */
  public long[] of(Batch keys) {
    int count = keys.size();
    if (hashes.length < count) {
      hashes = new long[Batch.capacityFor(count)];
    }
    Arrays.fill(hashes, 0, count, seed);
    for (Vector column : keys.columns()) {
      add(column, count, hashes);
    }
    return hashes;
  }

  /** The hash of one value. */
  private long of(Vector column, int row) {
    return mix(seed + word(column.flat(), column.flatRow(row)));
  }

  private void add(Vector column, int count, long[] hashes) {
    FlatVector flat = column.flat();
    if (flat instanceof ObjectVector objects && objects.packing().isDecimal()) {
      flat = ObjectVector.wordsOf(flat).flat();
    }
    int[] rows = column.flatRows();
    boolean[] nulls = flat.nulls();
    if (flat.size() == 1) {
      addConstant(word(flat, 0), count, hashes);
    } else if (flat instanceof LongVector longs && nulls == null) {
      addLongs(longs.values(), rows, count, hashes);
    } else if (flat instanceof LongVector longs && nulls != null) {
      addLongs(longs.values(), nulls, rows, count, hashes);
    } else if (flat instanceof BytesVector bytes) {
      addStrings(bytes, rows, count, hashes);
    } else {
      for (int i = 0; i < count; i++) {
        hashes[i] = mix(hashes[i] + word(flat, rows[i]));
      }
    }
  }

  private static void addLongs(long[] values, int[] rows, int count, long[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = mix(hashes[i] + values[rows[i]]);
    }
  }

  private void addLongs(long[] values, boolean[] nulls, int[] rows, int count, long[] hashes) {
    long ofNull = mix(seed);
    for (int i = 0; i < count; i++) {
      hashes[i] = mix(hashes[i] + (nulls[rows[i]] ? ofNull : values[rows[i]]));
    }
  }

  private void addStrings(BytesVector strings, int[] rows, int count, long[] hashes) {
    byte[] data = strings.data();
    int[] starts = strings.starts();
    int[] ends = strings.ends();
    boolean[] nulls = strings.nulls();
    long ofNull = mix(seed);
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      hashes[i] =
          mix(
              hashes[i]
                  + (nulls != null && nulls[row]
                      ? ofNull
                      : word(data, starts[row], ends[row] - starts[row])));
    }
  }

  private static void addConstant(long word, int count, long[] hashes) {
    for (int i = 0; i < count; i++) {
      hashes[i] = mix(hashes[i] + word);
    }
  }

  /** A short string is hashed as two numbers, with no branch on its length. */
  private long word(byte[] data, int start, int length) {
    if (length > LittleEndian.SHORT_BYTES) {
      return strings.hashBytesToLong(data, start, length);
    }
    if (start > data.length - LittleEndian.SHORT_BYTES) {
      System.arraycopy(data, start, padded, 0, length);
      data = padded;
      start = 0;
    }
    return mix(LittleEndian.firstWord(data, start, length) + seed * (2 * length + 1))
        + LittleEndian.secondWord(data, start, length);
  }

  private long word(FlatVector values, int row) {
    if (values.isNull(row)) {
      return mix(seed);
    }
    if (values instanceof LongVector longs) {
      return longs.values()[row];
    }
    if (values instanceof BytesVector bytes) {
      return word(bytes.data(), bytes.starts()[row], bytes.ends()[row] - bytes.starts()[row]);
    }
    if (values instanceof DoubleVector doubles) {
      return Order.key(doubles.values()[row]);
    }
    if (values instanceof ObjectVector) {
      Object value = Objects.requireNonNull(values.get(row));
      if (value instanceof Interval span) {
        return mix(span.totalDays()) + span.microsOfDay();
      }
      long unscaled = Packing.unscaled((BigDecimal) value);
      return unscaled == Packing.NONE ? value.hashCode() : unscaled;
    }
    long hash = seed;
    if (values instanceof ListVector lists) {
      for (int i = lists.offsets()[row]; i < lists.offsets()[row + 1]; i++) {
        hash = mix(hash + of(lists.elements(), i));
      }
    } else {
      for (Vector field : ((StructVector) values).fields()) {
        hash = mix(hash + of(field, row));
      }
    }
    return hash;
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 32)) * GOLDEN_RATIO;
    mixed = (mixed ^ (mixed >>> 32)) * GOLDEN_RATIO;
    return mixed ^ (mixed >>> 32);
  }
}
