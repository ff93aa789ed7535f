package dev.skipstone.core.variant;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads the metadata that starts at {@code data[at]}: the keys that objects name by id. */
public final class VariantKeys {
  /** The metadata of a variant without objects. Must not be changed. */
  @SuppressWarnings("MutablePublicArray")
  public static final byte[] NONE = {Encoding.VERSION, 0, 0};

  private VariantKeys() {}

  public static int count(byte[] data, int at) {
    return Encoding.unsigned(data, at + 1, width(data, at));
  }

  /** Where the metadata ends, and so where the value of a vector's variant starts. */
  public static int end(byte[] data, int at) {
    return keyStart(data, at, count(data, at));
  }

  /** Where a key's UTF-8 starts. It ends where that of the next id starts. */
  public static int keyStart(byte[] data, int at, int id) {
    int width = width(data, at);
    int offsets = at + 1 + width;
    return offsets
        + (count(data, at) + 1) * width
        + Encoding.unsigned(data, offsets + id * width, width);
  }

  public static String key(byte[] data, int at, int id) {
    int start = keyStart(data, at, id);
    return new String(data, start, keyStart(data, at, id + 1) - start, UTF_8);
  }

  public static List<String> all(byte[] data, int at) {
    return IntStream.range(0, count(data, at)).mapToObj(id -> key(data, at, id)).toList();
  }

  public static boolean keyEquals(byte[] data, int at, int id, byte[] key) {
    int start = keyStart(data, at, id);
    int end = keyStart(data, at, id + 1);
    return end - start == key.length && Arrays.equals(data, start, end, key, 0, key.length);
  }

  static int compare(byte[] data, int at, int id, int other) {
    return Arrays.compareUnsigned(
        data,
        keyStart(data, at, id),
        keyStart(data, at, id + 1),
        data,
        keyStart(data, at, other),
        keyStart(data, at, other + 1));
  }

  static int width(byte[] data, int at) {
    return (data[at] >> 6 & 3) + 1;
  }
}
