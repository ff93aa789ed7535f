package dev.skipstone.core.vector;

import static java.util.Arrays.copyOfRange;

import java.util.Arrays;

/** Cuts a range of rows out of a vector. Strings and dictionaries are shared, not copied. */
final class Slices {
  private Slices() {}

  static Vector of(Vector vector, int from, int to) {
    int size = to - from;
    if (vector instanceof DictionaryVector encoded) {
      return new DictionaryVector(copyOfRange(encoded.ids(), from, to), encoded.flat(), size);
    }
    boolean[] allNulls = vector.flat().nulls();
    boolean[] nulls = allNulls == null ? null : copyOfRange(allNulls, from, to);
    if (vector instanceof LongVector longs) {
      return new LongVector(copyOfRange(longs.values(), from, to), nulls, size);
    }
    if (vector instanceof DoubleVector doubles) {
      return new DoubleVector(copyOfRange(doubles.values(), from, to), nulls, size);
    }
    if (vector instanceof BytesVector strings) {
      int[] starts = copyOfRange(strings.starts(), from, to);
      int[] ends = copyOfRange(strings.ends(), from, to);
      return new BytesVector(strings.data(), starts, ends, nulls, size);
    }
    if (vector instanceof ListVector lists) {
      int[] all = lists.offsets();
      int[] offsets = new int[size + 1];
      Arrays.setAll(offsets, row -> all[from + row] - all[from]);
      return new ListVector(offsets, of(lists.elements(), all[from], all[to]), nulls, size);
    }
    if (vector instanceof StructVector structs) {
      return new StructVector(
          structs.fields().stream().map(field -> of(field, from, to)).toList(), nulls, size);
    }
    ObjectVector objects = (ObjectVector) vector;
    LongVector words = objects.words();
    return words == null
        ? new ObjectVector(copyOfRange(objects.values, from, to), nulls, size)
        : new ObjectVector((LongVector) of(words, from, to), objects.packing());
  }
}
