package dev.skipstone.io.parquet;

import dev.skipstone.core.value.VariantPath;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.RowFlags;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.parquet.variant.VariantAssembler;
import dev.skipstone.io.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values in a group's untyped column, with their keys. A set of rules may look for hundreds of
 * rare fields there, so the views of one file share a reader, and the rows that it read last.
 */
final class UntypedValues {
  private final VariantGroup group;
  private final int rowGroup;
  private final RowRanges rows;
  private final Object key;
  private final VariantAssembler checker;
  private final RowFlags flags = new RowFlags();
  private final int[] asked = new int[Batch.MAX_ROWS];
  private int askedCount;
  private long base;
  private int users;
  private @Nullable ColumnReader valueReader;
  private @Nullable ColumnReader keyReader;
  private long nextRow;
  private int earlierPages;

  /** Which of the rows asked for have a value, and how many do. */
  private final int[] present = new int[Batch.MAX_ROWS];

  private final int[] positions = new int[Batch.MAX_ROWS];
  private int count;
  private boolean hasOnlyObjects;
  private Vector values = Vector.of(DataType.Primitive.BLOB, List.of());
  private Vector keys = values;

  /** Takes a value, by its index in the rows that were asked for. */
  interface Visitor {
    void visit(int index, byte[] keys, int keysAt, byte[] data, int at);
  }

  /**
   * Admits the metadata that has one of some keys, and remembers that for a dictionary's entries.
   */
  static final class KeyFilter {
    private final @Nullable List<String> wanted;
    private @Nullable FlatVector dictionary;

    /** 1 for an entry that is admitted, -1 for one that is not, and 0 until that is known. */
    private byte[] verdicts = new byte[0];

    /** Null admits all. */
    KeyFilter(@Nullable List<String> wanted) {
      this.wanted = wanted;
    }

    boolean refusesAll() {
      return wanted != null && wanted.isEmpty();
    }

    boolean admits(Vector keys, int row) {
      if (wanted == null || !(keys instanceof DictionaryVector)) {
        return true;
      }
      BytesVector sets = (BytesVector) keys.flat();
      if (sets != dictionary) {
        dictionary = sets;
        verdicts = new byte[sets.size()];
      }
      int entry = keys.flatRow(row);
      if (verdicts[entry] == 0) {
        int at = sets.starts()[entry];
        boolean hasAny =
            wanted.stream().anyMatch(key -> VariantPath.of(key).hasKeysIn(sets.data(), at));
        verdicts[entry] = (byte) (hasAny ? 1 : -1);
      }
      return verdicts[entry] > 0;
    }
  }

  private UntypedValues(VariantGroup group, int rowGroup, RowRanges rows, Object key) {
    this.group = group;
    this.rowGroup = rowGroup;
    this.rows = rows;
    this.key = key;
    this.checker = group.assembler(rowGroup);
  }

  static UntypedValues open(VariantGroup group, int rowGroup, RowRanges rows) {
    UntypedValues shared =
        group
            .file()
            .untyped
            .computeIfAbsent(
                List.of(group.viewed(VariantView.of(VariantPath.ROOT)), rowGroup, rows),
                key -> new UntypedValues(group, rowGroup, rows, key));
    shared.users++;
    return shared;
  }

  /** Reads some rows, unless it holds them. Returns false if it gave up, as a reader may. */
  boolean load(long mostBytes, long from, int[] wanted, int size) {
    return holds(from, wanted, size) || read(mostBytes, from, wanted, size);
  }

  /** Visits the values of rows that are loaded, but for objects whose keys the filter refuses. */
  void forEach(long from, int[] wanted, int size, KeyFilter filter, Visitor visitor) {
    if (hasOnlyObjects && filter.refusesAll()) {
      return;
    }
    BytesVector flat = (BytesVector) values.flat();
    for (int i = 0, index = 0; i < count; i++) {
      int at = flat.starts()[values.flatRow(present[i])];
      if (!filter.admits(keys, i) && (hasOnlyObjects || isObject(flat, at))) {
        continue;
      }
      int found = Arrays.binarySearch(wanted, index, size, (int) (base + positions[i] - from));
      if (found >= 0) {
        index = found;
        BytesVector sets = (BytesVector) keys.flat();
        visitor.visit(index, sets.data(), sets.starts()[keys.flatRow(i)], flat.data(), at);
      }
    }
  }

  private static boolean isObject(BytesVector values, int at) {
    return VariantValues.kind(values.data(), at) == VariantKind.OBJECT;
  }

  private boolean holds(long from, int[] wanted, int size) {
    if (from == base && size == askedCount) {
      return Arrays.equals(wanted, 0, size, asked, 0, size);
    }
    int found = 0;
    for (int i = 0; i < askedCount && found < size; i++) {
      found += base + asked[i] == from + wanted[found] ? 1 : 0;
    }
    return found == size;
  }

  private boolean read(long mostBytes, long from, int[] wanted, int size) {
    if (valueReader == null || keyReader == null || from + wanted[0] < nextRow) {
      closeReaders();
      valueReader = group.untyped().reader(rowGroup, rows);
      keyReader = group.metadata().reader(rowGroup, rows);
    }
    askedCount = 0;
    nextRow = Long.MAX_VALUE; // Until it has succeeded.
    Vector read = valueReader.readWithin(mostBytes, from, wanted, size);
    if (read == null) {
      return false;
    }
    flags.fill(size, true);
    flags.clearNulls(read, size);
    count = flags.positions(size, present);
    flags.keep(wanted, size, positions);
    Vector names = count == 0 ? read : keyReader.readWithin(mostBytes, from, positions, count);
    if (names == null) {
      return false;
    }
    hasOnlyObjects = true;
    for (int i = 0; i < count; i++) {
      checker.useMetadata(names, i);
      hasOnlyObjects &= isObject((BytesVector) read.flat(), checker.checkedValue(read, present[i]));
    }
    values = read;
    keys = names;
    base = from;
    askedCount = size;
    System.arraycopy(wanted, 0, asked, 0, size);
    nextRow = from + wanted[size - 1] + 1;
    return true;
  }

  /** The pages read, for the last of its users to count. */
  int pagesRead() {
    return users > 1 ? 0 : earlierPages + pagesOf(valueReader) + pagesOf(keyReader);
  }

  private static int pagesOf(@Nullable ColumnReader reader) {
    return reader == null ? 0 : reader.pagesRead();
  }

  void release() {
    if (--users == 0) {
      group.file().untyped.remove(key);
      closeReaders();
    }
  }

  private void closeReaders() {
    earlierPages += pagesOf(valueReader) + pagesOf(keyReader);
    Stream.of(valueReader, keyReader).filter(Objects::nonNull).forEach(ColumnReader::close);
    valueReader = null;
    keyReader = null;
  }
}
